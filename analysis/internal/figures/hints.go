package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

func hintUsage(s *summary.Summary) *chart.Figure {
	f := fill(&chart.Figure{
		Name: "hint-usage", Title: "Hint usage: how many, on which puzzles, when, and of what kind",
		Caption: "Where a game charges for hints, the first of an episode is usually free. An episode's actions are cut into fifths. " + rangesNote,
	}, s, hintRow)
	if len(f.Panels) == 0 {
		f.Caption = "Nobody took a hint in this run. To see hint usage, add an agent of kind \"player\" to the spec."
	}
	return f
}

func hintRow(c *summary.Cohort) [][]chart.Panel {
	takers := c.HintTakers()
	if len(takers) == 0 {
		return nil
	}
	amounts := acrossMetrics(c, takers, chart.Dots, summary.Hints, summary.FreeHints, summary.PaidHints)
	amounts.X = chart.Axis{Label: "Price", Names: []string{"all", "free", "paid"}}
	amounts.Y = chart.Axis{Label: "Hints per episode", Cover: []float64{0}}
	amounts.Subtitle = sampleSize(c, takers) + pointSize(c, c.ByPar)

	byPar := slicePanel(c, takers, summary.Hints, c.ByPar, parAxis(c))
	byPar.Y = amounts.Y

	when := acrossMetrics(c, takers, chart.Line, summary.HintTimes...)
	when.X = chart.Axis{Label: "Fifth of the episode", Names: []string{"1", "2", "3", "4", "5"}}

	kinds := summary.HintKinds
	if last := len(kinds) - 1; !slices.ContainsFunc(takers, func(g *summary.Group) bool { return c.Mean(g, kinds[last]).Value > 0 }) {
		kinds = kinds[:last]
	}
	what := acrossMetrics(c, takers, chart.Dots, kinds...)
	what.X = chart.Axis{Label: "Advice", Names: []string{"next move", "take back", "dead end", "no help"}[:len(kinds)]}
	return row(amounts, byPar, when, what)
}

// acrossMetrics returns a panel with the metrics side by side, as shares of hints.
func acrossMetrics(c *summary.Cohort, groups []*summary.Group, mark chart.Mark, metrics ...*summary.Metric) chart.Panel {
	p := chart.Panel{Y: chart.Axis{Label: "Share of hints", Scale: chart.Percent, Cover: []float64{0}}, Dodge: true, Empty: "no hints"}
	for _, g := range shown(groups) {
		s := series(g, mark)
		for i, m := range metrics {
			s.Points = append(s.Points, point(float64(i), c.Mean(g, m)))
		}
		p.Series = append(p.Series, s)
	}
	return p
}
