// Package beam finds short routes for sliding tiles, without proof. A board
// and a width always give the same route, on every processor, at a cost that is
// about linear in the width.
//
// Boards up to 5×5 are searched whole, guided by learned weights on pairs of
// tiles. A larger one has its top row and left column placed first, which
// leaves a board one smaller.
package beam

import (
	"context"
	"sync"

	"github.com/parlab/parlab/env"
)

// The widths that a search can have; others are taken as the nearer of these.
// The widest holds about 200 MB.
const (
	MinWidth = 16
	MaxWidth = 1 << 18
)

var searches = sync.Pool{New: func() any { return new(search) }}

// Route returns slides that solve a solvable board, and the number of boards
// that it rated. It fails if ctx is cancelled, or if a beam loses its way.
func Route(ctx context.Context, side int, cells Cells, width int) (route []env.Action, nodes int64, ok bool) {
	s := searches.Get().(*search)
	defer searches.Put(s)
	s.nodes, width = 0, min(width, MaxWidth)
	g := grid(side)
	route = []env.Action{}
	for ; g > MaxPairSide; g-- {
		r := rings[g]()
		slides, ok := s.run(ctx, stage{g, r.tiles, r.rate}, &cells, max(width, MinWidth))
		if !ok {
			return nil, s.nodes, false
		}
		route, cells = append(route, slides...), g.inner(&cells)
	}
	slides, ok := s.run(ctx, stage{g, ^uint64(0), shipped[g]().rate}, &cells, max(width, MinWidth))
	return append(route, slides...), s.nodes, ok
}

var shipped = perSide(func(g grid) *Table {
	p := PairsOf(int(g))
	return p.Compile(make([]int16, p.size))
})
