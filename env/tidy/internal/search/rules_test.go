package search

import (
	"context"
	"slices"
	"testing"

	"github.com/parlab/parlab/env"
)

// Each test here takes one bound or pruning rule, and checks what it claims in
// every room of the graphs. It also counts the rooms in which the rule applied.

// start readies s for the room, and returns a node that may be spoilt.
func (s *searcher) start(p plainRoom) *node {
	room := Room{Shelves: make([]uint64, len(p.shelves)), Kinds: p.kinds(), Capacity: p.capacity}
	for i, shelf := range p.shelves {
		for place, letter := range shelf {
			room.Shelves[i] |= uint64(letter-'@') << (8 * place)
		}
	}
	s.begin(context.Background(), room, env.Search{})
	s.startStage(s.budget)
	s.unwinding, s.best = false, nil
	return s.fork(&s.root)
}

// eachRoom calls check with a searcher that stands at each room in turn.
func eachRoom(check func(s *searcher, n *node, g *graph, v *vertex)) {
	s := new(searcher)
	for _, g := range graphs() {
		for _, v := range g.vertices {
			check(s, s.start(v.plainRoom), g, v)
		}
	}
}

func (s set) members() (list []uint) {
	for ; s != 0; s = s.rest() {
		list = append(list, s.first())
	}
	return list
}

func play(t *testing.T, p plainRoom, route []env.Action) plainRoom {
	t.Helper()
	for _, move := range route {
		next, legal := p.move(int(move/Width), int(move%Width))
		if !legal {
			t.Fatalf("%s: %d>%d is illegal", p, move/Width+1, move%Width+1)
		}
		p = next
	}
	return p
}

// edgeOf returns the legal move that a choice stands for.
func edgeOf(t *testing.T, v *vertex, c choice) edge {
	t.Helper()
	open := c.moveType == opening || c.moveType == openingToLeave
	i := slices.IndexFunc(v.edges, func(e edge) bool {
		return e.from == int(c.from) && e.open == open && e.split == (c.moveType == splitting) && (open || e.to == int(c.to))
	})
	if i < 0 {
		t.Fatalf("%s: %+v is illegal", v, c)
	}
	return v.edges[i]
}

// shortestBy returns the length of the shortest route that begins with one of
// the choices, and keeps its promise.
func shortestBy(t *testing.T, v *vertex, choices []choice) int {
	t.Helper()
	length := noRoute
	for _, c := range choices {
		if e := edgeOf(t, v, c); c.moveType == openingToLeave {
			length = min(length, 1+e.next.parLeaving[e.kind])
		} else {
			length = min(length, 1+e.next.par)
		}
	}
	return length
}

// shortestWhere is shortestBy for the legal moves that pass a test.
func shortestWhere(v *vertex, pass func(edge) bool) int {
	length := noRoute
	for _, e := range v.edges {
		if pass(e) {
			length = min(length, 1+e.next.par)
		}
	}
	return length
}

func wantOften(t *testing.T, what string, count, least int) {
	t.Helper()
	t.Logf("%s: %d", what, count)
	if count < least {
		t.Errorf("%s: %d times; want %d or more, or the test shows little", what, count, least)
	}
}

func TestEveryRouteHasTheSameJoins(t *testing.T) {
	joins := 0
	eachRoom(func(s *searcher, _ *node, _ *graph, v *vertex) {
		here := s.joins
		if v.par == 0 && here != 0 {
			t.Fatalf("%s is solved, yet has %d joins to come", v, here)
		}
		for _, e := range v.edges {
			want := here
			if !e.open && !e.split {
				want--
				joins++
			}
			s.start(e.next.plainRoom)
			if s.joins != want {
				t.Fatalf("%s has %d joins to come, and %s has %d; want %d", v, here, e.next, s.joins, want)
			}
		}
	})
	wantOften(t, "joins", joins, 20000)
}

func TestOpensNeededIsALowerBound(t *testing.T) {
	exact, raised := 0, 0
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		bound := s.opensNeeded(n)
		if extras := v.extras(v.par); bound > extras {
			t.Fatalf("%s: %d opens are needed, yet %d extras do", v, bound, extras)
		} else if bound > 0 && bound == extras {
			exact++
		}
		for _, kind := range n.homed.members() {
			n.leaving = only(kind)
			if promised, extras := s.opensNeeded(n), v.extras(v.parLeaving[kind]); promised > extras {
				t.Fatalf("%s: %d opens are needed if kind %d leaves, yet %d extras do", v, promised, kind, extras)
			} else if promised > bound && promised == extras {
				raised++
			}
		}
	})
	wantOften(t, "the bound was above zero, and exact", exact, 1000)
	wantOften(t, "a promise to leave raised it, and it was exact", raised, 300)
}

func TestADeadlockCostsAnotherExtra(t *testing.T) {
	solvable := 0
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		if !s.deadlocked(n) || v.par == noRoute {
			return
		}
		solvable++
		if v.extras(v.par) <= s.opensNeeded(n) {
			t.Fatalf("%s is called deadlocked, yet its %d opens do", v, s.opensNeeded(n))
		}
	})
	wantOften(t, "a solvable room was deadlocked", solvable, 500)
}

func TestAKindWithNegativeSlackAlwaysHasAHome(t *testing.T) {
	negative := 0
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		for _, kind := range n.cannotLeave.members() {
			negative++
			if !v.hasHome(kind) {
				t.Fatalf("%s: kind %d cannot leave its home, yet has none", v, kind)
			}
		}
		before := *n
		for _, e := range v.edges {
			after := s.start(e.next.plainRoom)
			for _, kind := range s.kinds.members() {
				if slack := after.row(kind).slack; slack > before.row(kind).slack || after.cannotLeave.has(kind) != (slack < 0) {
					t.Fatalf("from %s to %s, kind %d's slack goes from %d to %d, and cannotLeave is %b",
						v, e.next, kind, before.row(kind).slack, slack, after.cannotLeave)
				}
			}
		}
	})
	wantOften(t, "a slack was negative", negative, 10000)
}

// The rules are tested on freshly loaded nodes, but the search reaches its own by moves.
func TestAMoveGivesTheNodeThatLoadingWould(t *testing.T) {
	loader := new(searcher)
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		for _, e := range v.edges {
			got, from, to := s.fork(n), uint(e.from), uint(e.to)
			switch {
			case e.split:
				s.split(got, from, to)
			case !e.open:
				s.join(got, from, to)
			case n.mixed.has(from):
				s.open(got, from)
			}
			want := loader.start(play(t, v.plainRoom, s.route[:got.moves]))
			want.moves = got.moves
			if got.summary != want.summary || !slices.Equal(got.rows[:s.rows], want.rows[:s.rows]) {
				t.Fatalf("%s after %d>%d: got %+v %v; want %+v %v", v, from+1, to+1, got.summary, got.rows, want.summary, want.rows)
			}
		}
	})
}

func TestKeepBeginsAShortestRouteOfThoseWithAHome(t *testing.T) {
	kept, worse := 0, 0
	eachRoom(func(s *searcher, n *node, g *graph, v *vertex) {
		for _, kind := range (n.homed & n.paired).members() {
			child := s.fork(n)
			s.keep(child, kind)
			after := g.find(play(t, v.plainRoom, s.route[:child.moves]))
			if got := min(int(child.moves)+after.parKeeping[kind], noRoute); child.moves == 0 || got != v.parKeeping[kind] {
				t.Fatalf("%s: keeping kind %d leads to %s, and takes %d moves in all; want %d", v, kind, after, got, v.parKeeping[kind])
			}
			kept++
			if v.parKeeping[kind] > v.par {
				worse++
			}
		}
	})
	wantOften(t, "a kind was kept", kept, 5000)
	wantOften(t, "only leaving reached par", worse, 100)
}

func TestTheOpensOfferedAreAsGoodAsAny(t *testing.T) {
	dropped, promised := 0, 0
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		for _, kind := range s.kinds.when(n.empty != 0).members() {
			n.choices = n.choices[:0]
			s.chooseOpens(n, only(kind), true)
			want := shortestWhere(v, func(e edge) bool { return e.kind == kind && e.open && e.next != v })
			if got := shortestBy(t, v, n.choices); got != want {
				t.Fatalf("%s: kind %d's opens %+v take %d moves; another takes %d", v, kind, n.choices, got, want)
			}
			dropped += (n.row(kind).on & n.mixed).size() - len(n.choices)
			if len(n.choices) > 1 && shortestBy(t, v, n.choices[:1]) > want {
				promised++
			}
		}
	})
	wantOften(t, "an open was dropped", dropped, 300)
	wantOften(t, "an open with a promise to leave beat the first", promised, 10)
}

func TestASplitWithoutAThirdShelfGainsNothing(t *testing.T) {
	dropped := 0
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		n.choices = n.choices[:0]
		s.chooseSplits(n, s.chooseJoins(n, n.paired))
		for _, split := range v.edges {
			if !split.split || slices.Contains(n.choices, choice{moveType: splitting, from: uint8(split.from), to: uint8(split.to)}) {
				continue
			}
			dropped++
			for _, then := range split.next.edges {
				direct := then.next == v || slices.Contains(then.next.parents, v)
				if then.kind == split.kind && !direct {
					t.Fatalf("%s: %d>%d is dropped, yet with its kind's next move it gives %s, which no one move does",
						v, split.from+1, split.to+1, then.next)
				}
			}
		}
	})
	wantOften(t, "a split was dropped", dropped, 5000)
}

// splitsLate reports whether a shortest route begins with e, and follows each of
// its leading splits with a move of the same kind.
func splitsLate(v *vertex, e edge) bool {
	return e.next.par == v.par-1 && (!e.split || slices.ContainsFunc(e.next.edges, func(then edge) bool {
		return then.kind == e.kind && splitsLate(e.next, then)
	}))
}

func TestASplitCanWaitForItsKindsNextMove(t *testing.T) {
	postponed, needed := 0, 0
	eachRoom(func(s *searcher, _ *node, _ *graph, v *vertex) {
		if v.par == 0 || v.par == noRoute {
			return
		}
		if !slices.ContainsFunc(v.edges, func(e edge) bool { return splitsLate(v, e) }) {
			t.Fatalf("%s: every shortest route makes a split early", v)
		}
		if shortestWhere(v, func(e edge) bool { return !e.split }) > v.par {
			needed++
		}
		for _, e := range v.edges {
			if !e.split || e.next.par != v.par-1 {
				continue
			}
			n, extras := s.start(v.plainRoom), v.extras(v.par)
			s.try(n, choice{moveType: splitting, from: uint8(e.from), to: uint8(e.to)}, extras, extras-s.opensNeeded(n))
			if found := s.best != nil; found != splitsLate(v, e) {
				t.Fatalf("%s: a route found after the split %d>%d: %t; want %t", v, e.from+1, e.to+1, found, !found)
			} else if !found {
				postponed++
			}
		}
	})
	wantOften(t, "a split that keeps par was put off", postponed, 30)
	wantOften(t, "only a split kept par", needed, 20)
}

func TestNoSpareExtraDropsOnlyMovesThatNeedOne(t *testing.T) {
	dropped, complete := 0, 0
	eachRoom(func(s *searcher, n *node, _ *graph, v *vertex) {
		if v.par == 0 {
			return
		}
		s.choose(n, s.kinds, 1)
		all := len(n.choices)
		if got := shortestBy(t, v, n.choices); got != v.par {
			t.Fatalf("%s: with a spare extra, %+v take %d moves; par is %d", v, n.choices, got, v.par)
		}
		isComplete := s.choose(n, s.kinds, 0)
		if !isComplete && v.extras(v.par) > s.opensNeeded(n) {
			return
		}
		if got := shortestBy(t, v, n.choices); got != v.par || isComplete && len(n.choices) != all {
			t.Fatalf("%s: with no spare extra, %+v of %d choices take %d moves; par is %d", v, n.choices, all, got, v.par)
		}
		dropped += all - len(n.choices)
		if isComplete {
			complete++
		}
	})
	wantOften(t, "a move was dropped", dropped, 1000)
	wantOften(t, "the list was called complete", complete, 10000)
}

func TestNodesWithOneKeyNeedTheSameExtras(t *testing.T) {
	shared, s := 0, new(searcher)
	for _, g := range graphs() {
		known := map[uint64]int{}
		for _, v := range g.vertices {
			check := func(n *node, movable set, length int) {
				key, extras := s.key(n, movable), v.extras(length)
				if other, seen := known[key]; seen && other != extras {
					t.Fatalf("%s with %+v and movable %b needs %d extras; another node with its key needs %d", v, n.summary, movable, extras, other)
				} else if seen {
					shared++
				}
				known[key] = extras
			}
			n := s.start(v.plainRoom)
			check(n, s.kinds, v.par)
			for _, kind := range n.paired.members() {
				check(n, only(kind), shortestWhere(v, func(e edge) bool { return e.kind == kind }))
			}
			for _, kind := range (n.homed & n.paired).members() {
				child := s.fork(n)
				child.leaving = only(kind)
				check(child, s.kinds, v.parLeaving[kind])
				child = s.fork(n)
				s.keep(child, kind)
				check(child, s.kinds, v.parKeeping[kind])
			}
		}
	}
	wantOften(t, "two nodes had one key", shared, 2000)
}

func TestRoomsWithTheSameBordersAreSolvableAlike(t *testing.T) {
	solvable, deadEnds, s := 0, 0, new(searcher)
	for _, g := range graphs() {
		first := map[uint64]*vertex{}
		for _, v := range g.vertices {
			key := s.start(v.plainRoom).bordersKey()
			switch other := first[key]; {
			case other == nil:
				first[key] = v
			case (other.par == noRoute) != (v.par == noRoute):
				t.Fatalf("%s and %s have one key, and only one is solvable", v, other)
			case v.par == noRoute:
				deadEnds++
			default:
				solvable++
			}
		}
	}
	wantOften(t, "two solvable rooms had one key", solvable, 2000)
	wantOften(t, "two dead ends had one key", deadEnds, 2000)
}

func TestRemoveBorderFailsOnlyIfEveryWayDoes(t *testing.T) {
	refused, roundabout, s := 0, 0, new(searcher)
	for _, g := range graphs() {
		possible := map[[2]string]bool{} // by the borders before and after a move, in any room
		for _, v := range g.vertices {
			for _, e := range v.edges {
				possible[[2]string{v.borders(), e.next.borders()}] = true
			}
		}
		for _, v := range g.vertices {
			n := s.start(v.plainRoom)
			for _, from := range n.mixed.members() {
				want := plainRoom{shelves: slices.Clone(v.shelves)}
				want.shelves[from] = under(want.shelves[from])
				child := s.fork(n)
				removed := s.removeBorder(child, from)
				got := play(t, v.plainRoom, s.route[:child.moves])
				if removed != possible[[2]string{v.borders(), want.borders()}] || removed && got.borders() != want.borders() {
					t.Fatalf("%s: removeBorder on shelf %d reports %t, and leaves %s", v, from+1, removed, got)
				}
				if !removed {
					refused++
				} else if child.moves > 1 {
					roundabout++
				}
			}
		}
	}
	wantOften(t, "a border could not be removed", refused, 10000)
	wantOften(t, "removing one took several moves", roundabout, 2000)
}

// Solve lets either search cover for the other, so each is also tested by itself.

func TestAnyRouteDecidesEveryRoom(t *testing.T) {
	deadEnds := 0
	eachRoom(func(s *searcher, n *node, g *graph, v *vertex) {
		s.anyRoute(n)
		if found := s.best != nil; found != (v.par < noRoute) || found && g.find(play(t, v.plainRoom, s.best)).par != 0 {
			t.Fatalf("%s: got the route %v; par is %d", v, s.best, v.par)
		} else if !found {
			deadEnds++
		}
	})
	wantOften(t, "a room was a dead end", deadEnds, 2000)
}

func TestDescendFindsParAndNeverOverstatesIt(t *testing.T) {
	failed := 0
	eachRoom(func(s *searcher, _ *node, g *graph, v *vertex) {
		if v.par == noRoute {
			return
		}
		extras := v.extras(v.par)
		for left := range extras { // each descent reads the table that the earlier ones left
			bound := s.descend(s.fork(&s.root), left)
			if bound <= left || bound > extras {
				t.Fatalf("%s: within %d extras the bound is %d; it needs %d", v, left, bound, extras)
			}
			failed++
		}
		s.descend(s.fork(&s.root), extras)
		if len(s.best) != v.par || g.find(play(t, v.plainRoom, s.best)).par != 0 {
			t.Fatalf("%s: got the route %v; par is %d", v, s.best, v.par)
		}
	})
	wantOften(t, "a descent returned a bound", failed, 2000)
}

// The odds in the package comment rest on this.
func TestTheTableComparesWholeKeys(t *testing.T) {
	var tb table
	tb.reset()
	const keys = 2 << firstBits // enough to make it grow
	for i := range keys {
		tb.store(uint64(i)<<54|uint64(i%4), i+1)
	}
	for i := range keys {
		key := uint64(i)<<54 | uint64(i%4)
		if got := tb.bound(key); got != i+1 {
			t.Fatalf("the key %x has the bound %d; want %d", key, got, i+1)
		}
		for bit := range 54 {
			if got := tb.bound(key ^ 1<<bit); got != 0 {
				t.Fatalf("the key %x was never stored, yet has the bound %d", key^1<<bit, got)
			}
		}
	}
}
