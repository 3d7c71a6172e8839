package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

// acrossSets has a row for each set, on one scale, with a dot for each group.
func acrossSets(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "sets", Title: "Agents across the sets", Caption: outcomesCaption(s)}
	cohorts := slices.DeleteFunc(slices.Clone(s.Cohorts), func(c *summary.Cohort) bool { return c.Episodes == 0 })
	if len(cohorts) < 2 {
		return f
	}
	if len(cohorts) > mostCohorts || len(s.Groups) > mostGroups {
		f.Caption += " Only the first sets and agents are drawn; summary.csv has all."
	}
	cohorts = cohorts[:min(len(cohorts), mostCohorts)]
	var rows []string
	var puzzles []int
	for _, c := range cohorts {
		rows, puzzles = append(rows, c.Label()), append(puzzles, c.Puzzles)
	}
	for i, m := range outcomes(s, cohorts[0]) {
		var dots []chart.Series
		for _, g := range shown(s.Groups) {
			dot := series(g, chart.Dots)
			for row, c := range cohorts {
				dot.Points = append(dot.Points, point(float64(row), c.Mean(g, outcomes(s, c)[i])))
			}
			dots = append(dots, dot)
		}
		if m == summary.OverRoute {
			m = summary.Excess // the caption tells where the route stands in
		}
		p := measured(m, dots)
		p.Rows, p.Dodge = rows, true
		f.Panels = append(f.Panels, p)
	}
	explainLogScale(f)
	f.Columns, f.Panels[0].Title, f.Panels[0].Subtitle = len(f.Panels), "Every set on one scale", span(puzzles, "puzzle", " per set")[len("; "):]
	return f
}
