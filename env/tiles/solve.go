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

func (v *view) shape() ida.Shape {
	return ida.Shape{Rows: v.board.Rows(), Columns: v.board.Columns(), GapHome: v.gapHome}
}

// place readies the view's board for proofs, whose slides are the view's.
func (v *view) place(ctx context.Context, tier env.Tables) (ida.Position, error) {
	tables, err := ida.Open(ctx, v.shape(), tier == env.LargeTables)
	if err != nil {
		return ida.Position{}, err
	}
	return tables.Place(v.board.tiles()), nil
}

func prepare(ctx context.Context, s env.State, tier env.Tables) error {
	v := s.(*Board).view()
	_, err := ida.Open(ctx, v.shape(), tier == env.LargeTables)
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
	sv, err := newSolver(ctx, b, search)
	if err != nil {
		return env.Solution{}, err
	}
	sv.run(ctx)
	return sv.solution(), ctx.Err()
}

// A solver closes in on par from both sides. IDA* raises a lower bound, and
// ever wider beams shorten a route. Where they meet, par is proved, and IDA*
// is spared its last and costliest round.
type solver struct {
	board    *Board
	view     view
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

func newSolver(ctx context.Context, b *Board, search env.Search) (*solver, error) {
	v := b.view()
	position, err := v.place(ctx, search.Tables)
	if err != nil {
		return nil, err
	}
	sv := &solver{board: b, view: v, search: search, start: time.Now(), position: position}
	sv.lower = sv.position.Estimate()
	return sv, nil
}

func (sv *solver) run(ctx context.Context) {
	for !sv.proved() && sv.spent() < 1 && ctx.Err() == nil {
		sv.step(ctx)
	}
	if sv.route == nil { // however small the budget, there is a route
		sv.shorten(ctx, firstWidth)
	}
}

// step runs one round of the proof, or one beam.
func (sv *solver) step(ctx context.Context) {
	width := sv.nextWidth()
	if width > 0 { // the clock stops while weights are unpacked
		paused := time.Now()
		beam.Prepare(sv.board.Rows(), sv.board.Columns(), width)
		sv.start = sv.start.Add(time.Since(paused))
	}
	if firstBeam := width > 0 && sv.route == nil; sv.search.Time > 0 && !firstBeam {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, sv.start.Add(sv.search.Time))
		defer cancel()
	}
	if width == 0 {
		sv.raiseBound(ctx)
	} else {
		sv.shorten(ctx, width)
	}
}

func (sv *solver) proved() bool { return sv.route != nil && len(sv.route) == sv.lower }

// spent returns the share of the budget that is gone.
func (sv *solver) spent() (share float64) {
	if sv.search.Nodes > 0 {
		share = float64(sv.proofNodes+sv.beamNodes) / float64(sv.search.Nodes)
	}
	if sv.search.Time > 0 {
		share = max(share, float64(time.Since(sv.start))/float64(sv.search.Time))
	}
	return share
}

// roundGrowth is about how much more each round of IDA* costs than the last.
const roundGrowth = 6

// nextWidth returns the width of the beam to run next, or 0 if IDA* should go on.
func (sv *solver) nextWidth() int {
	headStart := int64(proofHeadStart)
	if sv.search.Bounded {
		headStart = boundedHeadStart
	}
	nextRound := sv.round * roundGrowth
	switch {
	case sv.proofNodes+nextRound < headStart && sv.spent() < 0.02:
		return 0
	case sv.route == nil:
		return firstWidth
	}
	// While a proof is in reach, beams get a small part of what its next round will cost.
	inReach := sv.proofInReach()
	if inReach && sv.beamNodes*widthGrowth > nextRound/4 {
		return 0
	}
	// The last beam should be the widest that fits, so skip a step that would crowd it out.
	margin := 0.85
	if sv.search.Nodes == 0 { // under a time limit alone, a beam narrows by itself
		margin = 1.2
	}
	affordable := float64(sv.width) * margin * (1 - sv.spent()) / max(sv.beamShare, 1e-12)
	width := sv.width * widthGrowth
	if !inReach && affordable < float64(width*widthGrowth) {
		width = int(affordable)
	}
	width = min(width, sv.maxWidth())
	if width <= sv.width || float64(width) > affordable {
		return 0
	}
	return width
}

func (sv *solver) maxWidth() int { return beam.MaxWidth(sv.board.Rows(), sv.board.Columns()) }

// proofInReach guesses whether IDA* can end within the budget, if par is about
// a tenth under the route's length.
func (sv *solver) proofInReach() bool {
	spent := sv.spent()
	if spent == 0 {
		return true
	}
	slack := 0.1 / math.Log2(float64(sv.width)/firstWidth+2) // wider beams come closer
	rounds := (float64(len(sv.route))*(1-slack) - float64(sv.lower)) / 2
	nodesLeft := float64(sv.proofNodes+sv.beamNodes) * (1 - spent) / spent
	if !sv.search.Bounded {
		nodesLeft *= 100 // a proof was asked for, so doubt counts in its favour
	}
	return float64(sv.round)*math.Pow(roundGrowth, rounds) < nodesLeft
}

// raiseBound runs one round of IDA*, which finds a shortest route or lifts the lower bound.
func (sv *solver) raiseBound(ctx context.Context) {
	maxNodes, threads := int64(ida.NoLimit), 1
	if sv.search.Nodes > 0 {
		maxNodes = sv.search.Nodes - sv.proofNodes - sv.beamNodes
	}
	if sv.round*roundGrowth >= parallelNodes {
		threads = sv.search.Threads
	}
	result := sv.position.Search(ctx, sv.lower, maxNodes, threads)
	sv.proofNodes += result.Nodes
	switch {
	case result.Found:
		sv.route = sv.view.route(asActions(result.Route))
	case !result.Stopped:
		sv.lower += 2
		sv.round = result.Nodes
	}
}

func (sv *solver) shorten(ctx context.Context, width int) {
	before := sv.spent()
	effort := beam.Effort{Width: width, Threads: sv.search.Threads}
	if sv.search.Time > 0 && sv.route != nil {
		spare := sv.search.Time / 16 // for a late beam, and else for the lower bound
		effort.Deadline, effort.Slides = sv.start.Add(sv.search.Time-spare), len(sv.route)
	}
	route, nodes := sv.board.shortRoute(ctx, effort)
	sv.beamNodes += nodes
	sv.width, sv.beamShare = width, sv.spent()-before
	if route != nil && (sv.route == nil || len(route) < len(sv.route)) {
		sv.route = route
	}
}

func (sv *solver) solution() env.Solution {
	found := env.Solution{Status: env.Bounded, Route: sv.route, LowerBound: sv.lower, Effort: sv.proofNodes + sv.beamNodes}
	if sv.proved() {
		found.Status = env.Optimal
	}
	const worthLargeTables = 20_000 // below this many nodes, opening them costs more
	found.LargeHelps = !sv.search.Bounded && sv.search.Tables != env.LargeTables &&
		ida.HasLarge(sv.view.shape()) && sv.proofNodes > worthLargeTables
	return found
}

func asActions(slides []uint8) []env.Action {
	route := make([]env.Action, len(slides))
	for i, slide := range slides {
		route[i] = env.Action(slide)
	}
	return route
}
