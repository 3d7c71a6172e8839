// Package ida proves par for sliding tiles by iterative-deepening A*.
//
// Its estimates never exceed the true distance and have its parity. So if
// [Position.Search] finds no route within a bound, par is at least two more,
// and the first route that rising bounds find is a shortest one.
//
// Slides are numbered 0 to 3, for a tile that goes up, down, left and right.
package ida

import (
	"context"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// stride returns how far a slide moves the gap, in cells.
func stride(columns int, slide uint8) int { return [4]int{columns, -columns, 1, -1}[slide&3] }

// A cursor is a board with an estimate that follows its slides.
type cursor interface {
	estimate() int
	// open has a bit for each legal slide.
	open() uint16
	slide(slide uint8)
	clone() cursor
	// search reports whether the goal is within left slides, of which the
	// automaton allows the first in state at. The estimate must be from 1 to
	// left. It puts the route into w, last slide first, and leaves the board as it was.
	search(w *worker, at uint16, left int) bool
}

// A Position is a solvable board, ready to be searched. Get one from [Tables.Place].
type Position struct {
	cursor    cursor
	automaton automaton
}

// Estimate returns a lower bound on par, which is zero only at the goal.
func (p Position) Estimate() int { return p.cursor.estimate() }

// Slide makes a legal slide, far more cheaply than placing the new board.
func (p Position) Slide(slide uint8) { p.cursor.slide(slide) }

// A Result is the end of one search within a bound.
type Result struct {
	Found bool
	Route []uint8
	// Stopped tells that the search was cut short, and so proves nothing.
	Stopped bool
	// Nodes counts the boards that were estimated.
	Nodes int64
}

// Search looks for a route of at most bound slides, until ctx is done or about
// maxNodes are spent. On one thread it is deterministic.
func (p Position) Search(ctx context.Context, bound int, maxNodes int64, threads int) Result {
	if threads > 1 && bound > splitDepth && p.Estimate() > 0 {
		return p.searchInParallel(ctx, bound, maxNodes, threads)
	}
	w := newWorker(ctx, p.automaton, maxNodes, new(atomic.Int64))
	found := w.run(p.cursor, 0, bound)
	slices.Reverse(w.route)
	return Result{Found: found, Route: w.route, Stopped: w.stopped, Nodes: w.nodes}
}

// splitDepth is where a parallel search cuts the tree: into some thousands of
// subtrees, so that uneven ones even out.
const splitDepth = 12

func (p Position) searchInParallel(ctx context.Context, bound int, maxNodes int64, threads int) (result Result) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	subtrees := p.split(nil, nil, 0, bound)
	var (
		next, spent atomic.Int64
		mu          sync.Mutex
		wg          sync.WaitGroup
	)
	for range threads {
		wg.Go(func() {
			w := newWorker(ctx, p.automaton, maxNodes, &spent)
			var route []uint8
			for i := next.Add(1) - 1; i < int64(len(subtrees)) && route == nil && !w.stopped; i = next.Add(1) - 1 {
				route = p.searchBelow(w, subtrees[i], bound)
			}
			mu.Lock()
			defer mu.Unlock()
			result.Nodes += w.nodes
			result.Stopped = result.Stopped || w.stopped
			if route != nil {
				result.Found, result.Route = true, route
				cancel()
			}
		})
	}
	wg.Wait()
	result.Stopped = result.Stopped && !result.Found
	return result
}

// split appends the paths that reach splitDepth, or the goal, within the bound.
func (p Position) split(paths [][]uint8, path []uint8, at uint16, bound int) [][]uint8 {
	switch estimate := p.Estimate(); {
	case len(path)+estimate > bound:
		return paths
	case len(path) == splitDepth || estimate == 0:
		return append(paths, slices.Clone(path))
	}
	for slide := range uint8(4) {
		if p.cursor.open()&p.automaton[at].allowed>>slide&1 != 0 {
			p.Slide(slide)
			paths = p.split(paths, append(path, slide), p.automaton[at].next[slide], bound)
			p.Slide(slide ^ 1)
		}
	}
	return paths
}

// searchBelow returns a route that begins with path, or nil.
func (p Position) searchBelow(w *worker, path []uint8, bound int) []uint8 {
	c, at := p.cursor.clone(), uint16(0)
	for _, slide := range path {
		c.slide(slide)
		at = p.automaton[at].next[slide]
	}
	if !w.run(c, at, bound-len(path)) {
		return nil
	}
	slices.Reverse(w.route)
	return append(path, w.route...)
}

// A worker is one thread's share of a search.
type worker struct {
	automaton automaton
	// The search calls poll whenever nodes has passed pollAt.
	nodes, pollAt int64
	stopped       bool
	route         []uint8

	ctx      context.Context
	maxNodes int64
	spent    *atomic.Int64 // by all threads, as of their last polls
	reported int64
	_        [64]byte // keeps another thread's counter off this cache line
}

// pollEvery is about a tenth of a millisecond of search.
const pollEvery = 4096

// NoLimit as maxNodes lets a search run to its end.
const NoLimit = math.MaxInt64

func newWorker(ctx context.Context, a automaton, maxNodes int64, spent *atomic.Int64) *worker {
	return &worker{automaton: a, ctx: ctx, maxNodes: maxNodes, spent: spent, pollAt: min(pollEvery, maxNodes)}
}

// poll reports whether to stop. Once it has, every node polls, and the search unwinds.
func (w *worker) poll() bool {
	spent := w.spent.Add(w.nodes - w.reported)
	w.reported = w.nodes
	w.stopped = w.stopped || spent >= w.maxNodes || w.ctx.Err() != nil
	if !w.stopped {
		w.pollAt = w.nodes + min(pollEvery, w.maxNodes-spent)
	}
	return w.stopped
}

func (w *worker) run(c cursor, at uint16, left int) bool {
	if estimate := c.estimate(); estimate == 0 || estimate > left {
		return estimate == 0
	}
	if p, ok := c.(*patternCursor); ok && p.tables.large {
		return p.sweep(w, at, left)
	}
	return c.search(w, at, left)
}
