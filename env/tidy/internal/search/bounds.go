package search

// opensNeeded is a lower bound on the extras to come. A kind ends in a home, so it must
// open one unless it is buried at a bottom, or has a home that it is not leaving.
func (s *searcher) opensNeeded(n *node) int {
	return (s.kinds &^ (n.atBottom | n.homed&^n.leaving)).size()
}

// deadlocked reports whether it is proved that the extras owed will not do.
//
// With no other extra, nothing is split, and a kind that has no home but lies at
// a bottom gets none until such a bottom is uncovered. While it waits, its
// groups can only be joined whole to each other. In
//
//	ACCB/BCCA/BABA/-/-
//
// A waits for a B to go and B for an A, and neither has room anywhere, so par
// takes one more move than is owed, however many shelves are empty.
//
// The test plays an easier game, in which no move spoils another, so that their
// order is of no account. Any group of a kind that is not waiting just vanishes.
// So does a waiting group, once another of its kind has been on top with room
// for it. A kind that still waits at the end of that game waits in every real one.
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
