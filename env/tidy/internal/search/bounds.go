package search

// opensNeeded is a lower bound on the extras to come, in O(1) time. Every kind
// ends in a home, and only an open puts a new kind at the bottom of a shelf:
//
//	1 ABAB    A lies at a bottom, and has a home once that is uncovered.
//	2 AABB    B lies at none, so every route opens a home for it.
//	3 ....    Par is at least 4 joins and 1 open, and that is enough.
//
// A kind that has promised to leave its home must likewise open another, unless
// it lies at the bottom of a mixed shelf.
func (s *searcher) opensNeeded(n *node) int {
	return (s.kinds &^ (n.atBottom | n.homed&^n.leaving)).size()
}

// deadlocked reports whether it is proved that the opens needed will not do.
//
// With no other extra, nothing is split, and a kind that has no home but lies at
// a bottom gets none until such a bottom is uncovered. While it waits, its
// groups can only be joined whole to each other:
//
//	1 ACCB    A waits for shelf 1, and so for its B to go.
//	2 BCCA    B waits for shelf 2 or 3, and so for an A to go.
//	3 BABA    Neither has room on its own kind, so one must open a home too.
//	4 ....    Only C needs an open, yet par is 7 joins and 2 extras,
//	5 ....    however many shelves are empty.
//
// The test plays an easier game, in which no move spoils another, so that their
// order is of no account. Any group of a kind that is not waiting just vanishes.
// So does a waiting group, once another of its kind has been on top with room
// for it, if its kind has the slack to lose it.
//
// Invariant: the easier game removes every group that a real one can, so a kind
// that still waits at its end waits in every real game. It passes each group
// once, and looks again at a stalled shelf only when that shelf's kind gains
// room or a home: O(groups × shelves) time at worst.
func (s *searcher) deadlocked(n *node) bool {
	var kinds [Width]struct {
		once, twice uint8 // bit r−1 tells that one, or two, groups have had room for r items
		stalled     set   // the shelves that stand still under this kind
	}
	var stacks [Width]stack // of the stalled shelves
	waiting, stalled := n.atBottom&^n.homed, set(0)
	for todo := n.mixed; todo != 0 && waiting != 0; {
		shelf := todo.first()
		st, fresh := n.row(shelf).stack, !stalled.has(shelf)
		if !fresh {
			st = stacks[shelf]
		}
		for ; st.below() != 0; st, fresh = st.below(), true {
			if !waiting.has(st.kind()) {
				continue
			}
			kind, own := &kinds[st.kind()], uint8(1)<<st.room()-1
			if fresh && own != 0 {
				kind.twice |= kind.once & own
				kind.once |= own
				todo |= kind.stalled
			}
			others, span := kind.once&^own|kind.twice, st.below().room()
			if others>>uint(span-st.room()-1)&1 == 0 || int(n.row(st.kind()).slack) < span {
				break
			}
		}
		kind := &kinds[st.kind()]
		if st.below() == 0 {
			waiting &^= only(st.kind())
			todo |= kind.stalled
			kind.stalled = 0
		} else {
			kind.stalled |= only(shelf)
		}
		stacks[shelf], stalled, todo = st, stalled|only(shelf), todo&^only(shelf)
	}
	return waiting != 0
}
