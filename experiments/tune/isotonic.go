package tune

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A point is a weighted observation of y at x.
type point struct{ x, y, weight float64 }

// A risingMap is a function that never falls: straight lines between its knots,
// and a line of the given slope beyond them.
type risingMap struct {
	knots []point
	slope float64
}

// fitRising fits points by centred isotonic regression: neighbours that fail to
// rise are pooled into their centre of mass until none is left. Joining the
// centres, rather than keeping the usual steps, lets the map tell any two x
// apart. Beyond the data it goes on at their least-squares slope.
func fitRising(points []point) risingMap {
	points = slices.Clone(points)
	// Where x ties, y falls, so ties are always pooled.
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Or(cmp.Compare(a.x, b.x), cmp.Compare(b.y, a.y)) })
	var knots []point
	for _, p := range points {
		for len(knots) > 0 {
			last := knots[len(knots)-1]
			if last.x < p.x && last.y < p.y {
				break
			}
			share := p.weight / (last.weight + p.weight)
			p = point{last.x + share*(p.x-last.x), last.y + share*(p.y-last.y), last.weight + p.weight}
			knots = knots[:len(knots)-1]
		}
		knots = append(knots, p)
	}
	if len(knots) == 1 {
		return risingMap{knots: knots}
	}
	var x, y, weights []float64
	for _, k := range knots {
		x, y, weights = append(x, k.x), append(y, k.y), append(weights, k.weight)
	}
	_, slope := stat.LinearRegression(x, y, weights, false)
	return risingMap{knots, slope}
}

func (m risingMap) at(x float64) float64 {
	inside := min(max(x, m.knots[0].x), m.knots[len(m.knots)-1].x)
	return interpolate(m.knots, inside) + m.slope*(x-inside)
}

// interpolate joins points, sorted by x, with straight lines, and is level beyond them.
func interpolate(points []point, x float64) float64 {
	i, found := slices.BinarySearchFunc(points, x, func(p point, x float64) int { return cmp.Compare(p.x, x) })
	if found || i == 0 || i == len(points) {
		return points[min(i, len(points)-1)].y
	}
	a, b := points[i-1], points[i]
	return a.y + (b.y-a.y)*(x-a.x)/(b.x-a.x)
}
