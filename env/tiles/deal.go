package tiles

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/usererr"
)

type dealer = func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error)

const (
	// hardPar is the least par of tiles-hard.
	hardPar = 72
	// hardNodes is spent on its route, once that is settled.
	hardNodes = 60_000
	// shuffleNodes is spent on the route and bound of a uniform shuffle whose par is not proved.
	shuffleNodes = 1_000_000
	// walkNodes is spent on one walk before its par is given up as out of reach.
	walkNodes = 300_000_000
)

// provesShuffles reports whether the par of a uniform shuffle of this shape is proved. Narrow
// boards have long routes, and so are harder than others of as many cells.
func (b *Board) provesShuffles() bool {
	return b.size() <= 12 || b.size() <= 16 && min(b.rows, b.columns) > 2
}

// mostPar is the highest par that is dealt for the board's shape and goal. Up to 16 cells it is
// exact for the usual goal, and may be a slide less where the gap's own cell is no corner. For
// 5×5 the published bound is 205, which elsewhere is only far beyond what can be proved.
func (b *Board) mostPar() int {
	known := map[[2]int]int{
		{2, 2}: 6, {2, 3}: 21, {2, 4}: 36, {2, 5}: 55, {2, 6}: 80, {2, 7}: 108, {2, 8}: 140,
		{3, 3}: 31, {3, 4}: 53, {3, 5}: 84, {4, 4}: 80,
	}
	most := cmp.Or(known[[2]int{b.size() / b.longSide(), b.longSide()}], 205)
	if b.view().gapHome < b.size()-1 {
		most--
	}
	return most
}

// dealUniform shuffles, or walks if the order asks for a par.
func dealUniform(solved Board) dealer {
	return func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
		if order.Par != (env.Band{}) {
			return dealByWalk(solved, order.Par)(ctx, rng, order)
		}
		search := env.Search{Tables: order.Tables}
		if !solved.provesShuffles() {
			search.Bounded, search.Nodes = true, shuffleNodes
		}
		b := shuffled(solved, rng)
		for b.Solved() {
			b = shuffled(solved, rng)
		}
		found, err := solve(ctx, b, search)
		return b, found, err
	}
}

// dealHard settles for every shuffle whether its par reaches hardPar, so that
// those it keeps are a uniform sample.
func dealHard(ctx context.Context, solved Board, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
	if order.Par != (env.Band{}) {
		return nil, env.Solution{}, usererr.Errorf("the par of tiles-hard is bounded, not proved; for a 5×5 board of a given par, use tiles-medium")
	}
	for {
		b := shuffled(solved, rng)
		sv, err := newSolver(ctx, b, env.Search{Tables: order.Tables})
		if err != nil {
			return nil, env.Solution{}, err
		}
		for sv.lower < hardPar && sv.route == nil && ctx.Err() == nil {
			sv.raiseBound(ctx)
		}
		if sv.route != nil {
			continue // proved easier
		}
		settling := sv.proofNodes
		sv.search.Bounded, sv.search.Nodes, sv.proofNodes = true, hardNodes, 0
		sv.run(ctx)
		sv.proofNodes += settling
		sv.search.Nodes = 0
		for len(sv.route) > 2*sv.lower && ctx.Err() == nil {
			sv.raiseBound(ctx)
			sv.shorten(ctx, min(2*sv.width, sv.maxWidth()))
		}
		return b, sv.solution(), ctx.Err()
	}
}

// dealByWalk draws a par from the order's band, or else from this one.
func dealByWalk(solved Board, usual env.Band) dealer {
	most := solved.mostPar()
	return func(ctx context.Context, rng *rand.Rand, order env.Order) (env.State, env.Solution, error) {
		band := usual
		if order.Par != (env.Band{}) {
			band = env.Band{Low: max(order.Par.Low, 1), High: min(order.Par.High, most)}
		}
		if band.Low > band.High {
			return nil, env.Solution{}, usererr.Errorf("no %s board can be dealt with a par of %s; ask for at most %d", solved.shape(), order.Par, most)
		}
		b := solved
		found, err := b.walkToPar(ctx, order.Tables, band.Draw(rng), rng)
		return &b, found, err
	}
}

// walkToPar walks at random from the goal until the board's par first equals par.
//
// Invariant: back, read backwards, solves the board. Only when it has grown to
// par slides can par have been reached, and then the question is whether a
// shorter route exists. If one does, it replaces back; if not, back is shortest.
func (b *Board) walkToPar(ctx context.Context, tier env.Tables, par int, rng *rand.Rand) (env.Solution, error) {
	v := b.view()
	position, err := v.place(ctx, tier)
	if err != nil {
		return env.Solution{}, err
	}
	back, effort := make([]env.Action, 0, par), int64(0)
	for last := env.NoMove; len(back) < par; {
		last = b.randomSlide(last, rng)
		position.Slide(uint8(v.slide(last)))
		back = append(back, opposite(last))
		if len(back) < par {
			continue
		}
		for bound := position.Estimate(); bound < len(back); bound += 2 {
			result := position.Search(ctx, bound, walkNodes-effort, 1)
			effort += result.Nodes + 1
			if err := ctx.Err(); err != nil {
				return env.Solution{}, err
			}
			if result.Stopped {
				return env.Solution{}, usererr.Errorf("no %s board of par %d was found and proved within %d nodes; ask for a lower par",
					b.shape(), par, walkNodes)
			}
			if result.Found {
				back = append(back[:0], v.route(asActions(result.Route))...)
				slices.Reverse(back)
			}
		}
	}
	slices.Reverse(back)
	return env.Solution{Status: env.Optimal, Route: back, LowerBound: par, Effort: effort}, nil
}
