package tidy

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/parlab/parlab/env"
)

// A graph knows the outlook of every room that the first can reach.
//
// A room's outlook follows from those of the rooms one move on, but there are
// cycles: a group can be split to and fro. So the walk finds the strongly
// connected components, by Tarjan's method, which closes each after all that it
// leads to. Most are one room, and take one pass. The others are passed over
// until nothing changes. Rooms and edges are kept only while a component is open.
type graph struct {
	ctx      context.Context
	limit    int
	room     Room // the room of the vertex that is being walked
	index    map[uint64]int32
	vertices []vertex // in order of discovery
	dead     int

	open  []openVertex
	edges []env.Action // of the open vertices: each move, and then the index that it leads to
}

// far is the distance to what cannot be reached.
const far = math.MaxInt16

type vertex struct {
	outlook
	closed bool
}

type outlook struct {
	win       float64 // the chance that random moves solve the room
	routes    float64 // how many routes are toGoal long
	toGoal    int16
	toDeadEnd int16
}

// An openVertex has one edge for each legal move, in edges[first:end].
type openVertex struct{ index, first, end int32 }

var errTooManyStates = errors.New("too many states")

func explore(ctx context.Context, r *Room, limit int) (*graph, error) {
	g := &graph{ctx: ctx, limit: limit, room: *r, index: make(map[uint64]int32, 1<<12)}
	_, err := g.walk(r.Key())
	return g, err
}

// walk adds g.room, which is new, and all that it reaches. It returns the
// earliest open vertex that it met.
func (g *graph) walk(key uint64) (earliest int32, err error) {
	const interval = 1 << 12
	if len(g.vertices) == g.limit {
		return 0, errTooManyStates
	}
	if len(g.vertices)%interval == 0 && g.ctx.Err() != nil {
		return 0, g.ctx.Err()
	}
	r, depth := &g.room, len(g.open)
	v := openVertex{index: int32(len(g.vertices)), first: int32(len(g.edges))}
	g.edges = r.Moves(g.edges)
	v.end = int32(len(g.edges))
	g.index[key], g.open = v.index, append(g.open, v)
	g.vertices = append(g.vertices, vertex{outlook: outlook{toGoal: far, toDeadEnd: far}})
	if r.Solved() {
		g.vertices[v.index].outlook = outlook{win: 1, routes: 1, toDeadEnd: far}
	}
	earliest = v.index
	for e := v.first; e < v.end; e++ {
		from, to := SplitMove(g.edges[e])
		source, target := r.shelves[from], r.shelves[to]
		sourceTop, targetTop, before := r.tops[from], r.tops[to], r.fullness
		r.Apply(g.edges[e])
		nextKey := key - source.hash() - target.hash() + r.shelves[from].hash() + r.shelves[to].hash()
		next, seen := g.index[nextKey]
		met := next
		if !seen {
			next = int32(len(g.vertices))
			if met, err = g.walk(nextKey); err != nil {
				return 0, err
			}
		}
		if !g.vertices[next].closed {
			earliest = min(earliest, met)
		}
		g.edges[e] = env.Action(next)
		r.shelves[from], r.shelves[to], r.tops[from], r.tops[to], r.fullness = source, target, sourceTop, targetTop, before
	}
	if earliest == v.index {
		err = g.close(g.open[depth:])
		g.open, g.edges = g.open[:depth], g.edges[:v.first]
	}
	return earliest, err
}

// close settles the outlooks of a component. Chances only rise and distances
// only fall from pass to pass, so it ends, with chances exact to rounding.
func (g *graph) close(component []openVertex) error {
	for changed := true; changed; {
		changed = false
		for _, v := range slices.Backward(component) {
			if v.first < v.end {
				next := g.lookAhead(v)
				changed = changed || len(component) > 1 && next != g.vertices[v.index].outlook
				g.vertices[v.index].outlook = next
			}
		}
		if changed && g.ctx.Err() != nil {
			return g.ctx.Err()
		}
	}
	for _, v := range component {
		vertex := &g.vertices[v.index]
		vertex.closed = true
		if vertex.toGoal == far {
			vertex.toDeadEnd = 0
			g.dead++
		}
	}
	return nil
}

// lookAhead derives a room's outlook from its successors'. A move that only
// reorders the shelves delays random play without changing its chances.
func (g *graph) lookAhead(v openVertex) outlook {
	o, moves := outlook{toGoal: far, toDeadEnd: far}, 0
	for _, index := range g.edges[v.first:v.end] {
		if int32(index) == v.index {
			continue
		}
		next := &g.vertices[index]
		moves++
		o.win += next.win
		if next.toDeadEnd < o.toDeadEnd {
			o.toDeadEnd = next.toDeadEnd + 1
		}
		if int(next.toGoal)+1 < int(o.toGoal) {
			o.toGoal, o.routes = next.toGoal+1, 0
		}
		if next.toGoal == o.toGoal-1 {
			o.routes += next.routes
		}
	}
	o.win /= float64(max(moves, 1))
	return o
}

// parMoveShare returns the share of the first room's moves that begin a shortest
// route, or NaN if it is solved or a dead end.
func (g *graph) parMoveShare() float64 {
	par, moves, keeping := g.vertices[0].toGoal, g.room.Moves(nil), 0
	for _, move := range moves {
		next := g.room
		next.Apply(move)
		if g.vertices[g.index[next.Key()]].toGoal == par-1 {
			keeping++
		}
	}
	return known(float64(keeping)/float64(len(moves)), keeping > 0)
}
