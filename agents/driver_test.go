package agents_test

import (
	"context"
	"errors"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
)

// cast holds one plan for each way of playing that needs no file.
func cast() map[string]*agents.Plan {
	return map[string]*agents.Plan{
		"random":         planOf("random", nil),
		"exact":          planOf("exact", nil),
		"heuristic":      planOf("heuristic", nil),
		"mcts":           planOf("mcts", settings{"simulations": 20}),
		"mcts-random":    planOf("mcts", settings{"simulations": 5, "rollout": "random", "rollout_depth": 10}),
		"mcts-heuristic": planOf("mcts", settings{"simulations": 5, "rollout": "heuristic"}),
		"novice":         planOf("player", settings{"skill": "novice"}),
		"expert":         planOf("player", settings{"skill": "expert"}),
	}
}

func mixedPuzzles(t *testing.T) []env.Puzzle {
	return slices.Concat(dealt(t, "tidy-9", 8), dealt(t, "tiles-3x3", 4), dealt(t, "tidy-5", 2), dealt(t, "tiles-easy", 2),
		[]env.Puzzle{given(t, "tiles", "1 2 3/4 5 6/8 7 0"), given(t, "tidy", "ABAB/BABA"), given(t, "tidy", "AAAA/-")})
}

func TestAResultDoesNotDependOnEarlierEpisodes(t *testing.T) {
	puzzles := mixedPuzzles(t)
	for name, plan := range cast() {
		used := plan.NewDriver()
		for i, p := range puzzles {
			got := must(used.Play(t.Context(), p, uint64(i), 0))
			want := must(plan.NewDriver().Play(t.Context(), p, uint64(i), 0))
			if !reflect.DeepEqual(got, want) {
				t.Errorf("%s on %s: a used driver gives %+v, a new one %+v", name, p.Start, got, want)
			}
		}
	}
}

func TestEveryActionIsLegalAndTheRouteReplays(t *testing.T) {
	for name, plan := range cast() {
		driver := plan.NewDriver()
		for i, p := range mixedPuzzles(t) {
			turns := 0
			driver.Watch = func(turn agents.Turn) {
				turns++
				if !turn.Legal || turns == 1 && !turn.Before.Equal(p.Start) {
					t.Errorf("%s on %s: turn %d is %+v", name, p.Start, turns, turn)
				}
				if (turn.Advice.Kind != "") != (turn.Action == env.Hint) {
					t.Errorf("%s on %s: action %d comes with advice %+v", name, p.Start, turn.Action, turn.Advice)
				}
			}
			r := must(driver.Play(t.Context(), p, uint64(i), 0))
			start := p.Start.Clone()
			if r.Assisted {
				p.Game.Assist(start)
			}
			end, cost, err := p.Game.Replay(start, r.Route)
			if err != nil || cost != r.Moves || turns != r.Actions || end.Solved() != (r.Outcome == agents.Solved) {
				t.Errorf("%s on %s: %+v, after %d turns, replays to %s in %d moves (%v)", name, p.Start, r, turns, end, cost, err)
			}
		}
	}
}

func TestOutcomes(t *testing.T) {
	for _, tc := range []struct {
		name, kind   string
		options      settings
		game, puzzle string
		want         agents.Outcome
		moves        int
	}{
		{"exact makes par", "exact", nil, "tiles", "8 6 7/2 5 4/3 0 1", agents.Solved, 31},
		{"exact quits what has no route", "exact", nil, "tiles", "1 2 3/4 5 6/8 7 0", agents.Quit, 0},
		{"the cap truncates", "exact", settings{"max_steps": 5}, "tiles", "8 6 7/2 5 4/3 0 1", agents.Truncated, 5},
		{"no move is stuck", "random", nil, "tidy", "ABAB/BABA", agents.Stuck, 0},
		{"a solved puzzle needs no action", "random", nil, "tidy", "AAAA/-", agents.Solved, 0},
		{"mcts quits a proved dead end", "mcts", nil, "tidy", "CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-", agents.Quit, 0},
		{"mcts splits a group where it must", "mcts", nil, "tidy", "BBDC/CCAA/BBDA/ADDC/-", agents.Solved, 10},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if r := playOnce(t, planOf(tc.kind, tc.options), given(t, tc.game, tc.puzzle)); r.Outcome != tc.want || r.Moves != tc.moves {
				t.Errorf("%s after %d moves; want %s after %d", r.Outcome, r.Moves, tc.want, tc.moves)
			}
		})
	}
}

// Without the solution, an agent that is not handed it must play just the same.
func TestOnlyExactUsesTheSolution(t *testing.T) {
	for name, plan := range cast() {
		plan.Rules.Hints = false
		p := dealt(t, "tiles-3x3", 1)[0]
		with := playOnce(t, plan, p)
		p.Solution = env.Solution{}
		if same := reflect.DeepEqual(with, playOnce(t, plan, p)); same == (name == "exact") {
			t.Errorf("%s plays the same without the solution: %v", name, same)
		}
	}
}

func TestAWarmDriverAllocatesNothing(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector turns off optimisations that spare allocations")
	}
	ctx := t.Context()
	for name, plan := range cast() {
		plan.Rules.Hints = false // a hint may run a solver
		for _, preset := range []string{"tidy-daily", "tiles-easy"} {
			driver, p := plan.NewDriver(), dealt(t, preset, 1)[0]
			play := func() { must(driver.Play(ctx, p, 1, 0)) }
			play()
			if n := testing.AllocsPerRun(3, play); n > 0 {
				t.Errorf("%s on %s allocates %v times an episode", name, preset, n)
			}
		}
	}
}

func TestCancellingEndsAnEpisode(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	driver := planOf("mcts", settings{"simulations": 50}).NewDriver()
	driver.Watch = func(agents.Turn) { cancel() }
	if _, err := driver.Play(ctx, dealt(t, "tiles-easy", 1)[0], 1, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("Play returned %v; want it cancelled", err)
	}
}

func TestAThirdGameIsPlayedOrToldWhatItLacks(t *testing.T) {
	needsScore := []string{"heuristic", "mcts-heuristic", "novice", "expert"}
	for name, plan := range cast() {
		if name == "exact" {
			continue
		}
		if m := tallyOf(t, plan, []env.Puzzle{lampsPuzzle(true)}, 40); m.solved < 0.5 {
			t.Errorf("%s solves %.2f of a game with only a score", name, m.solved)
		}
		bare := lampsPuzzle(false)
		switch err := plan.Check(bare.Game); {
		case slices.Contains(needsScore, name):
			if !errors.Is(err, env.ErrBadInput) || !strings.Contains(err.Error(), "score") {
				t.Errorf("%s on a game with no score: %v", name, err)
			}
		case playOnce(t, plan, bare).Outcome != agents.Solved:
			t.Errorf("%s does not solve a game with rules alone", name)
		}
	}
}

func BenchmarkEpisode(b *testing.B) {
	for _, preset := range []string{"tidy-daily", "tiles-easy", "tiles-medium"} {
		puzzles := dealt(b, preset, 64)
		for _, kind := range []string{"random", "heuristic", "player", "mcts"} {
			b.Run(kind+"/"+preset, func(b *testing.B) {
				driver := planOf(kind, nil).NewDriver()
				var effort int64
				for i := 0; b.Loop(); i++ {
					effort += must(driver.Play(b.Context(), puzzles[i%len(puzzles)], uint64(i), 0)).Effort
				}
				b.ReportMetric(float64(effort)/float64(b.N), "effort/op")
			})
		}
	}
}
