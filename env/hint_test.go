package env_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlab/parlab/env"
)

// plainDistance is a breadth-first search. It returns -1 for a dead end.
func plainDistance(start env.State) int {
	seen := map[uint64]bool{start.Key(): true}
	for depth, layer := 0, []env.State{start}; len(layer) > 0; depth++ {
		var deeper []env.State
		for _, s := range layer {
			if s.Solved() {
				return depth
			}
			for _, move := range s.Moves(nil) {
				next := s.Clone()
				next.Apply(move)
				if !seen[next.Key()] {
					seen[next.Key()] = true
					deeper = append(deeper, next)
				}
			}
		}
		layer = deeper
	}
	return -1
}

// wander makes up to n random moves, and stops short of a win.
func wander(e *env.Episode, n int, rng *rand.Rand) {
	for ; n > 0 && !e.State().Stuck(); n-- {
		moves := e.State().Moves(nil)
		e.Do(moves[rng.IntN(len(moves))])
		if e.State().Solved() {
			e.Do(env.Undo)
			return
		}
	}
}

func TestTidyHintsAgreeWithBFS(t *testing.T) {
	preset, rng := must(env.FindPreset("tidy-6")), rand.New(rand.NewPCG(1, 1))
	said := map[env.AdviceKind]int{}
	for i := range 200 {
		e := must(env.NewEpisode(must(preset.Generate(t.Context(), 1, i, env.Order{})), allOn))
		wander(e, 4+rng.IntN(14), rng)
		before := e.State().Clone()
		e.Do(env.Hint)
		advice, distance := e.Advice(), plainDistance(before)
		said[advice.Kind]++
		if !e.State().Equal(before) {
			t.Fatalf("the hint changed %s", before)
		}
		if distance >= 0 {
			e.Do(advice.Move)
			if advice.Kind != env.Forward || !advice.Shortest || plainDistance(e.State()) != distance-1 {
				t.Fatalf("in %s, %d from the goal, the hint is %+v", before, distance, advice)
			}
			continue
		}
		undos := 0
		for ; plainDistance(e.State()) < 0; undos++ {
			e.Do(env.Undo)
		}
		if advice.Kind != env.DeadEnd || advice.Undos != undos {
			t.Fatalf("in %s the hint is %+v; want %d undos", before, advice, undos)
		}
	}
	if said[env.Forward] < 10 || said[env.DeadEnd] < 10 {
		t.Errorf("the sample held only %v", said)
	}
}

func TestHintsAloneSolveAScramble(t *testing.T) {
	e := must(env.New(env.Config{Preset: "tiles-easy", Scramble: env.Band{Low: 10, High: 10}, Rules: allOn}))
	if err := e.Reset(); err != nil {
		t.Fatal(err)
	}
	episode := e.Episode()
	want := plainDistance(episode.State().Clone())
	for !episode.Do(env.Hint).Done() { //nolint:revive // the condition does the work
	}
	if !episode.State().Solved() || episode.Counts().Hints != want {
		t.Errorf("%d hints led to %s; want the goal in %d", episode.Counts().Hints, episode.State(), want)
	}
}

type solver = func(context.Context, env.State, env.Search) (env.Solution, error)

// withSolver returns the puzzle in a copy of its game that has another solver.
func withSolver(p env.Puzzle, solve solver) env.Puzzle {
	game := *p.Game
	game.Solve, p.Game = solve, &game
	return p
}

// deadEnd is a room, and a move after which nothing solves it.
func deadEnd(t *testing.T) (env.Puzzle, env.Action) {
	p := puzzle(t, "BBDC/CCAA/BBDA/ADDC/-")
	for _, move := range p.Start.Moves(nil) {
		next := p.Start.Clone()
		next.Apply(move)
		if plainDistance(next) < 0 {
			return p, move
		}
	}
	t.Fatal("no move leads to a dead end")
	return p, env.NoMove
}

func TestAFailureOfAnyOfAHintsSearchesIsNoSpentBudget(t *testing.T) {
	broken := errors.New("the tables cannot be read")
	p, wrong := deadEnd(t)
	for failing := 1; failing <= 2; failing++ {
		searches := 0
		e := must(env.NewEpisode(withSolver(p, func(ctx context.Context, s env.State, search env.Search) (env.Solution, error) {
			searches++
			if searches == failing {
				return env.Solution{}, broken
			}
			return p.Game.Solve(ctx, s, search)
		}), env.Rules{Hints: true, Undo: true}))
		e.Do(wrong)
		e.Do(env.Hint)
		if e.Advice().Kind != env.HintFailed || !errors.Is(e.Err(), broken) {
			t.Errorf("with search %d failing, the hint is %+v, %v", failing, e.Advice(), e.Err())
		}
		e.Do(env.Hint)
		if e.Advice() != (env.Advice{Kind: env.DeadEnd, Undos: 1}) || e.Err() != nil {
			t.Errorf("the next hint is %+v, %v", e.Advice(), e.Err())
		}
	}
}

func TestEverySearchOfAHintHasABudget(t *testing.T) {
	p, wrong := deadEnd(t)
	e := must(env.NewEpisode(withSolver(p, func(ctx context.Context, s env.State, search env.Search) (env.Solution, error) {
		if search.Nodes == 0 {
			t.Errorf("the search from %s has no budget", s)
		}
		if s.Equal(p.Start) {
			return env.Solution{Status: env.Unknown}, nil
		}
		return p.Game.Solve(ctx, s, search)
	}), env.Rules{Hints: true}))
	e.Do(wrong)
	e.Do(env.Hint)
	if e.Advice().Kind != env.NoAdvice || e.Err() != nil {
		t.Errorf("the hint is %+v, %v", e.Advice(), e.Err())
	}
}

func TestResetsAndHintsCanBeCancelled(t *testing.T) {
	v := must(env.NewVector(env.Config{Preset: "tidy-5", Rules: env.Rules{Hints: true}}, 1, env.NextStep))
	ctx, cancel := context.WithCancel(t.Context())
	v.SetContext(ctx)
	reset(t, v)
	cancel()
	hint := int32(slices.Index(v.Envs()[0].Actions(), env.Hint))
	for what, err := range map[string]error{
		"a hint": v.Step([]int32{hint}), "a reset": v.Reset(), "a reset within a band": v.Envs()[0].ResetWithin(env.Band{Low: 90, High: 99}),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s gives %v", what, err)
		}
	}
}
