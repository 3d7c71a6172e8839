package figures

import (
	"fmt"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
)

func parDistribution(s *summary.Summary) *chart.Figure {
	f := fill(&chart.Figure{
		Name: "par-distribution", Title: "Par: the fewest moves that solve each puzzle",
		Caption: rangesNote + " A puzzle whose par is not proved is counted twice, " +
			"at its proved lower bound and at the length of its best route; its par lies between them.",
	}, s, func(c *summary.Cohort) [][]chart.Panel { return row(parPanel(c)) })
	f.Columns = min(len(f.Panels), 2)
	return f
}

func parPanel(c *summary.Cohort) chart.Panel {
	p := chart.Panel{
		X:     chart.Axis{Label: "Par (moves)", Whole: true},
		Y:     chart.Axis{Label: "Share of puzzles", Scale: chart.Percent},
		Empty: "no solvable puzzle",
		Series: []chart.Series{
			bars(c, summary.Length, chart.Series{Name: "upper bound: best route", Style: chart.Pale, Mark: chart.Bars}),
			bars(c, summary.Par, chart.Series{Name: "proved par", Style: chart.Grey, Mark: chart.Bars}),
			bars(c, summary.LowerBound, chart.Series{Name: "proved lower bound", Style: chart.Ink, Mark: chart.Outline}),
		},
	}
	if !c.Proved() {
		p.X.Label = "Bounds on par (moves)"
	} else if mean := c.Get(summary.Key{Metric: summary.Par, Statistic: summary.Mean}); mean.Known() {
		p.Subtitle = "; mean " + humanize.Number(mean.Value, 1)
	}
	if band := c.Set.Advertised; band != (env.Band{}) {
		p.Subtitle += fmt.Sprint("; advertised ", summary.BandWords(band))
		if summary.OpenEnded(band) {
			band.High = band.Low
			for _, s := range p.Series {
				for _, pt := range s.Points {
					band.High = max(band.High, int(pt.X+s.Width))
				}
			}
		}
		p.Span = chart.Span{Name: "advertised par", Low: float64(band.Low) - 0.5, High: float64(band.High) + 0.5}
	}
	return p
}

func bars(c *summary.Cohort, column string, s chart.Series) chart.Series {
	for _, r := range c.Results {
		if r.Statistic == summary.Share && r.Slice.By == column {
			pt := point(r.Slice.Middle(), r)
			if column != summary.Par {
				pt.Low, pt.High = 0, 0
			}
			s.Points, s.Width = append(s.Points, pt), float64(r.Slice.To-r.Slice.From+1)
		}
	}
	return s
}
