package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

// overview is the picture that a report opens with. It answers the first question
// that the run raises: about its sets, or else its levels, its agents or its puzzles.
func overview(s *summary.Summary) (f *chart.Figure) {
	switch {
	case len(s.Cohorts) > 1:
		f = setsAtAGlance(s)
	case len(s.Cohorts) == 0 || len(s.Cohorts[0].Groups) == 0:
		f = parDistribution(s)
	case len(s.Cohorts[0].ByLevel) > 1:
		f = levels(s)
	default:
		f = agents(s)
	}
	f.Name = "overview"
	return f
}

// setsAtAGlance has a row for each set, with its par and how often its judges solve it.
func setsAtAGlance(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "overview", Title: "How hard each set is", Caption: rangesNote}
	cohorts := s.Cohorts[:min(len(s.Cohorts), mostCohorts)]
	var rows []string
	proved := chart.Series{Name: "mean par", Style: chart.Grey, Mark: chart.Bars}
	bounded := chart.Series{Name: "mean lower bound, where par is not proved", Style: chart.Pale, Mark: chart.Bars}
	for i, c := range cohorts {
		rows = append(rows, c.Label())
		bars := &bounded
		if c.Proved() {
			bars = &proved
		}
		bars.Points = append(bars.Points, point(float64(i), c.Get(summary.Key{Metric: c.Yardstick(), Statistic: summary.Mean})))
	}
	m := summary.SolveRate
	if slices.ContainsFunc(cohorts, (*summary.Cohort).Aided) {
		m, f.Caption = summary.UnaidedRate, unaidedNote+f.Caption
	}
	var dots []chart.Series
	for _, g := range shown(s.Judges()) {
		dot := series(g, chart.Dots)
		for i, c := range cohorts {
			dot.Points = append(dot.Points, point(float64(i), c.Mean(g, m)))
		}
		dots = append(dots, dot)
	}
	if len(dots) > 0 {
		solved := measured(m, dots)
		solved.Rows, solved.Dodge = rows, true
		f.Panels = append(f.Panels, solved)
	}
	f.Panels = append(f.Panels, chart.Panel{
		Rows: rows, Y: chart.Axis{Label: "Par: the fewest moves", Cover: []float64{0}}, Empty: "no solvable puzzle",
		Series: slices.DeleteFunc([]chart.Series{proved, bounded}, func(s chart.Series) bool { return len(s.Points) == 0 }),
	})
	f.Columns = len(f.Panels)
	return f
}
