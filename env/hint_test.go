package env_test

import (
	"math/rand/v2"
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
				if next.Apply(move); !seen[next.Key()] {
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
		if e.Do(moves[rng.IntN(len(moves))]); e.State().Solved() {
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
		if said[advice.Kind]++; !e.State().Equal(before) {
			t.Fatalf("the hint changed %s", before)
		}
		if distance >= 0 {
			if e.Do(advice.Move); advice.Kind != env.Forward || !advice.Shortest || plainDistance(e.State()) != distance-1 {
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
