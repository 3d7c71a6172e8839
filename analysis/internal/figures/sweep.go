package figures

import (
	"cmp"
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/internal/humanize"
)

func sweeps(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "sweep", Title: "Sweeps against their parameter", Caption: outcomesCaption(s)}
	return fill(f, s, func(c *summary.Cohort) (rows [][]chart.Panel) {
		for _, sweep := range c.Sweeps() {
			var panels []chart.Panel
			for _, m := range playersToo(outcomes(s, c), c, sweep.Lines[0][0].Group) {
				if m == summary.UnaidedRate && !sweep.Lines[0][0].Group.Aided() {
					m = summary.Effort // the rate would repeat the solve rate
				}
				panels = append(panels, sweepPanel(c, sweep, m))
			}
			f.Columns = len(outcomes(s, c))
			panels[0].Title = ": " + humanize.Shown(sweep.Name) + " by " + sweep.Parameter
			panels[0].Subtitle = sampleSize(c, []*summary.Group{sweep.Lines[0][0].Group})
			rows = append(rows, panels)
		}
		return rows
	})
}

// sweepPanel puts numbers along an axis and joins them, and gives other values a row each.
func sweepPanel(c *summary.Cohort, sweep summary.Sweep, m *summary.Metric) chart.Panel {
	numbers := sweep.Numbers()
	var guides, dots []chart.Series
	for _, line := range sweep.Lines {
		guide := chart.Series{Style: chart.Grey, Mark: chart.Guide}
		for _, at := range line {
			pt := point(float64(at.Value), c.Mean(at.Group, m))
			if numbers != nil {
				pt.X = numbers[at.Value]
				guide.Points = append(guide.Points, pt)
			}
			if len(dots) < mostGroups {
				dots = append(dots, series(at.Group, chart.Dots, pt))
			}
		}
		slices.SortFunc(guide.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		guides = append(guides, guide)
	}
	p := measured(m, append(guides, dots...))
	if numbers == nil {
		p.Rows = sweep.Values[:min(len(sweep.Values), mostGroups)]
		return p
	}
	p.X = chart.Axis{Label: sweep.Parameter, Ticks: slices.Sorted(slices.Values(numbers)), Whole: !slices.ContainsFunc(numbers, func(n float64) bool { return n != float64(int(n)) })}
	if least := slices.Min(numbers); least > 0 && slices.Max(numbers) >= 10*least {
		p.X.Scale = chart.Log
	}
	return p
}
