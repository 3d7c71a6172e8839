// Package beam finds short routes for sliding tiles, without proof. A board
// and a width give the same route on every processor and any number of threads, unless
// there is a deadline to meet. The cost is about linear in the width.
//
// Square boards from 3×3 to 8×8 are searched whole, guided by learned weights on
// pairs of tiles. Any other has its top row or left column, or both, placed first,
// which leaves a smaller board. So has one from 6×6 up if the beam is narrow, or if it
// loses its way on the whole board.
package beam

import (
	"context"
	"sync"
	"time"

	"github.com/parlab/parlab/env"
)

// A width outside minWidth and [MaxWidth] is taken as the nearer one. No search holds over 500 MB.
const (
	minWidth    = 16
	widestLayer = 1 << 18
)

const everyTile = ^uint64(0)

var searches = sync.Pool{New: func() any { return new(search) }}

// A large tells how a side above 5 is searched whole. A node there costs as much as several
// of a ring's, so it counts as that many and its beam is that many times narrower.
// Under the least width, a ring gives the shorter route. Both were measured on random boards.
// At the most width, the trail of a long route stays under maxKept.
type large struct{ cost, leastWidth, mostWidth int }

var larges = map[grid]large{{6, 6}: {3, 128, 3 * widestLayer}, {7, 7}: {4, 512, 4 * 160_000}, {8, 8}: {5, 1000, 5 * 100_000}}

// MaxWidth returns the width beyond which Route does no better on boards of that shape.
func MaxWidth(rows, columns int) int {
	side := min(rows, columns)
	return max(larges[grid{side, side}].mostWidth, widestLayer)
}

// wholeCost returns how many nodes one counts as if the grid is searched whole at that width, or else 0.
func (g grid) wholeCost(width int) int {
	if g.isSmallSquare() {
		return 1
	}
	if l := larges[g]; width >= l.leastWidth {
		return l.cost
	}
	return 0
}

// Prepare unpacks the weights for boards of that shape and a beam of that width,
// which Route would otherwise do on first use, in up to half a second.
func Prepare(rows, columns, width int) {
	for side := min(rows, columns); side >= 3; side-- {
		if g := (grid{side, side}); g.wholeCost(width) > 0 {
			shipped(g)
			return
		}
	}
}

// An Effort is what a search may spend.
type Effort struct {
	Width, Threads int
	// Deadline, if set, narrows the beam as far as it must to end a route of about Slides in time.
	Deadline time.Time
	Slides   int
}

// Route returns slides that solve a solvable board, and its work in
// nodes. The route is nil if ctx is cancelled, or if beam after beam
// loses its way.
func Route(ctx context.Context, rows, columns int, cells Cells, effort Effort) (route []env.Action, nodes int64) {
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.nodes, s.threads, s.pace = 0, effort.Threads, pace{deadline: effort.Deadline, slidesLeft: effort.Slides}
	width := min(max(effort.Width, minWidth), MaxWidth(rows, columns))
	route = []env.Action{}
	g := grid{rows, columns}
	for ; !g.isSmallSquare(); g = g.smaller() {
		if cost := g.wholeCost(width); cost > 0 {
			before := s.nodes
			slides, arrived := s.run(ctx, stage{g, everyTile, shipped(g).rate}, &cells, width/cost)
			s.nodes = before + (s.nodes-before)*int64(cost)
			if arrived {
				return append(route, slides...), s.nodes
			}
		}
		r := rings(g) // its routes are twice as long, so its trail allows half the width
		route = s.extend(ctx, route, stage{g, r.tiles, r.rate}, &cells, min(width, widestLayer/2))
		if route == nil || g.smaller().cells() == 1 {
			return route, s.nodes
		}
		cells = g.inner(&cells)
	}
	route = s.extend(ctx, route, stage{g, everyTile, shipped(g).rate}, &cells, min(width, widestLayer))
	return route, s.nodes
}

// extend appends the stage's slides to route, or returns nil. A narrow beam that
// fails is followed by wider ones.
func (s *search) extend(ctx context.Context, route []env.Action, st stage, cells *Cells, width int) []env.Action {
	const widestRetry = 1 << 12
	for ; ; width *= 2 {
		slides, ok := s.run(ctx, st, cells, width)
		if ok {
			return append(route, slides...)
		}
		if width >= widestRetry || ctx.Err() != nil {
			return nil
		}
	}
}
