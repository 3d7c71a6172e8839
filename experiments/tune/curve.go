package tune

import (
	"math"
	"slices"

	"github.com/parlab/parlab/internal/usererr"
)

// A curve gives the targets of levels 1 to n.
type curve func(n int) []float64

// joined is the curve through points (level, target), level beyond them.
func joined(points []point) curve {
	return func(n int) []float64 {
		targets := make([]float64, n)
		for i := range targets {
			targets[i] = interpolate(points, float64(i+1))
		}
		return targets
	}
}

func checkPoint(level, target float64, m *metric) error {
	if level != math.Trunc(level) || level < 1 || level > maxRows {
		return usererr.Errorf("there is no level %v; levels are whole numbers from 1 to %d", level, maxRows)
	}
	return m.check(target)
}

// repeated is the curve that goes through the first period levels of c again and again.
func repeated(c curve, period int) curve {
	return func(n int) []float64 { return slices.Repeat(c(period), n/period+1)[:n] }
}

// A shape is a named curve from one target to another.
type shape struct {
	name     string
	from, to float64
	// A sawtooth eases off at each multiple of every, by about ease of its whole rise.
	every int
	ease  float64
}

var shapeNames = []string{"ramp", "s-curve", "sawtooth"}

func (s shape) curve(n int) []float64 {
	heights := make([]float64, n)
	for i := range heights {
		heights[i] = s.height(i+1, float64(i)/float64(max(n-1, 1)))
	}
	top := slices.Max(heights)
	for i, height := range heights {
		if top > 0 {
			height /= top
		}
		heights[i] = s.from + height*(s.to-s.from)
	}
	return heights
}

// height is zero at level 1; along runs from 0 there to 1 at the last level.
func (s shape) height(level int, along float64) float64 {
	switch s.name {
	case "s-curve":
		return along * along * (3 - 2*along)
	case "sawtooth":
		tooth := float64(level%s.every) / float64(s.every-1)
		if level < s.every { // the first tooth starts at level 1, not 0
			tooth = float64(level-1) / float64(max(s.every-2, 1))
		}
		return (1-s.ease)*along + s.ease*tooth
	}
	return along
}
