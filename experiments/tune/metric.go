package tune

import (
	"math"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/internal/usererr"
)

// A metric is what a curve is drawn in: the mean of a value over episodes.
type metric struct {
	name, about string
	// of returns an episode's value, and whether it counts. It is nil for par,
	// which needs no episodes.
	of func(r agents.Result, par int) (value float64, counts bool)
	// rate tells that values are 0 or 1. Rates alone fall as levels get harder.
	rate                 bool
	needsPar, needsClock bool
	tolerance            tolerance
}

var metrics = []*metric{
	{
		name: "unaided_rate", about: "share solved unaided", rate: true, tolerance: tolerance{absolute: 0.05},
		of: func(r agents.Result, _ int) (float64, bool) { return indicator(r.Unaided()), true },
	},
	{
		name: "win_rate", about: "share solved", rate: true, tolerance: tolerance{absolute: 0.05},
		of: func(r agents.Result, _ int) (float64, bool) { return indicator(r.Outcome == agents.Solved), true },
	},
	{
		name: "hints", about: "mean hints an episode", tolerance: tolerance{0.05, 0.1},
		of: func(r agents.Result, _ int) (float64, bool) { return float64(r.Hints), true },
	},
	{
		name: "excess", about: "mean moves over par when solved", needsPar: true, tolerance: tolerance{0.15, 0.1},
		of: func(r agents.Result, par int) (float64, bool) {
			return float64(r.Moves - par), r.Outcome == agents.Solved
		},
	},
	{
		name: "seconds", about: "mean seconds an episode", needsClock: true, tolerance: tolerance{0.1, 0.06},
		of: func(r agents.Result, _ int) (float64, bool) { return r.Seconds, true },
	},
	{name: "par", about: "fewest moves", needsPar: true, tolerance: tolerance{absolute: 0.5}},
}

func findMetric(name string) (*metric, error) {
	var known []string
	for _, m := range metrics {
		if m.name == name {
			return m, nil
		}
		known = append(known, m.name)
	}
	return nil, usererr.Unknown("metric", name, known)
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// hardness returns a number that rises with difficulty.
func (m *metric) hardness(value float64) float64 {
	if m.rate {
		return -value
	}
	return value
}

// maxValue bounds every target and observed value that is not a rate.
const maxValue = 1e6

// clamp returns the nearest value that the metric can take. Only excess can be
// negative, with the game's aid.
func (m *metric) clamp(value float64) float64 {
	switch {
	case m.rate:
		return min(max(value, 0), 1)
	case m.name == "excess":
		return min(max(value, -maxValue), maxValue)
	}
	return min(max(value, 0), maxValue)
}

// check returns an error if the metric cannot take the value.
func (m *metric) check(value float64) error {
	if m.clamp(value) == value {
		return nil
	}
	if m.rate {
		return usererr.Errorf("%s cannot be %v; give a share from 0 to 1", m.name, value)
	}
	return usererr.Errorf("%s cannot be %v; give a number from %.0f to %.0f", m.name, value, m.clamp(-maxValue), maxValue)
}

// A tolerance is how far a value may be from its target: an absolute amount near
// zero, which gives way to a share of the value further out.
type tolerance struct{ absolute, relative float64 }

func (t tolerance) at(value float64) float64 { return math.Hypot(t.absolute, t.relative*value) }

// place maps a value to the scale on which the tolerance is one unit everywhere,
// so that misses at both ends of a curve weigh alike. It integrates 1/at.
func (t tolerance) place(value float64) float64 {
	if t.relative == 0 {
		return value / t.absolute
	}
	return math.Asinh(value*t.relative/t.absolute) / t.relative
}

// value is the inverse of place.
func (t tolerance) value(place float64) float64 {
	if t.relative == 0 {
		return place * t.absolute
	}
	return math.Sinh(place*t.relative) * t.absolute / t.relative
}
