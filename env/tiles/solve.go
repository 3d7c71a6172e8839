package tiles

import (
	"context"
	"math"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/beam"
	"github.com/parlab/parlab/env/tiles/internal/ida"
)

// Budgets in nodes. A node of the beam and a node of the proof cost about the same.
const (
	// quickNodes is the budget of a bounded search that was given none.
	quickNodes = 120_000
	// A proof has this head start on the beam, so that easy boards need none; a
	// bounded search gives it less.
	proofHeadStart   = 20_000
	boundedHeadStart = 4_000
	// parallelNodes is the least work that is worth more threads.
	parallelNodes = 100_000
)

// The beam's first width, and its growth from one run to the next.
const (
	firstWidth  = 24
	widthGrowth = 6
)

func openTables(ctx context.Context, b *Board, tier env.Tables) (*ida.Tables, error) {
	return ida.Open(ctx, b.Side(), tier == env.LargeTables)
}

func prepare(ctx context.Context, s env.State, tier env.Tables) error {
	_, err := openTables(ctx, s.(*Board), tier)
	return err
}

func solve(ctx context.Context, s env.State, search env.Search) (env.Solution, error) {
	b := s.(*Board)
	if !b.solvable() {
		return env.Solution{Status: env.Unsolvable}, nil
	}
	if search.Bounded && search.Nodes == 0 && search.Time == 0 {
		search.Nodes = quickNodes
	}
	sq, err := newSqueeze(ctx, b, search)
	if err != nil {
		return env.Solution{}, err
	}
	sq.run(ctx)
	return sq.solution(), ctx.Err()
}

// A squeeze closes in on par from both sides. IDA* raises a lower bound, and
// ever wider beams shorten a route. Where they meet, par is proved, and IDA*
// is spared its last and costliest round.
type squeeze struct {
	board    *Board
	position ida.Position
	search   env.Search
	start    time.Time

	lower int
	route []env.Action // nil until there is one
	// round is what the last whole round of IDA* cost, and proofNodes all of them.
	round, proofNodes int64
	// width is the last beam's, and beamShare the part of the budget that it took.
	width     int
	beamShare float64
	beamNodes int64
}

func newSqueeze(ctx context.Context, b *Board, search env.Search) (*squeeze, error) {
	tables, err := openTables(ctx, b, search.Tables)
	if err != nil {
		return nil, err
	}
	if search.Bounded {
		beam.Prepare(b.Side()) // before the clock starts
	}
	sq := &squeeze{board: b, search: search, start: time.Now(), position: tables.Place(b.tiles())}
	sq.lower = sq.position.Estimate()
	return sq, nil
}

func (sq *squeeze) run(ctx context.Context) {
	inTime := ctx
	if sq.search.Time > 0 {
		var cancel context.CancelFunc
		inTime, cancel = context.WithDeadline(ctx, sq.start.Add(sq.search.Time))
		defer cancel()
	}
	for !sq.proved() && sq.spent() < 1 && ctx.Err() == nil {
		switch width := sq.nextWidth(); {
		case width == 0:
			sq.raise(inTime)
		case sq.route == nil:
			sq.shorten(ctx, width)
		default:
			sq.shorten(inTime, width)
		}
	}
	if sq.route == nil { // however small the budget, there is a route
		sq.shorten(ctx, firstWidth)
	}
}

func (sq *squeeze) proved() bool { return sq.route != nil && len(sq.route) == sq.lower }

// spent returns the share of the budget that is gone.
func (sq *squeeze) spent() (share float64) {
	if sq.search.Nodes > 0 {
		share = float64(sq.proofNodes+sq.beamNodes) / float64(sq.search.Nodes)
	}
	if sq.search.Time > 0 {
		share = max(share, float64(time.Since(sq.start))/float64(sq.search.Time))
	}
	return share
}

// roundGrowth is about how much more each round of IDA* costs than the last.
const roundGrowth = 6

// nextWidth returns the width of the beam to run next, or 0 if IDA* should go on.
func (sq *squeeze) nextWidth() int {
	headStart := int64(proofHeadStart)
	if sq.search.Bounded {
		headStart = boundedHeadStart
	}
	nextRound := sq.round * roundGrowth
	switch {
	case sq.proofNodes+nextRound < headStart && sq.spent() < 0.02:
		return 0
	case sq.route == nil:
		return firstWidth
	}
	// While a proof is in reach, beams get a small part of what its next round will cost.
	inReach := sq.proofInReach()
	if inReach && sq.beamNodes*widthGrowth > nextRound/4 {
		return 0
	}
	// The last beam should be the widest that fits, so skip a step that would crowd it out.
	affordable := float64(sq.width) * 0.85 * (1 - sq.spent()) / max(sq.beamShare, 1e-12)
	width := sq.width * widthGrowth
	if !inReach && affordable < float64(width*widthGrowth) {
		width = int(affordable)
	}
	width = min(width, maxWidth)
	if width <= sq.width || float64(width) > affordable {
		return 0
	}
	return width
}

// proofInReach guesses whether IDA* can end within the budget, if par is about
// a tenth under the route's length.
func (sq *squeeze) proofInReach() bool {
	spent := sq.spent()
	if spent == 0 {
		return true
	}
	slack := 0.1 / math.Log2(float64(sq.width)/firstWidth+2) // wider beams come closer
	rounds := (float64(len(sq.route))*(1-slack) - float64(sq.lower)) / 2
	nodesLeft := float64(sq.proofNodes+sq.beamNodes) * (1 - spent) / spent
	if !sq.search.Bounded {
		nodesLeft *= 100 // a proof was asked for, so doubt counts in its favour
	}
	return float64(sq.round)*math.Pow(roundGrowth, rounds) < nodesLeft
}

// raise runs one round of IDA*, which finds a shortest route or lifts the lower bound.
func (sq *squeeze) raise(ctx context.Context) {
	maxNodes, threads := int64(ida.NoLimit), 1
	if sq.search.Nodes > 0 {
		maxNodes = sq.search.Nodes - sq.proofNodes - sq.beamNodes
	}
	if sq.round*roundGrowth >= parallelNodes {
		threads = sq.search.Threads
	}
	result := sq.position.Search(ctx, sq.lower, maxNodes, threads)
	sq.proofNodes += result.Nodes
	switch {
	case result.Found:
		sq.route = asActions(result.Route)
	case !result.Stopped:
		sq.lower += 2
		sq.round = result.Nodes
	}
}

func (sq *squeeze) shorten(ctx context.Context, width int) {
	before := sq.spent()
	route, nodes := sq.board.shortRoute(ctx, width)
	sq.beamNodes += nodes
	sq.width, sq.beamShare = width, sq.spent()-before
	if route != nil && (sq.route == nil || len(route) < len(sq.route)) {
		sq.route = route
	}
}

func (sq *squeeze) solution() env.Solution {
	found := env.Solution{Status: env.Bounded, Route: sq.route, LowerBound: sq.lower, Effort: sq.proofNodes + sq.beamNodes}
	if sq.proved() {
		found.Status = env.Optimal
	}
	const worthLargeTables = 20_000 // below this many nodes, opening them costs more
	found.LargeHelps = !sq.search.Bounded && sq.search.Tables != env.LargeTables &&
		ida.HasLarge(sq.board.Side()) && sq.proofNodes > worthLargeTables
	return found
}

func asActions(slides []uint8) []env.Action {
	route := make([]env.Action, len(slides))
	for i, slide := range slides {
		route[i] = env.Action(slide)
	}
	return route
}
