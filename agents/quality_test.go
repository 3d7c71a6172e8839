package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
)

// These tests hold the agents to their standards on small seeded samples. With
// -full -v they print the figures of docs/agents.md and docs/player.md.

func row(format string, args ...any) {
	if *full {
		fmt.Printf("| "+format+" |\n", args...)
	}
}

func TestMCTSQuality(t *testing.T) {
	const noise = 0.005 // in the ratio of moves to par
	type rung struct {
		preset  string
		puzzles int
		rollout string
		budgets []int
		meets   func(last tally) bool
	}
	rungs := []rung{
		{"tidy-daily", sample(100, 2000), "score", []int{10, 100, 1000}, func(m tally) bool { return m.solved >= 0.995 && m.excess <= 0.5 }},
		{"tiles-easy", sample(30, 500), "score", []int{100, 1000, 10_000}, func(m tally) bool { return m.solved >= 0.99 && m.ratio <= 1.15 }},
		{"tidy-daily", sample(30, 500), "random", []int{10, 100}, nil},
		{"tidy-daily", sample(30, 500), "heuristic", []int{10, 100}, nil},
		{"tiles-easy", sample(20, 500), "heuristic", []int{10, 100}, nil},
	}
	if *full {
		rungs = append(rungs,
			rung{"tiles-medium", 50, "score", []int{100, 1000, 10_000}, nil},
			rung{"tiles-medium", 50, "heuristic", []int{10, 100}, nil},
			rung{"tiles-hard", 30, "score", []int{100, 1000}, nil})
	}
	for _, r := range rungs {
		puzzles := dealt(t, r.preset, r.puzzles)
		var last tally
		for i, budget := range r.budgets {
			m := tallyOf(t, planOf("mcts", settings{"simulations": budget, "rollout": r.rollout}), puzzles, 1)
			row("`%s` | %d | `%s` | %d | %.1f%% | %.1f | %.2f | %.3f | %.0f",
				r.preset, r.puzzles, r.rollout, budget, 100*m.solved, m.moves, m.excess, m.ratio, m.effort)
			if i > 0 && (m.solved < last.solved || m.ratio > last.ratio+noise) {
				t.Errorf("%s by %s: %d simulations give %+v, and fewer gave %+v", r.preset, r.rollout, budget, m, last)
			}
			last = m
		}
		if r.meets != nil && !r.meets(last) {
			t.Errorf("%s: the largest budget misses the standard, with %+v", r.preset, last)
		}
	}
}

func TestHeuristicQuality(t *testing.T) {
	for _, set := range []struct {
		preset  string
		puzzles int
		solves  float64
	}{{"tidy-daily", sample(300, 10_000), 0.8}, {"tiles-easy", sample(50, 2000), 1}} {
		puzzles := dealt(t, set.preset, set.puzzles)
		measure := func(without string) tally {
			m := tallyOf(t, planOf("heuristic", settings{"without": without}), puzzles, 1)
			row("`%s` | `%s` | %.1f%% | %.2f", set.preset, without, 100*m.solved, m.excess)
			return m
		}
		all := measure("")
		if all.solved < set.solves {
			t.Errorf("%s: solved %.3f; want at least %v", set.preset, all.solved, set.solves)
		}
		var names []string
		for _, tip := range puzzles[0].Game.Method.Tips {
			names = append(names, tip.Name)
			if measure(tip.Name) == all {
				t.Errorf("%s: switching %s off changes nothing", set.preset, tip.Name)
			}
		}
		if none := measure(strings.Join(names, ",")); none.solved > all.solved || none.excess <= all.excess {
			t.Errorf("%s: no tips give %+v, and all give %+v", set.preset, none, all)
		}
	}
}

// playerSample returns how many puzzles and repeats a preset gets. Large boards
// are costly to deal and much alike, so they get few puzzles.
func playerSample(p *env.Preset) (puzzles, repeats int) {
	switch g := p.Game(); {
	case g.Name != "tiles" || p.Name == "tiles-3x3" || p.Name == "tiles-easy":
		return sample(100, 1000), sample(8, 20)
	case g.Size(p.Goal) <= 5:
		return sample(30, 200), sample(10, 50)
	}
	return sample(6, 50), sample(50, 200)
}

func TestPlayerQuality(t *testing.T) {
	hints := map[string][]float64{}
	for _, g := range env.Games() {
		for _, preset := range g.Presets {
			if size := g.Size(preset.Goal); preset.Family != "" || g.Name == "tidy" && (size < 5 || size > 12) {
				continue // some are too easy or too hard to tell skills apart
			}
			n, repeats := playerSample(preset)
			puzzles := dealt(t, preset.Name, n)
			var by []tally
			for i, skill := range agents.Skills() {
				m := tallyOf(t, planOf("player", settings{"skill": skill}), puzzles, repeats)
				if g.Hints.Plays && !*full { // such hints come by the hundred, so only a large sample steadies their mean
					m.hints = m.hinted
				}
				if m.unaided == 0 || m.unaided == 1 || m.hints == 0 {
					t.Errorf("%s on %s is flat: %+v", skill, preset.Name, m)
				}
				if i > 0 && (m.unaided <= by[i-1].unaided || m.hints >= by[i-1].hints || m.excess >= by[i-1].excess) {
					t.Errorf("%s on %s gives %+v, no better than the skill below: %+v", skill, preset.Name, m, by[i-1])
				}
				by, hints[preset.Name] = append(by, m), append(hints[preset.Name], m.hints)
			}
			n0, c, e := by[0], by[1], by[2]
			row("`%s` | %.1f, %.1f, %.1f | %.3f, %.3f, %.3f | %.1f, %.1f, %.1f | %.0f, %.0f, %.0f", preset.Name,
				100*n0.unaided, 100*c.unaided, 100*e.unaided, n0.hints, c.hints, e.hints,
				n0.moves, c.moves, e.moves, n0.seconds, c.seconds, e.seconds)
		}
	}
	checkHarderDrawsMoreHints(t, hints)
}

func checkHarderDrawsMoreHints(t *testing.T, hints map[string][]float64) {
	ladders := []string{"tidy-5 tidy-9 tidy-12", "tiles-easy tiles-hard", "tiles-3x3 tiles-6x6 tiles-8x8"}
	if *full {
		ladders = []string{
			"tidy-5 tidy-6 tidy-7 tidy-8 tidy-9 tidy-10 tidy-11 tidy-12", "tiles-easy tiles-medium tiles-hard",
			"tiles-3x3 tiles-4x4 tiles-5x5 tiles-6x6 tiles-7x7 tiles-8x8",
		}
	}
	for _, ladder := range ladders {
		presets := strings.Fields(ladder)
		for i, harder := range presets[1:] {
			for s, skill := range agents.Skills() {
				if hints[harder][s] <= hints[presets[i]][s] {
					t.Errorf("%s takes %.3f hints on %s, and %.3f on %s", skill, hints[harder][s], harder, hints[presets[i]][s], presets[i])
				}
			}
		}
	}
}
