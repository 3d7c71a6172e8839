// Package figures describes a run's plots. Every number in them is a result of
// the run's summary, and a group has one colour and symbol in all of them.
package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/internal/humanize"
)

// A figure shows at most this many sets and groups; the summary has them all.
const (
	mostCohorts = 20
	mostGroups  = 24
)

// A Set is a run's figures. Those that the run has no data for are nil, except
// the first four, which then say so.
type Set struct {
	Overview, Par, Difficulty, Hints                           *chart.Figure
	Levels, Agents, Sets, Differences, Effort, Sweep, Measures *chart.Figure
}

// New describes the figures of a summary.
func New(s *summary.Summary) Set {
	return Set{
		Overview: overview(s), Par: parDistribution(s), Difficulty: difficulty(s), Hints: hintUsage(s),
		Levels: drawn(levels(s)), Agents: drawn(agents(s)), Sets: drawn(acrossSets(s)), Differences: drawn(differences(s)),
		Effort: drawn(effort(s)), Sweep: drawn(sweeps(s)), Measures: drawn(measures(s)),
	}
}

// All returns the figures that there are.
func (s Set) All() []*chart.Figure {
	return Present(s.Overview, s.Par, s.Difficulty, s.Hints, s.Levels, s.Agents, s.Sets, s.Differences, s.Effort, s.Sweep, s.Measures)
}

// Present returns the figures that are not nil.
func Present(figures ...*chart.Figure) []*chart.Figure {
	return slices.DeleteFunc(figures, func(f *chart.Figure) bool { return f == nil })
}

func drawn(f *chart.Figure) *chart.Figure {
	if len(f.Panels) == 0 {
		return nil
	}
	return f
}

// fill gives the figure the rows of panels that each cohort has, and completes
// its caption. The first panel of a row carries its headings.
func fill(f *chart.Figure, s *summary.Summary, rows func(*summary.Cohort) [][]chart.Panel) *chart.Figure {
	all, crowded := 0, false
	for _, c := range s.Cohorts {
		for _, row := range rows(c) {
			all++
			if all > mostCohorts {
				continue
			}
			row[0].Title = c.Label() + row[0].Title
			row[0].Subtitle = c.Census() + row[0].Subtitle
			f.Panels, f.Columns = append(f.Panels, row...), cmp.Or(f.Columns, len(row))
			crowded = crowded || len(c.Groups) > mostGroups
		}
	}
	if all > mostCohorts {
		f.Caption += fmt.Sprintf(" Only the first %d of %d rows are drawn; summary.csv has all.", mostCohorts, all)
	}
	explainLogScale(f)
	if crowded {
		f.Caption += fmt.Sprintf(" At most %d agents are drawn; summary.csv has all.", mostGroups)
	}
	return f
}

func explainLogScale(f *chart.Figure) {
	if slices.ContainsFunc(f.Panels, func(p chart.Panel) bool { return p.X.Scale == chart.Asinh || p.Y.Scale == chart.Asinh }) {
		f.Caption += " A log scale is linear near zero."
	}
}

func row(panels ...chart.Panel) [][]chart.Panel { return [][]chart.Panel{panels} }

func shown(groups []*summary.Group) []*summary.Group {
	return groups[:min(len(groups), mostGroups)]
}

func series(g *summary.Group, mark chart.Mark, points ...chart.Point) chart.Series {
	return chart.Series{Name: g.Label(), Style: chart.Style(g.Index), Mark: mark, Points: points}
}

func point(x float64, r summary.Result) chart.Point {
	return chart.Point{X: x, Y: r.Value, Low: r.Low, High: r.High}
}

// outcomes returns the metrics that tell how well a cohort was played. They are
// as many for every cohort of the run, so that panels line up.
func outcomes(s *summary.Summary, c *summary.Cohort) []*summary.Metric {
	if slices.ContainsFunc(s.Cohorts, (*summary.Cohort).Aided) {
		return []*summary.Metric{summary.SolveRate, summary.UnaidedRate, c.Detour()}
	}
	return []*summary.Metric{summary.SolveRate, c.Detour()}
}

// playersToo adds, for a group with a clock, what its play costs. There is
// room for that in a run where somebody took an aid.
func playersToo(metrics []*summary.Metric, c *summary.Cohort, g *summary.Group) []*summary.Metric {
	more := []*summary.Metric{summary.Hints, summary.Seconds, summary.Undos}
	if slices.ContainsFunc(c.Groups, func(g *summary.Group) bool { return c.Mean(g, summary.ShelfRate).Value > 0 }) {
		more[2] = summary.UnderParRate // which only the shelf allows
	}
	if len(metrics) != len(more) || !c.Mean(g, summary.Seconds).Known() {
		return metrics
	}
	return append(metrics, more...)
}

const outcomesNote = "Moves count solved episodes alone, so read them beside the share solved. "

const rangesNote = "Whiskers are 95% intervals."

const unaidedNote = "Unaided means solved with no hint and no extra shelf. "

func outcomesCaption(s *summary.Summary) string {
	caption := outcomesNote
	if slices.ContainsFunc(s.Cohorts, (*summary.Cohort).Aided) {
		caption += unaidedNote
	}
	if slices.ContainsFunc(s.Cohorts, func(c *summary.Cohort) bool { return !c.Proved() }) {
		caption += "Where par is not proved, moves are counted from the best known route. "
	}
	return caption + rangesNote
}

// measured returns a panel of the series with the metric on its Y axis.
func measured(m *summary.Metric, all []chart.Series) chart.Panel {
	p := chart.Panel{Series: all, Y: chart.Axis{Label: m.Label, Cover: []float64{0}}, Empty: "none solved"}
	switch {
	case m == summary.UnderParRate: // too rare for the whole range
		p.Y.Label, p.Y.Scale, p.Empty = "Episodes under par", chart.Percent, "no par is proved"
	case m == summary.Hints, m == summary.Seconds, m == summary.Undos:
		p.Y.Label, p.Empty = m.Label+" per episode", "none"
	case m.Rate:
		p.Y = chart.Axis{Label: m.Label, Scale: chart.Percent, Cover: []float64{0, 1}}
		p.Empty = "no episodes"
	case m == summary.Effort:
		p.Y.Label, p.Y.Scale = "Effort per episode", chart.Asinh
	case spansDecades(all):
		p.Y.Scale = chart.Asinh
	}
	return p
}

// spansDecades reports whether a linear axis would press the small values flat.
func spansDecades(all []chart.Series) bool {
	var sizes []float64
	for _, s := range all {
		for _, pt := range s.Points {
			if size := math.Abs(pt.Y); size > 0 {
				sizes = append(sizes, size)
			}
		}
	}
	slices.Sort(sizes)
	return len(sizes) > 0 && sizes[len(sizes)-1] > 10*max(sizes[(len(sizes)-1)/2], 0.8)
}

// sampleSize words how many episodes each group played, as a subtitle's tail.
func sampleSize(c *summary.Cohort, groups []*summary.Group) string {
	var sizes []int
	for _, g := range groups {
		sizes = append(sizes, c.Mean(g, summary.SolveRate).Episodes)
	}
	return span(sizes, "episode", " per agent")
}

// span returns "; 3 to 20 puzzles" and the tail, or nothing without counts.
func span(counts []int, noun, tail string) string {
	if len(counts) == 0 {
		return ""
	}
	least, most := slices.Min(counts), slices.Max(counts)
	if least == most {
		return "; " + humanize.Count(most, noun) + tail
	}
	return "; " + humanize.Number(float64(least), 0) + " to " + humanize.Count(most, noun) + tail
}
