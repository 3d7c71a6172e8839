package narrate

import (
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/analysis/internal/testrun"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
)

// tell returns the findings about two agents, of which "a" solves everything at par.
func tell(t *testing.T, puzzles int, playB func(*store.Episode, *store.Puzzle)) string {
	m := store.Manifest{
		Sets: []store.Set{{Name: "rooms", Count: puzzles}},
		Agents: []store.Agent{
			{Name: "b", Simulated: true, Sweep: "x", Swept: []store.Setting{{Parameter: "on", Value: "false"}}},
			{Name: "a", Sweep: "x", Swept: []store.Setting{{Parameter: "on", Value: "true"}}},
		},
		Measures: []env.Measure{{Name: "noise"}, {Name: "cause"}},
	}
	s, err := summary.New(t.Context(), testrun.Write(t, m, func(p *store.Puzzle) {
		testrun.Prove(p, 20)
		p.Level, p.Measures = 1+2*p.Index/puzzles, []float64{float64(p.Index % 3), float64(p.Index)}
	}, func(e *store.Episode, p *store.Puzzle) {
		if e.Agent == "a" {
			testrun.Solve(e, p, 0)
		} else {
			playB(e, p)
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	var sentences []string
	for _, f := range findings(s) {
		sentences = append(sentences, f.Sentences...)
	}
	return strings.Join(sentences, "\n")
}

func TestFindingsFollowTheData(t *testing.T) {
	// solving has b solve the first n puzzles, that many moves over par, and ask for four hints on the others.
	solving := func(n, over int) func(*store.Episode, *store.Puzzle) {
		return func(e *store.Episode, p *store.Puzzle) {
			if p.Index < n {
				testrun.Solve(e, p, over)
			} else {
				e.Hints = 4
			}
		}
	}
	for name, tc := range map[string]struct {
		text string
		want []string
	}{
		"a clear lead": {tell(t, 60, solving(30, 2)), []string{
			"a comes first, solving 100% (94% to 100%) unaided", "Against b (simulated)", "solves 50.0 percentage points more",
			"makes 2.0 fewer moves on the 30 puzzles that both solved", "cause best predicts the unaided rate of b (simulated), with ρ = −0.87",
			"1 of 1 step from a level to the next clearly got harder, and 0 easier", "takes 2.0 hints per episode", "pays for 75% of its hints", "par is 20",
			"against b (simulated), a solves 50.0 percentage points more", "; it takes 2.0 fewer hints",
		}},
		"one puzzle is no lead": {tell(t, 60, solving(59, 0)), []string{
			"shows no clear difference in solves or moves", "no measure clearly predicts", "0 of 1 step",
		}},
		"moves settle a near tie": {tell(t, 60, solving(59, -1)), []string{"b (simulated) comes first", "makes 1.0 fewer moves"}},
		"too few puzzles to tell": {tell(t, 4, solving(0, 0)), []string{"played only 4 puzzles, too few to tell a difference."}},
		"too few shared solves":   {tell(t, 60, solving(3, 50)), []string{"both solved only 3 puzzles, too few to compare moves."}},
	} {
		for _, want := range tc.want {
			if !strings.Contains(tc.text, want) {
				t.Errorf("%s: %q is not in\n%s", name, want, tc.text)
			}
		}
	}
}
