package narrate

import (
	"slices"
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
			{Name: "b", Sweep: "x", Swept: []store.Setting{{Parameter: "on", Value: "false"}}},
			{Name: "a", Sweep: "x", Swept: []store.Setting{{Parameter: "on", Value: "true"}}},
		},
		Measures: []env.Measure{{Name: "noise"}, {Name: "cause", Label: "the cause"}},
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
	first := opening(s)
	if len(first) > 5 || strings.Contains(strings.Join(first, ""), " to 100%)") {
		t.Errorf("the opening is long, or has intervals: %q", first)
	}
	return strings.Join(slices.Concat(first, findings(s, s.Cohorts[0])), "\n")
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
			"a leads: it solves 100% of the time (94% to 100%)", "Against b, which comes next", "solves 50.0 more puzzles in 100",
			"makes 2.0 fewer moves where both succeed", "for b is the measure “the cause”: the higher it is, the harder. The link is strong. Its correlation with the share solved unaided is −0.87",
			"Of 1 step from a level to the next, 1 clearly got harder and 0 easier", "takes 2.0 hints an episode", "pays for 75% of them", "is 20",
			"Against b, a solves 50.0 more puzzles in 100", "It takes 2.0 fewer hints",
		}},
		"one puzzle is no lead": {tell(t, 60, solving(59, 0)), []string{
			"solves about as many puzzles, with no clear difference in moves", "No measure clearly tells", "0 clearly got harder",
		}},
		"moves settle a near tie": {tell(t, 60, solving(59, -1)), []string{"b leads", "makes 1.0 fewer moves"}},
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

func TestTakingHintsAwayIsToldByWhatIsFinished(t *testing.T) {
	m := store.Manifest{Sets: []store.Set{{Name: "hard", Count: 100}, {Name: "easy", Count: 100}}}
	for _, hints := range []string{"true", "false"} {
		m.Agents = append(m.Agents, store.Agent{
			Name: "hints=" + hints, Simulated: true, Rules: env.Rules{Hints: hints == "true"}, Sweep: "x", Swept: []store.Setting{{Parameter: "hints", Value: hints}},
		})
	}
	// On the hard set, 90 are solved with hints and 50 of those unaided. Without hints, 70 are solved.
	s, err := summary.New(t.Context(), testrun.Write(t, m, func(p *store.Puzzle) { testrun.Prove(p, 20) }, func(e *store.Episode, p *store.Puzzle) {
		if p.Set == "easy" || p.Index < 70 || p.Index < 90 && e.Agent == "hints=true" {
			testrun.Solve(e, p, 0)
		}
		if p.Set == "hard" && p.Index >= 50 && e.Agent == "hints=true" {
			e.Hints = 1
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Join(opening(s), "\n")
	for _, want := range []string{"in this order: easy (100%) and hard (50%).", "hints=false (simulated) solves 20.0 fewer puzzles in 100"} {
		if !strings.Contains(text, want) || strings.Contains(text, "more puzzles") {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
}
