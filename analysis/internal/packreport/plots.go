package packreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/store"
)

var levelAxis = chart.Axis{Label: "level", Whole: true}

func (p report) metricAxis() chart.Axis {
	if p.isShare() {
		return chart.Axis{Label: p.Meaning, Scale: chart.Percent}
	}
	return chart.Axis{Label: p.Meaning}
}

// tunedStyle is the colour of the agent that the pack is for, in every figure.
func (p report) tunedStyle() chart.Style {
	return chart.Style(slices.IndexFunc(p.Curves, func(c store.Curve) bool { return c.Tuned }))
}

func (p report) tuned() store.Curve { return p.Curves[p.tunedStyle()] }

func pointAt(level int, e *store.Estimate) chart.Point {
	if e == nil {
		return chart.Point{X: float64(level), Y: math.NaN()}
	}
	return chart.Point{X: float64(level), Y: e.Value, Low: e.Low, High: e.High}
}

func (p report) targetSeries() chart.Series {
	target := chart.Series{Name: "target", Style: chart.Ink, Mark: chart.Guide}
	for _, l := range p.Levels {
		if !l.Boss {
			target.Points = append(target.Points, chart.Point{X: float64(l.Level), Y: l.Target})
		}
	}
	target.Points = slices.Compact(target.Points)
	return target
}

// bossSeries is the target of the bosses.
func (p report) bossSeries() chart.Series {
	target := chart.Series{Name: "target of bosses", Style: chart.Grey, Mark: chart.Guide}
	for _, l := range p.Levels {
		if l.Boss {
			target.Points = append(target.Points, chart.Point{X: float64(l.Level), Y: l.Target})
		}
	}
	target.Points = slices.Compact(target.Points)
	return target
}

// curveFigure sets the pack and par alone against the target, on one scale.
func (p report) curveFigure() *chart.Figure {
	const bossStyle, missedStyle = 3, 7 // which are no skill's colours
	y := p.metricAxis()
	reached := chart.Series{Name: "tuned level", Style: p.tunedStyle(), Mark: chart.Dots}
	bosses := chart.Series{Name: "boss", Style: bossStyle, Mark: chart.Dots}
	missed := chart.Series{Name: "target not reached", Style: missedStyle, Mark: chart.Dots}
	byPar := chart.Series{Name: "level chosen by par", Style: chart.Grey, Mark: chart.Dots}
	for i, l := range p.Levels {
		tuned, plain := pointAt(l.Level, l.Estimate), pointAt(l.Level, p.ParAlone[i].Estimate)
		switch {
		case !l.Reached:
			missed.Points = append(missed.Points, tuned)
		case l.Boss:
			bosses.Points = append(bosses.Points, tuned)
		default:
			reached.Points = append(reached.Points, tuned)
		}
		byPar.Points = append(byPar.Points, plain)
		for _, e := range []*store.Estimate{l.Estimate, p.ParAlone[i].Estimate} {
			if e != nil {
				y.Cover = append(y.Cover, e.Low, e.High)
			}
		}
	}
	panel := func(title string, miss string, series ...chart.Series) chart.Panel {
		series = slices.DeleteFunc(series, func(s chart.Series) bool { return len(s.Points) == 0 })
		return chart.Panel{Title: title, Subtitle: "mean miss: " + miss, X: levelAxis, Y: y, Series: series}
	}
	return &chart.Figure{
		Name: "curve", Title: "How closely the levels follow the curve", Columns: 2,
		Caption: p.source() + " Par alone takes the same candidates, and gives the hardest targets to those with the highest par.",
		Panels: []chart.Panel{
			panel("The tuned pack", p.missText(p.Miss, p.Levels), p.targetSeries(), p.bossSeries(), reached, bosses, missed),
			panel("Par alone", p.missText(p.ParAloneMiss, p.ParAlone), p.targetSeries(), p.bossSeries(), byPar),
		},
	}
}

// pools calls each with every level's number and its stretch of p.Levels.
func (p report) pools(each func(level, from, to int)) {
	for from, to := 0, 1; to <= len(p.Levels); to++ {
		if to == len(p.Levels) || p.Levels[to].Level != p.Levels[from].Level {
			each(p.Levels[from].Level, from, to)
			from = to
		}
	}
}

func (p report) skillsFigure() *chart.Figure {
	panel := chart.Panel{X: levelAxis, Y: p.metricAxis()}
	for style, curve := range p.Curves {
		series := chart.Series{Name: curve.Name, Style: chart.Style(style)}
		p.pools(func(level, from, to int) {
			series.Points = append(series.Points, pointAt(level, mean(curve.Estimates[from:to])))
		})
		panel.Series = append(panel.Series, series)
	}
	panel.Series = append(panel.Series, p.targetSeries())
	return &chart.Figure{
		Name: "skills", Title: "Each simulated skill on the same pack", Panels: []chart.Panel{panel},
		Caption: "Means with 95% intervals. " + p.sampleSizes(),
	}
}

// mean returns the mean of independent estimates, or nil if one is missing.
func mean(estimates []*store.Estimate) *store.Estimate {
	var sum, below, above float64
	for _, e := range estimates {
		if e == nil {
			return nil
		}
		sum, below, above = sum+e.Value, math.Hypot(below, e.Value-e.Low), math.Hypot(above, e.High-e.Value)
	}
	n := float64(len(estimates))
	return &store.Estimate{Value: sum / n, Low: (sum - below) / n, High: (sum + above) / n}
}

// remaining returns the share of players who have solved every level so far.
// That is a product of independent rates, so their logarithms' variances add.
func (p report) remaining(curve store.Curve) (points []chart.Point) {
	share, variance := 1.0, 0.0
	p.pools(func(level, from, to int) {
		solved, played := 0.0, float64(curve.Episodes*(to-from))
		for _, n := range curve.Solved[from:to] {
			solved += float64(n)
		}
		share *= solved / played
		variance += (played - solved) / played / max(solved, 1)
		spread := math.Exp(1.96 * math.Sqrt(variance))
		points = append(points, chart.Point{X: float64(level), Y: share, Low: share / spread, High: min(share*spread, 1)})
	})
	return points
}

func (p report) remainingFigure() *chart.Figure {
	panel := chart.Panel{X: levelAxis, Y: chart.Axis{Label: "share that remains", Scale: chart.Percent, Cover: []float64{0, 1}}}
	for style, curve := range p.Curves {
		panel.Series = append(panel.Series, chart.Series{Name: curve.Name, Style: chart.Style(style), Points: p.remaining(curve)})
	}
	return &chart.Figure{
		Name: "remaining", Title: "How many " + p.players() + " remain after each level", Panels: []chart.Panel{panel},
		Caption: "Each leaves at the first level that it does not solve. With 95% intervals. " + p.sampleSizes(),
	}
}

func (p report) fitFigure() *chart.Figure {
	fit := p.Fit
	pairs := func(name string, style chart.Style, mark chart.Mark, x, y []float64) chart.Series {
		series := chart.Series{Name: name, Style: style, Mark: mark}
		for i := range x {
			series.Points = append(series.Points, chart.Point{X: x[i], Y: y[i]})
		}
		slices.SortStableFunc(series.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		return series
	}
	all := slices.Concat(fit.Observed, fit.HeldOut, fit.ParHeldOut, fit.Mapped)
	ends := []float64{slices.Min(all), slices.Max(all)}
	observed := chart.Axis{Label: "observed " + p.Meaning, Cover: ends}
	heldOut := func(title string, miss float64, predicted []float64) chart.Panel {
		return chart.Panel{
			Title: title, Subtitle: "mean error: " + p.distance(miss), X: chart.Axis{Label: "predicted when held out", Cover: ends}, Y: observed,
			Series: []chart.Series{
				pairs("no error", chart.Grey, chart.Guide, ends, ends),
				pairs("observed level", p.tunedStyle(), chart.Dots, predicted, fit.Observed),
			},
		}
	}
	return &chart.Figure{
		Name: "fit", Title: "Simulated against observed results", Columns: 3,
		Caption: fmt.Sprintf("%d observed levels. Each held-out prediction comes from an agent and a map that were chosen without that level.",
			len(fit.Observed)),
		Panels: []chart.Panel{
			{
				Title: "The map", Subtitle: p.Agent, X: chart.Axis{Label: "simulated " + p.Meaning}, Y: observed,
				Series: []chart.Series{
					pairs("observed level", p.tunedStyle(), chart.Dots, fit.Simulated, fit.Observed),
					pairs("fitted map", chart.Ink, chart.Guide, fit.Simulated, fit.Mapped),
				},
			},
			heldOut("The model", fit.Error, fit.HeldOut),
			heldOut("Par alone", fit.ParError, fit.ParHeldOut),
		},
	}
}
