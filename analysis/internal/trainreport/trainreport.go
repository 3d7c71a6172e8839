// Package trainreport shows a training: its learning curve as a figure, and its
// first and last tests as text.
package trainreport

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
)

// Figure returns the learning curve.
func Figure(t *store.Training) *chart.Figure {
	figure := &chart.Figure{Name: "learning-curve", Title: "The learner on " + t.Preset, Caption: "No test was made.", Columns: 2}
	if len(t.Curve) > 0 {
		figure.Caption = fmt.Sprintf("Each test plays the same %d puzzles, which training never updates on. "+
			"At no updates, play follows the game's score alone. Intervals are 95%%: Wilson's for the rate, Student's for the excess.",
			t.Curve[0].Puzzles)
		figure.Panels = []chart.Panel{ratePanel(t), lengthPanel(t)}
	}
	return figure
}

func ratePanel(t *store.Training) chart.Panel {
	return linePanel(t, "Puzzles solved", chart.Axis{Label: "share solved", Scale: chart.Percent, Cover: []float64{1}},
		func(p store.Checkpoint) chart.Point {
			return chart.Point{Y: p.SolveRate, Low: p.SolveRateLow, High: p.SolveRateHigh}
		})
}

// lengthPanel shows the excess, or else the moves where no par is known.
func lengthPanel(t *store.Training) chart.Panel {
	if !slices.ContainsFunc(t.Curve, func(p store.Checkpoint) bool { return !math.IsNaN(p.Excess) }) {
		return linePanel(t, "Length of solves (no par is proved)", chart.Axis{Label: "mean moves"},
			func(p store.Checkpoint) chart.Point { return chart.Point{Y: p.Moves} })
	}
	excess := chart.Axis{Label: "mean moves over par", Cover: []float64{0}}
	if slices.ContainsFunc(t.Curve, func(p store.Checkpoint) bool { return p.Excess > 5 }) {
		excess.Scale = chart.Asinh // or the first test would press the others flat
	}
	return linePanel(t, "Excess of solves", excess,
		func(p store.Checkpoint) chart.Point {
			return chart.Point{Y: p.Excess, Low: p.ExcessLow, High: p.ExcessHigh}
		})
}

// linePanel has one line for each width of beam, with the heights that at gives.
func linePanel(t *store.Training, title string, y chart.Axis, at func(store.Checkpoint) chart.Point) chart.Panel {
	panel := chart.Panel{Title: title, X: chart.Axis{Label: "updates, in millions"}, Y: y, Dodge: true, Empty: "no puzzle was solved"}
	var beams []int
	for _, p := range t.Curve {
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

// Terminal returns the first and the last tests as a table for the terminal.
func Terminal(t *store.Training) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "updates\tbeam\tsolved\tmoves\texcess\tover par\t")
	for _, p := range t.Curve {
		if p.Updates == t.Curve[0].Updates || p.Updates == t.Curve[len(t.Curve)-1].Updates {
			fmt.Fprintf(w, "%d\t%d\t%d/%d\t%s\t%s\t%s\t\n", p.Updates, p.Beam, p.Solved, p.Puzzles,
				humanize.Number(p.Moves, 2), humanize.Number(p.Excess, 2), humanize.Percent(p.OverPar))
		}
	}
	_ = w.Flush() // a builder takes everything
	return text.String()
}
