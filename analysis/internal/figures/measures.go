package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

func measures(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{
		Name: "measures", Title: "Which measures predict the simulated players' results",
		Caption: "At 1, the puzzles with more of the measure always have more of the result. At −1 they have less, and at 0 the measure tells nothing " +
			"(Spearman's rank correlation). Moves count solved episodes alone. " + rangesNote,
	}
	simulated := slices.ContainsFunc(s.Groups, (*summary.Group).Simulated)
	if !simulated {
		f.Title = "Which measures predict the agents' results"
	}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		metrics, judges := []*summary.Metric{summary.SolveRate, c.Detour()}, c.Groups
		if simulated {
			metrics, judges = []*summary.Metric{summary.UnaidedRate, c.Detour(), summary.Seconds}, c.Players()
		}
		var panels []chart.Panel
		var sizes []int
		var rows []string
		for _, measure := range c.Measures {
			rows = append(rows, s.MeasureWords(measure))
		}
		for _, m := range metrics {
			p := chart.Panel{
				Y:    chart.Axis{Label: "Correlation with " + m.Words(), Cover: []float64{-1, 1}},
				Rows: rows, Dodge: true, Empty: "nothing to rank",
			}
			for _, e := range shown(judges) {
				dots := series(e, chart.Dots)
				for i, measure := range c.Measures {
					if r := c.Correlation(e, m, measure); r.Known() {
						dots.Points, sizes = append(dots.Points, point(float64(i), r)), append(sizes, r.Puzzles)
					}
				}
				p.Series = append(p.Series, dots)
			}
			panels = append(panels, p)
		}
		if len(sizes) == 0 {
			return nil
		}
		panels[0].Subtitle = span(sizes, "puzzle", " per point")
		return row(panels...)
	})
}
