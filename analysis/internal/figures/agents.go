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
		if len(c.Groups) == 0 {
			return nil
		}
		var panels []chart.Panel
		for _, m := range outcomes(s, c) {
			panels = append(panels, forest(m, c.Groups, func(g *summary.Group) summary.Result { return c.Mean(g, m) }))
		}
		panels[0].Subtitle = sampleSize(c, c.Groups)
		return row(panels...)
	})
}

// forest returns a panel with one labelled row for each group.
func forest(m *summary.Metric, groups []*summary.Group, result func(*summary.Group) summary.Result) chart.Panel {
	var rows []string
	var dots []chart.Series
	for i, g := range shown(groups) {
		dot := series(g, chart.Dots, point(float64(i), result(g)))
		dot.Name = "" // the row says it
		rows, dots = append(rows, g.Label()), append(dots, dot)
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
		others := slices.DeleteFunc(slices.Clone(c.Groups), func(g *summary.Group) bool { return g == c.Baseline })
		if len(others) == 0 {
			return nil
		}
		metrics := outcomes(s, c)
		f.Columns, metrics[len(metrics)-1] = len(metrics), summary.Moves
		var panels []chart.Panel
		for _, m := range playersToo(metrics, c, c.Baseline) {
			p := forest(m, others, func(g *summary.Group) summary.Result { return c.Difference(g, c.Baseline, m) })
			p.Y.Label, p.Y.Cover, p.Empty = "Difference in "+m.Words(), []float64{0}, "nothing to compare"
			panels = append(panels, p)
		}
		var both []int
		for _, g := range others {
			both = append(both, c.Difference(g, c.Baseline, summary.Moves).Puzzles)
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
		if len(c.Groups) < 2 || !slices.ContainsFunc(c.Groups, func(g *summary.Group) bool { return c.Mean(g, summary.Effort).Value > 0 }) {
			return nil
		}
		var panels []chart.Panel
		for _, m := range []*summary.Metric{summary.SolveRate, c.Gap()} {
			var dots []chart.Series
			for _, g := range shown(c.Groups) {
				spent := c.Mean(g, summary.Effort)
				pt := point(spent.Value, c.Mean(g, m))
				pt.XLow, pt.XHigh = spent.Low, spent.High
				dots = append(dots, series(g, chart.Dots, pt))
			}
			p := measured(m, dots)
			p.X = chart.Axis{Label: "Effort per episode", Scale: chart.Asinh}
			panels = append(panels, p)
		}
		panels[0].Subtitle = sampleSize(c, c.Groups)
		return row(panels...)
	})
}
