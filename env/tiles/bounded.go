package tiles

import (
	"context"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/beam"
)

// shortRoute returns a route for a solvable board, or nil if ctx is cancelled.
// The same width gives the same route; a greater one costs in proportion, and
// tends to give a shorter.
func (b *Board) shortRoute(ctx context.Context, effort beam.Effort) (route []env.Action, nodes int64) {
	v := b.view()
	cornered, rest := v.cornered()
	route, nodes = beam.Route(ctx, b.Rows(), b.Columns(), cornered.cells, effort)
	switch {
	case route != nil:
		return v.route(joined(route, rest)), nodes
	case ctx.Err() == nil:
		return methodRoute(b), nodes // a beam can lose its way, and the method cannot
	}
	return nil, nodes
}

// joined returns one route after the other, less the slides at the joint that undo each other.
func joined(first, second []env.Action) []env.Action {
	for len(first) > 0 && len(second) > 0 && first[len(first)-1] == opposite(second[0]) {
		first, second = first[:len(first)-1], second[1:]
	}
	return append(first, second...)
}
