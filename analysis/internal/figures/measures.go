package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

func measures(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{
		Name: "measures", Title: "Which measures predict the simulated players' results",
		Caption: "Spearman's ρ between a measure and an agent's mean on each puzzle, with 95% intervals on Fisher's scale. " +
			"Moves count solved episodes alone. There is no ρ for a result that never varies, or from fewer than 10 puzzles.",
	}
	simulated := slices.ContainsFunc(s.Groups, (*summary.Group).Simulated)
	if !simulated {
		f.Title = "Which measures predict the agents' results"
	}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		metrics, judges := []*summary.Metric{summary.SolveRate, c.Gap()}, c.Groups
		if simulated {
			metrics, judges = []*summary.Metric{summary.UnaidedRate, c.Gap(), summary.Seconds}, c.Players()
		}
		var panels []chart.Panel
		var sizes []int
		for _, m := range metrics {
			p := chart.Panel{
				Y:    chart.Axis{Label: "ρ with " + m.Words(), Cover: []float64{-1, 1}},
				Rows: c.Measures, Dodge: true, Empty: "nothing to rank",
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
