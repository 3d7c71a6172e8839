package tiles

import (
	"context"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/beam"
)

// maxWidth is the width beyond which shortRoute does no better.
const maxWidth = beam.MaxWidth

// shortRoute returns a route for a solvable board, or nil if ctx is cancelled.
// The same width gives the same route; a greater one costs in proportion, and
// tends to give a shorter.
func (b *Board) shortRoute(ctx context.Context, width int) (route []env.Action, nodes int64) {
	route, nodes = beam.Route(ctx, b.Side(), b.cells, width)
	if route == nil && ctx.Err() == nil {
		route = methodRoute(b) // a beam can lose its way, and the method cannot
	}
	return route, nodes
}
