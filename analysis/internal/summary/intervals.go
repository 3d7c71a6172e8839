package summary

import (
	"math"

	"github.com/parlab/parlab/internal/stats"
)

// The methods of an interval.
const (
	bootstrap = "bootstrap"
	wilson    = "wilson"
	student   = "t"
	fisher    = "fisher"
)

// estimate returns r with the mean, and the interval that suits its episodes.
func (s *stratum) estimate(r Result, a average, m *Metric, boot stats.Bootstrap) Result {
	alone := len(a.members) == 1
	independent := alone && (s.fixed || s.puzzles == 1)
	switch {
	case m.Rate && (independent || alone && a.episodes == a.puzzles):
		r.Estimate, r.Interval = stats.Wilson(a.above, a.below), wilson
	case m.Rate && (a.above == 0 || a.above == a.below): // every resample would agree
		r.Estimate, r.Interval = stats.Wilson(a.ratio()*float64(a.puzzles), float64(a.puzzles)), wilson
	case !m.Percent && independent:
		r.Estimate, r.Interval = stats.Student(a.above, a.squares, a.below), student
		if !m.signed {
			r.Low = max(r.Low, 0)
		}
	case a.puzzles < 2:
		r.Estimate = stats.Bare(a.ratio())
	default:
		r = r.resampled(r.Key, boot.Mean(a.members...), boot.Stretch(a.puzzles, a.members...))
		if m.Rate { // a few puzzles may agree by luck, and the episodes' own chance remains
			r.Estimate = r.Widen(stats.Wilson(a.above, a.below))
		}
		if m.Percent {
			r.Estimate = r.Within(0, 1)
		}
	}
	return r
}

// resampled returns the result for key that has r's counts. One puzzle gives no interval.
func (r Result) resampled(key Key, replicates stats.Replicates, stretch float64) Result {
	plain := replicates.Estimate()
	r.Key, r.Estimate, r.Interval = key, plain.Stretched(stretch), bootstrap
	switch {
	case r.Puzzles < 2:
		r.Estimate = stats.Bare(r.Value)
	case plain.Low >= 0 && key.Statistic != Difference:
		r.Estimate = r.Within(0, math.Inf(1))
	}
	return r
}

// rises holds each mean at the latest level, to compare the next with.
type rises map[Key]Result

func (before rises) follow(c *Cohort, r Result) {
	series := Key{Agent: r.Agent, Metric: r.Metric}
	last, ok := before[series]
	before[series] = r
	if !ok || !last.Known() || !r.Known() {
		return
	}
	r.Statistic, r.Estimate = Rise, r.Less(last.Estimate)
	r.Puzzles, r.LeftOut = r.Puzzles+last.Puzzles, r.LeftOut+last.LeftOut
	r.Episodes, r.Unsolved = r.Episodes+last.Episodes, r.Unsolved+last.Unsolved
	c.add(r)
}
