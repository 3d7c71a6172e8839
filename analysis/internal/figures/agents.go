package figures

import (
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

func agents(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "agents", Title: "Agents side by side", Caption: outcomesCaption(s)}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		if len(c.Entrants) == 0 {
			return nil
		}
		var panels []chart.Panel
		for _, m := range outcomes(s, c) {
			panels = append(panels, forest(m, c.Entrants, func(e *summary.Entrant) summary.Result { return c.Mean(e, m) }))
		}
		panels[0].Subtitle = sampleSize(c, c.Entrants)
		return row(panels...)
	})
}

// forest returns a panel with one labelled row for each entrant.
func forest(m *summary.Metric, entrants []*summary.Entrant, result func(*summary.Entrant) summary.Result) chart.Panel {
	var rows []string
	var dots []chart.Series
	for i, e := range shown(entrants) {
		dot := series(e, chart.Dots, point(float64(i), result(e)))
		dot.Name = "" // the row says it
		rows, dots = append(rows, e.Label()), append(dots, dot)
	}
	p := measured(m, dots)
	p.Rows = rows
	return p
}

func differences(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{
		Name: "differences", Title: "Paired differences, on the same puzzles",
		Caption: "Each agent less the baseline, puzzle by puzzle. Rates differ by percentage points. Moves are compared only on " +
			"puzzles that both solved, so read them beside the solve rate. Intervals are 95%, from a bootstrap over puzzles.",
	}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		others := slices.DeleteFunc(slices.Clone(c.Entrants), func(e *summary.Entrant) bool { return e == c.Baseline })
		if len(others) == 0 {
			return nil
		}
		metrics := outcomes(s, c)
		f.Columns, metrics[len(metrics)-1] = len(metrics), summary.Moves
		var panels []chart.Panel
		for _, m := range playersToo(metrics, c, c.Baseline) {
			p := forest(m, others, func(e *summary.Entrant) summary.Result { return c.Difference(e, c.Baseline, m) })
			p.Y.Label, p.Y.Cover, p.Empty = "Difference in "+m.Words(), []float64{0}, "nothing to compare"
			panels = append(panels, p)
		}
		var both []int
		for _, e := range others {
			both = append(both, c.Difference(e, c.Baseline, summary.Moves).Puzzles)
		}
		panels[0].Subtitle = "; baseline " + c.Baseline.Label() + span(both, "puzzle", " solved by both")
		return row(panels...)
	})
}

func effort(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{
		Name: "effort", Title: "Effort against quality",
		Caption: "Effort is in each agent's own unit, nodes or simulations. " + strings.Replace(outcomesCaption(s), unaidedNote, "", 1),
	}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		if len(c.Entrants) < 2 || !slices.ContainsFunc(c.Entrants, func(e *summary.Entrant) bool { return c.Mean(e, summary.Effort).Value > 0 }) {
			return nil
		}
		var panels []chart.Panel
		for _, m := range []*summary.Metric{summary.SolveRate, c.Gap()} {
			var dots []chart.Series
			for _, e := range shown(c.Entrants) {
				spent := c.Mean(e, summary.Effort)
				pt := point(spent.Value, c.Mean(e, m))
				pt.XLow, pt.XHigh = spent.Low, spent.High
				dots = append(dots, series(e, chart.Dots, pt))
			}
			p := measured(m, dots)
			p.X = chart.Axis{Label: "Effort per episode", Scale: chart.Asinh}
			panels = append(panels, p)
		}
		panels[0].Subtitle = sampleSize(c, c.Entrants)
		return row(panels...)
	})
}
