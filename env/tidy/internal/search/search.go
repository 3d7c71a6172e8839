// Package search finds shortest routes through Tidy rooms, fresh or mid-game,
// and proves the unsolvable ones so.
//
// A room is some shelves, each a stack of items, and each kind has as many items
// as a shelf holds. A group is a run of one kind. A move takes a shelf's top
// group, or as much of it as fits, to an empty shelf or onto its own kind. The
// goal is each kind on a shelf of its own, and par is the fewest moves. In the
// drawings a shelf is a row, with its bottom at the left and dots for free places:
//
//	1 ABB.         A...         AAAA         AAAA
//	2 BAAA   1>3   BAAA   2>1   B...   2>3   ....
//	3 B...         BBB.         BBB.         BBBB
//
// A shelf that holds one kind alone is a home of that kind; one with more is
// mixed. A move joins a whole group to its kind, opens a home on an empty shelf,
// or splits a group that does not fit. (It may also take a whole home to an
// empty shelf, which is useless.) Only a join lowers the number of groups, by
// one. So every route has groups − kinds joins, here 5 − 2, and routes differ
// only in their extras: the opens and splits.
//
// There are two searches over one packed form. [searcher.descend] deepens on the
// extras, so its first route is a shortest one. [searcher.anyRoute] ignores
// length, and settles quickly whether there is a route at all. Nothing is pruned
// without an argument that some shortest route survives.
//
// No search depends on an earlier one: the same room and node budget give the
// same route and effort.
//
// # The odds of a false proof
//
// The table knows a node only by its 64-bit hash. If two nodes of one search
// share a hash, one may be pruned on the other's bound, which could give too high
// a par or a false "unsolvable", though never an illegal route. The table
// compares all 64 bits, so for n nodes the chance is under n²/2⁶⁵, assuming that
// the hashes behave as independent and uniform. They are fixed and not
// cryptographic, so that does not cover a room that was built to collide.
//
//	                  mean n   mean n²   chance for a room
//	7 kinds, daily    14       1.1e3     3e-17
//	12 kinds          390      1.9e6     5e-14
//	a full table      6.3e6    4.0e13    1.1e-6
//
// The means are over the 10,000 deals of package tidy's BenchmarkSolve. The last
// row is the worst case for any budget: a node that comes again adds no risk,
// and a full table ends the search.
package search

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/parlab/parlab/env"
)

// Width is the most shelves in a room. A move is from·Width + to.
const Width = 32

// A Room is what is solved. Each shelf holds one kind, from 1 to Kinds, in each
// byte, with the bottom item in the lowest. Kinds is under Width.
type Room struct {
	Shelves         []uint64
	Kinds, Capacity int
}

// The nodes that the early stages of Solve may each take.
const (
	quickProofNodes = 400
	stageNodes      = 50_000
)

// A searcher holds the memory of one search at a time.
type searcher struct {
	rows, capacity int
	kinds          set
	bottoms        [Width]set   // for each kind, the shelves that stood on it at the root
	homes          [Width]uint8 // of the kinds that are kept on the current path
	root           node
	joins          int // in every route
	lower          int // no route has fewer extras
	best           []env.Action
	table          table

	ctx               context.Context
	deadline          time.Time
	nodes, budget     int64
	checkAt, stageEnd int64 // the counts of nodes at which to check the limits, and to end the stage
	unwinding         bool  // this descent must unwind: it found a route, or ran out
	exhausted         bool  // the whole search must end

	route [maxRoute]env.Action // the current path
}

// maxRoute is above any route's length: a room has at most 210 borders, and
// removing one takes at most 14 moves.
const maxRoute = 4096

var searchers = sync.Pool{New: func() any { return new(searcher) }}

// Solve searches the room within the limits. Goroutines may call it at once.
func Solve(ctx context.Context, room Room, limits env.Search) (env.Solution, error) {
	if err := ctx.Err(); err != nil {
		return env.Solution{}, err
	}
	s := searchers.Get().(*searcher)
	s.begin(ctx, room, limits)
	s.run(limits)
	solution := s.solution()
	var err error
	if s.exhausted {
		err = ctx.Err()
	}
	s.ctx, s.best, s.table.slots = nil, nil, nil // the pool must not keep these alive
	searchers.Put(s)
	return solution, err
}

func (s *searcher) begin(ctx context.Context, room Room, limits env.Search) {
	s.rows, s.capacity, s.kinds = max(len(room.Shelves), room.Kinds+1), room.Capacity, (1<<room.Kinds-1)<<1
	s.joins = s.load(&s.root, room.Shelves) - room.Kinds
	s.lower = s.opensNeeded(&s.root)
	s.table.reset()
	s.ctx, s.deadline, s.nodes, s.budget, s.exhausted = ctx, time.Time{}, 0, math.MaxInt64/2, false
	if limits.Nodes > 0 {
		s.budget = min(s.budget, limits.Nodes)
	}
	if limits.Time > 0 {
		s.deadline = time.Now().Add(limits.Time)
	}
}

// run goes through the stages, each of which does nothing once the room is
// settled. A quick proof settles most rooms. A hard one gets a route before the
// long proof begins, so that it has one when the budget ends.
func (s *searcher) run(limits env.Search) {
	s.prove(min(quickProofNodes, s.budget/2))
	if s.settled() {
		return
	}
	s.decide()
	s.prove(stageNodes)
	s.shorten(stageNodes)
	switch {
	case !limits.Bounded:
		s.prove(s.budget)
	case limits.Nodes > 0 || limits.Time > 0:
		s.shorten(s.budget)
	}
}

// prove raises the lower bound until a route meets it.
func (s *searcher) prove(nodes int64) {
	s.startStage(nodes)
	for s.nextDescent() {
		bound := s.descend(s.fork(&s.root), s.lower)
		if !s.unwinding {
			s.lower = bound
		}
	}
}

// decide finds some route, or proves that there is none.
func (s *searcher) decide() {
	s.startStage(s.budget)
	if s.nextDescent() {
		s.anyRoute(s.fork(&s.root))
		if !s.unwinding {
			s.lower = never
		}
	}
}

// shorten looks for ever shorter routes than the best.
func (s *searcher) shorten(nodes int64) {
	s.startStage(nodes)
	for s.nextDescent() {
		extras := len(s.best) - s.joins
		s.descend(s.fork(&s.root), extras-1)
		if !s.unwinding {
			s.lower = extras
		}
	}
}

// startStage allows the descents that follow that many nodes in all.
func (s *searcher) startStage(nodes int64) {
	s.checkAt, s.stageEnd = s.nodes, min(s.nodes+nodes, s.budget)
}

// nextDescent readies the next descent, if the stage has need and means for one.
func (s *searcher) nextDescent() bool {
	s.unwinding = false
	return !s.settled() && !s.exhausted && s.nodes < s.stageEnd
}

func (s *searcher) settled() bool {
	return s.lower >= never || s.best != nil && len(s.best) == s.joins+s.lower
}

// countNode counts a node, unless the descent must end instead.
func (s *searcher) countNode() {
	if s.nodes == s.checkAt {
		s.checkLimits()
		return
	}
	s.nodes++
}

// checkLimits is countNode with a look at the budgets and the context.
func (s *searcher) checkLimits() {
	const interval = 1024
	if s.nodes > 0 && (s.ctx.Err() != nil || !s.deadline.IsZero() && time.Now().After(s.deadline)) {
		s.exhausted = true
	}
	s.unwinding = s.exhausted || s.nodes == s.stageEnd
	if !s.unwinding {
		s.checkAt = min(s.nodes+interval, s.stageEnd)
		s.nodes++
	}
}

// storeBound records a node's lower bound, and ends the search if memory is full.
func (s *searcher) storeBound(key uint64, bound int) {
	s.table.store(key, min(bound, never))
	if s.table.entries == maxEntries {
		s.exhausted, s.unwinding = true, true
	}
}

// finishRoute takes the route to a node with no mixed shelf, once its homes are merged.
func (s *searcher) finishRoute(n *node) {
	for n.paired != 0 {
		s.keep(n, n.paired.first())
	}
	s.best = append(make([]env.Action, 0, n.moves), s.route[:n.moves]...)
	s.unwinding = true
}

func (s *searcher) solution() env.Solution {
	solution := env.Solution{Status: env.Unknown, Route: s.best, LowerBound: s.joins + s.lower, Effort: s.nodes}
	switch {
	case s.lower >= never:
		solution.Status, solution.LowerBound = env.Unsolvable, 0
	case s.settled():
		solution.Status = env.Optimal
	case s.best != nil:
		solution.Status = env.Bounded
	}
	return solution
}
