// Package envtest is the conformance suite that every game must pass. It plays
// seeded random episodes, and checks each promise that package env and the
// agents rely on. A failure names the position and the promise.
package envtest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/parlab/parlab/env"
)

// Each preset is checked on this many puzzles, for this many steps each.
const (
	puzzles = 3
	steps   = 120
)

// Run checks the registered game of that name, on each of its presets.
func Run(t *testing.T, game string) {
	t.Helper()
	g, err := env.FindGame(game)
	if err != nil {
		t.Fatal(err)
	}
	for _, preset := range g.Presets {
		t.Run(preset.Name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, 2))
			if !preset.Goal.Solved() {
				t.Errorf("the preset's Goal, %s, is not solved", preset.Goal)
			}
			var pool []env.Puzzle
			for i := range puzzles {
				p := deal(t, preset, i)
				pool = append(pool, p)
				checkPuzzle(t, p)
				checkWalk(t, p, i%2 == 0, rng)
				checkUndo(t, p, rng)
				checkExtras(t, p, rng)
			}
			checkEnv(t, env.Config{Preset: preset.Name, Pool: pool}, rng)
			checkEnv(t, env.Config{Preset: preset.Name, Pool: pool, Rules: everything(g)}, rng)
		})
	}
}

func everything(g *env.Game) env.Rules {
	return env.Rules{Taps: true, Undo: true, Restart: true, Hints: g.Solve != nil, Assist: true}
}

// deal generates a puzzle twice, to check that the seed alone decides it.
func deal(t *testing.T, preset *env.Preset, index int) env.Puzzle {
	t.Helper()
	var twice [2]env.Puzzle
	for i := range twice {
		var err error
		if twice[i], err = preset.Generate(t.Context(), 7, index, env.Order{}); err != nil {
			t.Fatal(err)
		}
	}
	if a, b := twice[0], twice[1]; !a.Start.Equal(b.Start) || !slices.Equal(a.Route, b.Route) || a.Effort != b.Effort {
		t.Errorf("one seed dealt %s with %v, then %s with %v; Deal must use its rng alone", a.Start, a.Solution, b.Start, b.Solution)
	}
	return twice[0]
}

func checkPuzzle(t *testing.T, p env.Puzzle) {
	t.Helper()
	g := p.Game
	if p.Status == env.Unsolvable {
		t.Errorf("%s was dealt though it is unsolvable", p.Start)
	}
	if !p.HasRoute() {
		return
	}
	if end, cost, err := g.Replay(p.Start, p.Route); err != nil || !end.Solved() || cost != len(p.Route) {
		t.Errorf("the route of %s ends at %s, costing %d in %d moves (%v); it must solve it in plain moves", p.Start, end, cost, len(p.Route), err)
	}
	if par, proved := p.Par(); p.LowerBound > len(p.Route) || proved && p.LowerBound != par {
		t.Errorf("%s is %s with a lower bound of %d and a route of %d", p.Start, p.Status, p.LowerBound, len(p.Route))
	}
	text := g.FormatRoute(p.Route)
	if route, err := g.ParseRoute(text); err != nil || !slices.Equal(route, p.Route) {
		t.Errorf("ParseRoute(%q) = %v, %v; want %v", text, route, err, p.Route)
	}
}

func pick[T any](choices []T, rng *rand.Rand) T { return choices[rng.IntN(len(choices))] }
