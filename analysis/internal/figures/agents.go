package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

func agents(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "agents", Title: "Agents side by side", Caption: outcomesCaption(s)}
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return len(g.Members) > 1 }) {
		f.Caption = "The small dots under a group's mean are its members. " + f.Caption
	}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		if len(c.Groups) == 0 {
			return nil
		}
		var panels []chart.Panel
		for _, m := range outcomes(s, c) {
			p := forest(c, m, c.Groups, func(g *summary.Group) summary.Result { return c.Mean(g, m) })
			p.Series = append(p.Series, members(c, m)...)
			panels = append(panels, p)
		}
		panels[0].Subtitle = sampleSize(c, c.Groups)
		return row(panels...)
	})
}

// members returns the means of each group's members, for a place just under its row.
func members(c *summary.Cohort, m *summary.Metric) (all []chart.Series) {
	const under = 0.32
	for i, g := range shown(c.Groups) {
		specks := chart.Series{Style: chart.Style(g.Index), Mark: chart.Specks}
		for _, mean := range c.MemberMeans(g, m) {
			specks.Points = append(specks.Points, point(float64(i)+under, mean))
		}
		all = append(all, specks)
	}
	return all
}

// forest returns a panel with one labelled row for each group.
func forest(c *summary.Cohort, m *summary.Metric, groups []*summary.Group, result func(*summary.Group) summary.Result) chart.Panel {
	var rows []string
	var dots []chart.Series
	for i, g := range shown(groups) {
		dot := series(g, chart.Dots, point(float64(i), result(g)))
		dot.Name = "" // the row says it
		rows, dots = append(rows, c.LabelOf(g)), append(dots, dot)
	}
	p := measured(m, dots)
	p.Rows = rows
	return p
}

func differences(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{
		Name: "differences", Title: "How each agent differs from the baseline, on the same puzzles",
		Caption: "Right of zero, the agent has more than the baseline. Shares differ by percentage points. Moves are compared only on " +
			"puzzles that both solved. " + rangesNote,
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
			p := forest(c, m, others, func(g *summary.Group) summary.Result { return c.Difference(g, c.Baseline, m) })
			p.Y.Label, p.Y.Cover, p.Empty = "Difference in "+m.Words(), []float64{0}, "nothing to compare"
			panels = append(panels, p)
		}
		var both []int
		for _, g := range others {
			both = append(both, c.Difference(g, c.Baseline, summary.Moves).Puzzles)
		}
		panels[0].Subtitle = "; baseline " + c.LabelOf(c.Baseline) + span(both, "puzzle", " solved by both")
		return row(panels...)
	})
}
