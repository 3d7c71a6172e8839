package label_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	_ "github.com/parlab/parlab/env/tidy"
	_ "github.com/parlab/parlab/env/tiles"
	"github.com/parlab/parlab/experiments/internal/label"
)

// bfs returns the distance from s to the goal, or -1.
func bfs(s env.State) int {
	seen, layer := map[uint64]bool{s.Key(): true}, []env.State{s}
	for depth := 0; len(layer) > 0; depth++ {
		var next []env.State
		for _, s := range layer {
			if s.Solved() {
				return depth
			}
			for _, move := range s.Moves(nil) {
				if child := after(s, move); !seen[child.Key()] {
					seen[child.Key()], next = true, append(next, child)
				}
			}
		}
		layer = next
	}
	return -1
}

func after(s env.State, move env.Action) env.State {
	s = s.Clone()
	s.Apply(move)
	return s
}

func truth(game *env.Game, s env.State, action env.Action) store.Step {
	distance := bfs(s)
	if distance < 0 {
		return store.Step{Legal: true, DistanceStatus: env.Unsolvable}
	}
	row := store.Step{Legal: true, DistanceStatus: env.Optimal, Distance: store.Some(distance)}
	var best []string
	for _, move := range s.Moves(nil) {
		next := bfs(after(s, move))
		if next == distance-1 {
			best = append(best, game.FormatMove(s, move))
		}
		if move == action && next >= 0 {
			row.Regret = store.Some(1 + next - distance)
		}
	}
	row.BestActions = store.Some(strings.Join(best, " "))
	return row
}

func puzzle(t *testing.T, name, text string) env.Puzzle {
	game, _ := env.FindGame(name)
	start, err := game.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	solution, err := game.Solve(t.Context(), start, env.Search{})
	if err != nil {
		t.Fatal(err)
	}
	return env.Puzzle{Game: game, Start: start, Solution: solution}
}

// walk labels some random walks from the puzzle's start.
func walk(t *testing.T, l *label.Labeller, p env.Puzzle, seed uint64, check func(env.State, env.Action, store.Step)) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for range 12 {
		l.Begin(p)
		for s, steps := p.Start, 0; steps < 6 && !s.Solved() && !s.Stuck(); steps++ {
			moves := s.Moves(nil)
			move, row := moves[rng.IntN(len(moves))], store.Step{Legal: true}
			if err := l.Label(t.Context(), &row, s, move); err != nil {
				t.Fatal(err)
			}
			check(s, move, row)
			s = after(s, move)
		}
	}
}

func TestLabelsAgreeWithPlainSearch(t *testing.T) {
	l, statuses := label.New(env.Search{}), map[env.Status]int{}
	for _, p := range []env.Puzzle{puzzle(t, "tidy", "BBDC/CCAA/BBDA/ADDC/-"), puzzle(t, "tiles", "1 2 3/5 0 6/4 7 8")} {
		walk(t, l, p, 1, func(s env.State, move env.Action, row store.Step) {
			if want := truth(p.Game, s, move); row != want {
				t.Fatalf("%s is labelled\n%+v, want\n%+v", s, row, want)
			}
			statuses[row.DistanceStatus]++
		})
	}
	if statuses[env.Unsolvable] == 0 || statuses[env.Optimal] == 0 {
		t.Errorf("the walks met only %v", statuses)
	}
}

func TestASmallBudgetClaimsNoProofAndIgnoresThePast(t *testing.T) {
	p := puzzle(t, "tidy", "CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-/-")
	labels := func(l *label.Labeller) (rows []store.Step) {
		walk(t, l, p, 2, func(_ env.State, _ env.Action, row store.Step) { rows = append(rows, row) })
		return rows
	}
	used := label.New(env.Search{Nodes: 10})
	walk(t, used, p, 3, func(env.State, env.Action, store.Step) {})
	got, exact, unproved := labels(used), labels(label.New(env.Search{})), 0
	if !slices.Equal(got, labels(label.New(env.Search{Nodes: 10}))) {
		t.Error("earlier labels changed later ones")
	}
	for i, row := range got {
		proved := row.DistanceStatus == env.Optimal || row.DistanceStatus == env.Unsolvable
		if !proved {
			unproved++
		}
		if proved && row.Distance != exact[i].Distance || row.Regret.Valid && row.Regret != exact[i].Regret ||
			row.BestActions.Valid && row.BestActions != exact[i].BestActions {
			t.Fatalf("within 10 nodes %+v, and in truth %+v", row, exact[i])
		}
	}
	if unproved == 0 {
		t.Error("the budget stopped no search")
	}
}
