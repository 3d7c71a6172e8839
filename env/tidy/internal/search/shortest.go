package search

// never is more extras than any route has.
const never = 1 << 14

// descend looks for a way to the goal with at most left extras, and spoils n. If
// it finds one it sets s.best. Otherwise it returns a lower bound, above left,
// on the extras of any way that honours the node's promises.
//
// The search is small because it settles a kind's fate as soon as the kind has a
// home and another top. Either a route always gives the kind a home from here
// on, or it does not. If it does, then sending every group to the present home
// as it comes up is as good: that takes no extra, holds one shelf where the
// route held one or more, and only uncovers the other kinds sooner. So one
// branch keeps the kind and has no more choices about it. The other promises
// that the kind leaves, which its slack or the bound mostly forbids at once.
// But it cannot be left out, since leaving frees a shelf:
//
//	         keep A    A leaves
//	1 BA.    B..       BAA
//	2 BBC    BBC       BBC       Once A is kept, C has nowhere to go.
//	3 ACC    ACC       ACC       Once it has left, C can open shelf 4.
//	4 A..    AA.       ...
//
// Invariant: every route from n honours the promises of one branch. The cost is
// exponential in the kinds that are not kept.
func (s *searcher) descend(n *node, left int) int {
	bound := never
	for n.leaving&n.cannotLeave == 0 {
		undecided := n.paired & n.homed &^ n.leaving
		if mustKeep := undecided & n.cannotLeave; mustKeep != 0 {
			s.keep(n, mustKeep.first())
			continue
		}
		spare := left - s.opensNeeded(n)
		switch kind := undecided.first(); {
		case spare < 0:
			return min(bound, left-spare)
		case undecided == 0:
			return min(bound, s.visit(n, s.kinds, left, spare))
		case spare == 0 && !n.atBottom.has(kind): // it could not pay for another home
			bound = min(bound, left+1)
			s.keep(n, kind)
		default:
			child := s.fork(n)
			s.keep(child, kind)
			bound = min(bound, s.descend(child, left))
			if s.unwinding {
				return 0
			}
			n.leaving |= only(kind)
		}
	}
	return bound
}

// visit is descend for a node in which no kind waits for its fate, and only the
// given kinds may move next. Of the extras that are left, spare are beyond opensNeeded.
func (s *searcher) visit(n *node, kinds set, left, spare int) int {
	if n.mixed == 0 {
		s.finishRoute(n)
		return 0
	}
	bound := never
	complete := s.choose(n, kinds, spare)
	if !complete {
		bound = left + 1
	}
	switch len(n.choices) {
	case 0:
		return bound
	case 1: // not worth a copy or a look in the table
		return min(bound, s.try(n, n.choices[0], left, spare))
	}
	if spare == 0 && !n.noDeadlock { // a spare extra could pay for a deadlock
		if s.deadlocked(n) {
			return left + 1
		}
		n.noDeadlock = true
	}
	key := s.key(n, kinds)
	if known := s.table.bound(key); known > left {
		return known
	}
	for _, c := range n.choices {
		bound = min(bound, s.try(s.fork(n), c, left, spare))
		if s.unwinding {
			return 0
		}
	}
	s.storeBound(key, bound)
	return bound
}

// try makes a move in n and goes on from there.
func (s *searcher) try(n *node, c choice, left, spare int) int {
	s.countNode()
	if s.unwinding {
		return 0
	}
	from, to := uint(c.from), uint(c.to)
	kind := only(n.row(from).stack.kind())
	switch c.moveType {
	case joining:
		s.join(n, from, to)
		return s.descend(n, left)
	case splitting:
		s.split(n, from, to)
		return 1 + s.visit(n, kind, left-1, spare-1)
	}
	n.leaving |= kind.when(c.moveType == openingToLeave)
	s.open(n, from)
	return 1 + s.descend(n, left-1)
}
