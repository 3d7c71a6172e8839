package search

import "github.com/parlab/parlab/internal/seed"

// Whether a room can be solved depends only on its borders, the places where
// one kind lies on another (Ito and others, "Sorting balls and water", 2022).
// These rooms have the same two, both of A on B:
//
//	1 BA..    BAAA
//	2 BBBA    BBBA
//	3 AA..    ....
//
// The borders fix which items are uncovered and how much room each kind has on
// mixed shelves. A kind whose uncovered items fit there can give up its homes
// by pouring them out, and any other kind needs just one. So what can be done
// next is the same in all rooms with the same borders, mid-game ones included.
//
// Invariant: each step of this search removes one border, and no move adds one.
// No set of borders is tried twice, so the nodes are at most the product of the
// shelves' numbers of groups.

// anyRoute looks for a route of any length, and spoils n. If it returns while
// the search is not unwinding, it has proved that there is none.
func (s *searcher) anyRoute(n *node) {
	// A kind that cannot leave must hold a shelf anyhow, so keeping it costs nothing.
	for mustKeep := n.paired & n.cannotLeave; mustKeep != 0; mustKeep = n.paired & n.cannotLeave {
		s.keep(n, mustKeep.first())
	}
	if n.mixed == 0 {
		s.finishRoute(n)
		return
	}
	key := n.bordersKey()
	if s.table.bound(key) == never {
		return
	}
	s.countNode()
	if s.unwinding {
		return
	}
	for _, kinds := range [...]set{n.homed & n.paired, n.paired &^ n.homed, s.kinds &^ n.paired &^ n.atBottom, n.atBottom &^ n.paired} {
		for ; kinds != 0; kinds = kinds.rest() {
			for sources := n.row(kinds.first()).on & n.mixed; sources != 0; sources = sources.rest() {
				child := s.fork(n)
				if s.removeBorder(child, sources.first()) {
					s.anyRoute(child)
					if s.unwinding {
						return
					}
				}
			}
		}
	}
	s.storeBound(key, never)
}

// bordersKey hashes the mixed shelves without the sizes of their top groups.
func (n *node) bordersKey() (key uint64) {
	for shelves := n.mixed; shelves != 0; shelves = shelves.rest() {
		key += seed.Mix(seed.Mix(uint64(n.row(shelves.first()).stack | 7)))
	}
	return key
}

// removeBorder moves the top group off a mixed shelf, and reports whether it could.
func (s *searcher) removeBorder(n *node, from uint) bool {
	if homes := n.row(n.row(from).stack.kind()).on &^ n.mixed; homes != 0 {
		s.join(n, from, homes.first())
		return true
	}
	if s.pourOut(n, from) {
		return true
	}
	if n.empty == 0 && !s.emptyHome(n) {
		return false
	}
	s.open(n, from)
	return true
}

// emptyHome empties a home, and reports whether any could be.
func (s *searcher) emptyHome(n *node) bool {
	candidates := n.homed & n.paired
	for kinds := candidates; kinds != 0; kinds = kinds.rest() {
		if homes := n.row(kinds.first()).on &^ n.mixed; homes.rest() != 0 {
			s.join(n, homes.rest().first(), homes.first())
			return true
		}
	}
	for kinds := candidates; kinds != 0; kinds = kinds.rest() {
		if s.pourOut(n, (n.row(kinds.first()).on &^ n.mixed).first()) {
			return true
		}
	}
	return false
}

// pourOut pours a shelf's top group onto the other tops of its kind, the roomiest
// first. If they lack the room, it changes nothing and reports false.
func (s *searcher) pourOut(n *node, from uint) bool {
	for {
		total, most, to := 0, 0, uint(0)
		for targets := n.row(n.row(from).stack.kind()).on &^ only(from); targets != 0; targets = targets.rest() {
			room := n.row(targets.first()).stack.room()
			total += room
			if room > most {
				most, to = room, targets.first()
			}
		}
		switch items := s.items(n.row(from).stack); {
		case items > total:
			return false
		case items <= most:
			s.join(n, from, to)
			return true
		}
		s.split(n, from, to)
	}
}
