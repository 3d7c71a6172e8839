package search

import (
	"math/bits"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// A stack is a shelf as its groups, one to a byte, with the top group in the
// lowest. A byte holds the group's kind, and the room that is above the group.
type stack uint64

func group(kind uint, room int) stack { return stack(kind<<3) | stack(room) }

func (s stack) kind() uint   { return uint(s>>3) % Width }
func (s stack) room() int    { return int(s & 7) }
func (s stack) below() stack { return s >> 8 }

// A set has one bit for each shelf, or for each kind.
type set uint32

func only(i uint) set { return 1 << (i % Width) }

func (s set) has(i uint) bool { return s&only(i) != 0 }
func (s set) first() uint     { return uint(bits.TrailingZeros32(uint32(s))) % Width }
func (s set) rest() set       { return s & (s - 1) }
func (s set) size() int       { return bits.OnesCount32(uint32(s)) }

// when returns s or the empty set. It compiles to no branch, and one here would be a coin toss.
func (s set) when(condition bool) set {
	if !condition {
		s = 0
	}
	return s
}

// A node is a room, with what the search has promised about its kinds.
//
// A kept kind has a home for good. It leaves the node along with that shelf, and
// each of its groups is sent there as soon as it comes to the top.
//
// Invariant: for the kinds that are not kept, the sets, on and slack are what
// load would make of the stacks. A move updates them in O(1) time for each group
// that it lifts.
type node struct {
	summary
	rows [Width]row

	// The rest is the memory of the search at this depth, and is never copied.
	choices []choice
	deeper  *node
}

type summary struct {
	empty, mixed set // of shelves
	hasRoom      set // shelves with room above their top group

	homed       set // kinds that have a home
	atBottom    set // kinds at the bottom of a mixed shelf
	paired      set // kinds on top of two shelves or more
	cannotLeave set // kinds whose slack is negative
	kept        set // kinds promised a home from now on
	leaving     set // kinds promised to be without a home at some time

	moves      uint32 // the length of the route that leads here
	noDeadlock bool   // deadlocked was false above this node, and no join has been made since
}

// Row i describes both shelf i and kind i, so that a small room is one short copy.
type row struct {
	stack stack
	// on is the shelves that have the kind on top.
	on set
	// slack is the room above the kind's groups that lie on other kinds, buried
	// or not, less its items in homes. Those items have nowhere else to go, so a
	// kind with negative slack can never be without a home:
	//
	//	1 BA..   +2                 BA..   +2
	//	2 BBBA   +0         2>3     BBB.
	//	3 AA..   −2                 AAA.   −3
	//	         A may leave, by 3>1       A never can
	//
	// No move raises it. Taking a whole group off another kind lowers it by the
	// room above that other kind.
	slack int32
}

func (n *node) row(i uint) *row { return &n.rows[i%Width] }

func (n *node) put(shelf uint, st stack) {
	n.row(shelf).stack = st
	n.hasRoom = n.hasRoom&^only(shelf) | set(st.room()+7)>>3<<(shelf%Width)
}

// fork returns a copy of n, which lasts until n is forked again.
func (s *searcher) fork(n *node) *node {
	if n.deeper == nil {
		n.deeper = new(node)
	}
	child := n.deeper
	child.summary = n.summary
	copy(child.rows[:], n.rows[:s.rows])
	return child
}

// load makes the root node, and returns the number of groups in it.
func (s *searcher) load(n *node, shelves []uint64) (groups int) {
	s.bottoms, n.summary = [Width]set{}, summary{}
	clear(n.rows[:s.rows])
	for i, items := range shelves {
		shelf, bottom := uint(i), uint(items)%Width
		if items == 0 {
			n.empty |= only(shelf)
			continue
		}
		var st stack
		for room := s.capacity - 1; items != 0; room, items = room-1, items>>8 {
			if kind := uint(items) % Width; kind != uint(items>>8)%Width {
				if st != 0 {
					n.row(kind).slack += int32(room)
				}
				st = st<<8 | group(kind, room)
				groups++
			}
		}
		n.row(shelf).stack = st
		n.mixed |= only(shelf)
		n.atBottom |= only(bottom)
		s.bottoms[bottom] |= only(shelf)
	}
	for shelves := n.mixed; shelves != 0; shelves = shelves.rest() {
		s.uncover(n, shelves.first(), n.row(shelves.first()).stack)
	}
	return groups
}

// recordMove adds a move to the route.
func (s *searcher) recordMove(n *node, from, to uint) {
	s.route[n.moves%maxRoute] = env.Action(from*Width + to)
	n.moves++
}

// items returns the size of a stack's top group.
func (s *searcher) items(st stack) int {
	if st.below() == 0 {
		return s.capacity - st.room()
	}
	return st.below().room() - st.room()
}

// join moves a whole group onto its own kind.
func (s *searcher) join(n *node, from, to uint) {
	n.noDeadlock = false
	n.put(to, n.row(to).stack-stack(s.items(n.row(from).stack)))
	s.recordMove(n, from, to)
	s.lift(n, from)
}

// open moves the top group of a mixed shelf to an empty one.
func (s *searcher) open(n *node, from uint) {
	st, to := n.row(from).stack, n.empty.first()
	n.put(to, group(st.kind(), s.capacity-s.items(st)))
	n.empty &^= only(to)
	n.row(st.kind()).on |= only(to)
	n.homed |= only(st.kind())
	s.recordMove(n, from, to)
	s.lift(n, from)
}

// split fills a shelf with a part of a group.
func (s *searcher) split(n *node, from, to uint) {
	room := stack(n.row(to).stack.room())
	n.put(to, n.row(to).stack-room)
	n.put(from, n.row(from).stack+room)
	s.recordMove(n, from, to)
}

// lift takes a shelf's top group away.
func (s *searcher) lift(n *node, from uint) {
	st := n.row(from).stack
	kind := st.kind()
	n.row(kind).on &^= only(from)
	n.paired &^= only(kind).when(n.row(kind).on.rest() == 0)
	if st.below() != 0 {
		n.reduceSlack(kind, st.below().room())
	} else if n.row(kind).on&^n.mixed == 0 {
		n.homed &^= only(kind)
		n.leaving &^= only(kind)
	}
	s.uncover(n, from, st.below())
}

// keep gives a kind its first home for good, and sends its other tops there.
func (s *searcher) keep(n *node, kind uint) {
	tops := n.row(kind).on
	home := (tops &^ n.mixed).first()
	s.homes[kind%Width] = uint8(home)
	n.row(home).stack, n.row(kind).on = 0, 0
	n.kept |= only(kind)
	n.paired &^= only(kind)
	for tops &^= only(home); tops != 0; tops = tops.rest() {
		s.uncover(n, tops.first(), n.row(tops.first()).stack)
	}
}

// uncover leaves st on a shelf, less the groups of kept kinds at its top.
func (s *searcher) uncover(n *node, shelf uint, st stack) {
	for ; n.kept.has(st.kind()); st = st.below() {
		s.recordMove(n, shelf, uint(s.homes[st.kind()]))
	}
	n.put(shelf, st)
	if st == 0 {
		n.mixed &^= only(shelf)
		n.empty |= only(shelf)
		return
	}
	kind := st.kind()
	n.paired |= only(kind).when(n.row(kind).on != 0)
	n.row(kind).on |= only(shelf)
	if st.below() == 0 {
		n.mixed &^= only(shelf)
		n.homed |= only(kind)
		n.reduceSlack(kind, s.capacity-st.room())
		n.atBottom &^= only(kind).when(s.bottoms[kind]&n.mixed == 0)
	}
}

func (n *node) reduceSlack(kind uint, by int) {
	n.row(kind).slack -= int32(by)
	n.cannotLeave |= only(kind).when(n.row(kind).slack < 0)
}

// key hashes the node and the kinds that may move next, whatever the order of the shelves.
func (s *searcher) key(n *node, movable set) uint64 {
	key := seed.Mix(seed.Mix(uint64(n.kept)<<Width|uint64(n.leaving)) + uint64(movable))
	for i := range n.rows[:s.rows] {
		key += seed.Mix(uint64(n.rows[i].stack))
	}
	return key
}
