package search

// A choice is a move that the search may try.
type choice struct {
	moveType moveType
	from, to uint8
	_        uint8 // four bytes move in one instruction
}

type moveType uint8

const (
	joining        moveType = iota
	opening                 // whose kind's fate is left open
	openingToLeave          // an opening whose kind must leave the home again
	splitting               // after which the same kind moves again
)

// choose lists the moves of the given kinds in n.choices, the likeliest first.
// Splits, and opens that opensNeeded does not count, need a spare extra. It
// reports false if it may have left some out for want of one.
//
// Invariant: if all kinds may move and a shortest route fits the extras, then one
// begins with a listed move. It takes O(shelves²) time at worst.
func (s *searcher) choose(n *node, kinds set, spare int) (complete bool) {
	n.choices = n.choices[:0]
	canOpen := kinds.when(n.empty != 0) &^ n.kept
	needHome := canOpen &^ (n.atBottom | n.homed)
	s.chooseOpens(n, needHome&n.paired, spare > 0)
	splittable := s.chooseJoins(n, kinds&n.paired)
	s.chooseOpens(n, needHome&^n.paired, false)
	if spare == 0 {
		return splittable|n.empty == 0
	}
	s.chooseOpens(n, canOpen&^needHome&n.paired, true)
	s.chooseOpens(n, canOpen&^needHome&^n.paired, false)
	s.chooseSplits(n, splittable)
	return true
}

// chooseJoins also returns the kinds that have a split worth trying. A split is
// rarely needed, but here 4>1 4>3 moves a pair that fits nowhere whole, and any
// join is a dead end:
//
//	1 BBD.         BBDD         BBDD
//	2 CCCC         CCCC         CCCC
//	3 BBD.   4>1   BBD.   4>3   BBDD
//	4 ADD.         AD..         A...
//	5 AAA.         AAA.         AAA.
//
// A split uncovers nothing and frees no shelf, so it can wait until just before
// its kind's next move, and only that kind is offered the move after it. Two
// moves in a row between the same two shelves equal one at most, so a split is
// of use only with a third shelf: another top, or an empty one.
func (s *searcher) chooseJoins(n *node, kinds set) (splittable set) {
	for ; kinds != 0; kinds = kinds.rest() {
		tops := n.row(kinds.first()).on
		for targets := tops & n.hasRoom; targets != 0; targets = targets.rest() {
			to := targets.first()
			room := n.row(to).stack.room()
			for sources := tops &^ only(to); sources != 0; sources = sources.rest() {
				if from := sources.first(); s.items(n.row(from).stack) <= room {
					n.choices = append(n.choices, choice{moveType: joining, from: uint8(from), to: uint8(to)})
				} else if tops.rest().rest()|n.empty != 0 {
					splittable |= only(kinds.first())
				}
			}
		}
	}
	return splittable
}

// chooseOpens offers each kind one empty shelf; they are all alike. If the kind
// is then kept, all its tops follow, whichever went first. So any group but the
// first is only offered a home that it must leave, and only if its slack allows:
//
//	         1>4     2>4     3>2 4>3
//	1 AAAB   AAA.    AAAB    AAAB
//	2 BCCB   BCCB    BCC.    BCCC      Keeping B is a dead end after either open.
//	3 ACBC   ACBC    ACBC    ACBB      Only after 2>4 can B leave again,
//	4 ....   B...    B...    ....      and the room can be solved.
func (s *searcher) chooseOpens(n *node, kinds set, mayLeave bool) {
	for ; kinds != 0; kinds = kinds.rest() {
		kind := n.row(kinds.first())
		sources := kind.on & n.mixed
		if sources == 0 {
			continue
		}
		n.choices = append(n.choices, choice{moveType: opening, from: uint8(sources.first())})
		for sources = sources.rest(); mayLeave && sources != 0; sources = sources.rest() {
			if from := sources.first(); int(kind.slack) >= n.row(from).stack.below().room() {
				n.choices = append(n.choices, choice{moveType: openingToLeave, from: uint8(from)})
			}
		}
	}
}

func (s *searcher) chooseSplits(n *node, kinds set) {
	for ; kinds != 0; kinds = kinds.rest() {
		tops := n.row(kinds.first()).on
		for targets := tops & n.hasRoom; targets != 0; targets = targets.rest() {
			to := targets.first()
			for sources := tops &^ only(to); sources != 0; sources = sources.rest() {
				if from := sources.first(); s.items(n.row(from).stack) > n.row(to).stack.room() {
					n.choices = append(n.choices, choice{moveType: splitting, from: uint8(from), to: uint8(to)})
				}
			}
		}
	}
}
