package search

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/parlab/parlab/internal/seed"
)

// This file is the rules of Tidy on text, and a breadth-first search over them.
// It uses nothing from the package.

// A plainRoom holds each shelf's items as letters from A on, bottom first.
type plainRoom struct {
	shelves  []string
	capacity int
}

func parse(text string) plainRoom {
	return plainRoom{strings.Split(strings.ReplaceAll(text, "-", ""), "/"), strings.Count(text, "A")}
}

func (p plainRoom) String() string {
	shelves := make([]string, len(p.shelves))
	for i, shelf := range p.shelves {
		shelves[i] = cmp.Or(shelf, "-")
	}
	return strings.Join(shelves, "/")
}

func (p plainRoom) sorted() string {
	return strings.Join(slices.Sorted(slices.Values(p.shelves)), "/")
}

func top(shelf string) string   { return shelf[max(len(shelf)-1, 0):] }
func under(shelf string) string { return strings.TrimRight(shelf, top(shelf)) }

// kindOf numbers a shelf's top kind from 1.
func kindOf(shelf string) uint { return uint(top(shelf)[0] - '@') }

func (p plainRoom) kinds() int { return len(strings.Join(p.shelves, "")) / p.capacity }

func (p plainRoom) groups() (n int) {
	for _, shelf := range p.shelves {
		for ; shelf != ""; shelf = under(shelf) {
			n++
		}
	}
	return n
}

func (p plainRoom) hasHome(kind uint) bool {
	return slices.ContainsFunc(p.shelves, func(shelf string) bool {
		return shelf != "" && under(shelf) == "" && kindOf(shelf) == kind
	})
}

// borders describes the mixed shelves, with each top group cut to one item.
func (p plainRoom) borders() string {
	var mixed []string
	for _, shelf := range p.shelves {
		if under(shelf) != "" {
			mixed = append(mixed, under(shelf)+top(shelf))
		}
	}
	return plainRoom{shelves: mixed}.sorted()
}

func (p plainRoom) move(from, to int) (next plainRoom, legal bool) {
	a, b := p.shelves[from], p.shelves[to]
	finished := len(a) == p.capacity && under(a) == ""
	if from == to || a == "" || finished || len(b) == p.capacity || b != "" && top(b) != top(a) {
		return p, false
	}
	stay := max(len(under(a)), len(a)+len(b)-p.capacity)
	p.shelves = slices.Clone(p.shelves)
	p.shelves[from], p.shelves[to] = a[:stay], b+a[stay:]
	return p, true
}

// noRoute is the length of a route that does not exist.
const noRoute = 1000

// A vertex is a room of a graph, with the lengths of its shortest routes.
type vertex struct {
	plainRoom
	edges   []edge
	parents []*vertex
	par     int
	// By kind: par among the routes on which it always has a home, and among the others.
	parKeeping, parLeaving [10]int
}

// An edge is a legal move. Its next room may have the shelves in another order.
type edge struct {
	from, to    int
	kind        uint
	open, split bool
	next        *vertex
}

// extras returns how many moves of a route that long are not joins.
func (v *vertex) extras(length int) int {
	if length >= noRoute {
		return noRoute
	}
	return length - (v.groups() - v.kinds())
}

// A graph holds every room that the first can reach.
type graph struct {
	vertices []*vertex
	index    map[string]*vertex
}

func (g *graph) find(p plainRoom) *vertex { return g.index[p.sorted()] }

func explore(start plainRoom) *graph {
	g := &graph{index: map[string]*vertex{}}
	var queue []*vertex
	add := func(p plainRoom) *vertex {
		key := p.sorted()
		if g.index[key] == nil {
			g.index[key] = &vertex{plainRoom: p}
			g.vertices, queue = append(g.vertices, g.index[key]), append(queue, g.index[key])
		}
		return g.index[key]
	}
	add(start)
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		for from, source := range v.shelves {
			for to, target := range v.shelves {
				if p, legal := v.move(from, to); legal {
					next := add(p)
					v.edges = append(v.edges, edge{from, to, kindOf(source), target == "", top(p.shelves[from]) == top(source), next})
					next.parents = append(next.parents, v)
				}
			}
		}
	}
	g.measure()
	return g
}

func (g *graph) measure() {
	anyRoom := func(*vertex) bool { return true }
	solved := func(v *vertex) (int, bool) { return 0, v.groups() == v.kinds() }
	g.searchBack(func(v *vertex) *int { return &v.par }, solved, anyRoom)
	for kind := uint(1); int(kind) <= g.vertices[0].kinds(); kind++ {
		homed := func(v *vertex) bool { return v.hasHome(kind) }
		homeless := func(v *vertex) (int, bool) { return v.par, !homed(v) }
		g.searchBack(func(v *vertex) *int { return &v.parKeeping[kind] }, solved, homed)
		g.searchBack(func(v *vertex) *int { return &v.parLeaving[kind] }, homeless, anyRoom)
	}
}

// searchBack sets each room's length to that of the shortest way through allowed
// rooms to an end, plus the moves that the end still takes.
func (g *graph) searchBack(length func(*vertex) *int, end func(*vertex) (int, bool), allowed func(*vertex) bool) {
	var queue []*vertex
	for _, v := range g.vertices {
		*length(v) = noRoute
		if rest, is := end(v); is {
			*length(v), queue = rest, append(queue, v)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, parent := range queue[0].parents {
			if through := *length(queue[0]) + 1; through < *length(parent) && allowed(parent) {
				*length(parent), queue = through, append(queue, parent)
			}
		}
	}
}

// deal fills the first shelves at random. With scatter, items go on any shelf.
func deal(kinds, spare, capacity int, scatter bool, rng *rand.Rand) plainRoom {
	p := plainRoom{make([]string, kinds+spare), capacity}
	for i, item := range rng.Perm(kinds * capacity) {
		shelf := i / capacity
		for scatter {
			shelf = rng.IntN(len(p.shelves))
			if len(p.shelves[shelf]) < capacity {
				break
			}
		}
		p.shelves[shelf] += string(rune('A' + item/capacity))
	}
	return p
}

// rareRooms lead to what random deals seldom meet.
var rareRooms = []string{
	// Only a split keeps par.
	"BBDC/CCAA/BBDA/ADDC/-", "AABD/ACBD/CCBD/CABD/-", "BACCAA/CBBBBAAC/CACA/BCCBBA", "AACB/DBC/DAC/BDC/ABD",
	"BCBA/AAAB/DDEC/DBEC/CDEE/-", "DACA/DDDCB/ABCBC/ABA/BDC", "CBCDA/AABDB/CCDDB/CBDAA/-",
	// A split keeps par, though another kind must move next.
	"BAAB/BDD/CCCAD/CCAAB/DBD", "BCDDBD/ACCBDD/CAABCB/AAABCD/-", "CCEA/AEDD/BBAD/CCEB/BAED/-",
	// It matters which group of a kind opens its home.
	"AAAB/BCCB/ACBC/-", "BCAC/CDDA/BBBD/CAAD/-", "DDDA/ACCB/DBAC/CBBA/-", "BAAB/CCDB/CACD/DABD/-",
	"BBCBC/CABCD/DADDC/ABAAD/-", "BDBAC/BBBCA/DCAAC/DDCDA/-", "DDAB/B/DDCBA/BACAB/CCDCA",
	"BAACAB/CBBAAB/CCCCBA/-", "BBAACC/BCAAAC/BCBBCA/-", "AACCCB/-/ABAAAC/CBBBBC", "CCCBBBCA/CAACCBAB/AACBABBA/-",
}

// graphs holds the rooms that the rules are tested on: fresh deals, and all that play makes of them.
var graphs = sync.OnceValue(func() (all []*graph) {
	for _, z := range []struct{ kinds, spare, capacity, deals int }{
		{6, 1, 2, 10}, {5, 2, 2, 4}, {5, 1, 3, 60}, {4, 2, 3, 6}, {4, 1, 4, 200}, {6, 1, 4, 100}, {3, 2, 4, 6},
		{4, 2, 4, 4}, {4, 1, 5, 150}, {3, 2, 5, 4}, {3, 1, 6, 100}, {5, 1, 6, 60}, {3, 1, 8, 60}, {4, 1, 8, 40},
	} {
		rng := seed.Seed(1).Name(fmt.Sprint(z.kinds, z.spare, z.capacity)).Rand()
		for i := range z.deals {
			all = append(all, explore(deal(z.kinds, z.spare, z.capacity, i%2 == 1, rng)))
		}
	}
	for _, text := range rareRooms {
		all = append(all, explore(parse(text)))
	}
	return all
})
