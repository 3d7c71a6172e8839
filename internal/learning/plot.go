package learning

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/internal/chart"
)

// Draw plots the curve into the subfolder "plots" of dir.
func (r *Record) Draw(ctx context.Context, dir string) error {
	figure := &chart.Figure{Name: curveName, Title: "The learner on " + r.Preset, Caption: "No test was made.", Columns: 2}
	if len(r.Curve) > 0 {
		figure.Caption = fmt.Sprintf("Each test plays the same %d puzzles, which training never updates on. "+
			"At no updates, play follows the game's score alone. Intervals are 95%%: Wilson's for the rate, Student's for the excess.",
			r.Curve[0].Puzzles)
		figure.Panels = []chart.Panel{r.ratePanel(), r.lengthPanel()}
	}
	return chart.Save(ctx, filepath.Join(dir, "plots"), figure)
}

func (r *Record) ratePanel() chart.Panel {
	return r.panel("Puzzles solved", chart.Axis{Label: "share solved", Scale: chart.Percent, Cover: []float64{1}},
		func(p Point) chart.Point {
			return chart.Point{Y: p.SolveRate, Low: p.SolveRateLow, High: p.SolveRateHigh}
		})
}

// lengthPanel shows the excess, or else the moves where no par is known.
func (r *Record) lengthPanel() chart.Panel {
	if !slices.ContainsFunc(r.Curve, func(p Point) bool { return !math.IsNaN(p.Excess) }) {
		return r.panel("Length of solves (no par is proved)", chart.Axis{Label: "mean moves"},
			func(p Point) chart.Point { return chart.Point{Y: p.Moves} })
	}
	excess := chart.Axis{Label: "mean moves over par", Cover: []float64{0}}
	if slices.ContainsFunc(r.Curve, func(p Point) bool { return p.Excess > 5 }) {
		excess.Scale = chart.Asinh // or the first test would press the others flat
	}
	return r.panel("Excess of solves", excess,
		func(p Point) chart.Point {
			return chart.Point{Y: p.Excess, Low: p.ExcessLow, High: p.ExcessHigh}
		})
}

// panel has one line for each width of beam, with the heights that at gives.
func (r *Record) panel(title string, y chart.Axis, at func(Point) chart.Point) chart.Panel {
	panel := chart.Panel{Title: title, X: chart.Axis{Label: "updates, in millions"}, Y: y, Dodge: true, Empty: "no puzzle was solved"}
	var beams []int
	for _, p := range r.Curve {
		if !slices.Contains(beams, p.Beam) {
			name := fmt.Sprint("beam of ", p.Beam)
			if p.Beam == 1 {
				name = "greedy"
			}
			panel.Series = append(panel.Series, chart.Series{Name: name, Style: chart.Style(len(beams))})
			beams = append(beams, p.Beam)
		}
		point, series := at(p), &panel.Series[slices.Index(beams, p.Beam)]
		point.X = float64(p.Updates) / 1e6
		series.Points = append(series.Points, point)
	}
	return panel
}
