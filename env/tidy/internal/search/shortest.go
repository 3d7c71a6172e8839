package search

// A move is one of four sorts. It joins a whole group to its kind, opens a home
// on an empty shelf, splits a group, or takes a whole home to an empty shelf,
// which is useless. Only a join lowers the number of groups, by one, and at the
// goal there is one group of each kind. So a route has groups − kinds joins,
// whatever it does, and the search counts only its extras: opens and splits.

// never is more extras than any route has.
const never = 1 << 14

// owed is a lower bound on the extras to come. A kind ends in a home, so it must
// open one unless it is buried at a bottom, or has a home that it is not leaving.
func (s *searcher) owed(n *node) int {
	return (s.kinds &^ (n.buried | n.homed&^n.leaving)).size()
}

// descend looks for a way to the goal with at most left extras, and spoils n. If
// it finds one it sets s.found. Otherwise it returns a lower bound, above left,
// on the extras of any way that honours the node's promises.
//
// The search is small because it settles a kind's fate as soon as the kind has a
// home and another top. Either a route always gives the kind a home from here
// on, or it does not. If it does, then sending every group to the present home
// as it comes up is as good: that takes no extra, holds one shelf where the
// route held one or more, and only uncovers the other kinds sooner. So one
// branch keeps the kind and has no more choices about it. The other promises
// that the kind leaves, which its slack or the bound mostly forbids at once.
func (s *searcher) descend(n *node, left int) int {
	bound := never
	for {
		if n.leaving&n.rooted != 0 {
			return bound
		}
		if owed := s.owed(n); owed > left {
			return min(bound, owed)
		}
		undecided := n.paired & n.homed &^ n.leaving
		if undecided == 0 {
			return min(bound, s.visit(n, left))
		}
		if sure := undecided & n.rooted; sure != 0 {
			s.keep(n, sure.first())
			continue
		}
		kind := undecided.first()
		if owed := s.owed(n); owed == left && !n.buried.has(kind) {
			bound = min(bound, owed+1)
			s.keep(n, kind)
			continue
		}
		child := *n
		s.keep(&child, kind)
		if bound = min(bound, s.descend(&child, left)); s.over {
			return bound
		}
		n.leaving |= only(kind)
	}
}

// visit tries the moves of a node in which no kind waits for its fate.
func (s *searcher) visit(n *node, left int) int {
	if n.mixed == 0 {
		s.arrive(n)
		return 0
	}
	if n.paired|n.empty == 0 {
		return never
	}
	key := s.key(n)
	if known := s.table.bound(key); known > left {
		return known
	}
	bound := s.expand(n, s.kinds, left)
	if !s.over {
		s.learn(key, bound)
	}
	return bound
}

// expand tries the moves of the given kinds: joins, then opens, then splits.
func (s *searcher) expand(n *node, kinds set, left int) int {
	if s.tick(); s.over {
		return 0
	}
	var child node
	bound := never
	for paired := n.paired & kinds; paired != 0; paired = paired.rest() {
		tops := n.on[paired.first()]
		for sources := tops; sources != 0; sources = sources.rest() {
			from := sources.first()
			items := s.items(n.stacks[from])
			for targets := tops &^ only(from); targets != 0; targets = targets.rest() {
				if to := targets.first(); items <= n.stacks[to].room() {
					child = *n
					s.join(&child, from, to)
					if bound = min(bound, s.descend(&child, left)); s.over {
						return 0
					}
				}
			}
		}
	}
	owing := s.kinds &^ (n.buried | n.homed)
	spare := left - s.owed(n)
	if n.empty != 0 {
		for pass, wanted := range [...]set{owing & n.paired, owing &^ n.paired, n.paired &^ owing, s.kinds &^ owing &^ n.paired} {
			if pass == 2 && spare == 0 {
				bound = min(bound, left+1)
				break
			}
			for wanted &= kinds; wanted != 0; wanted = wanted.rest() {
				for sources := n.on[wanted.first()] & n.mixed; sources != 0; sources = sources.rest() {
					child = *n
					s.open(&child, sources.first())
					if bound = min(bound, 1+s.descend(&child, left-1)); s.over {
						return 0
					}
				}
			}
		}
	}
	for paired := n.paired & kinds; paired != 0; paired = paired.rest() {
		tops := n.on[paired.first()]
		if tops.rest().rest()|n.empty == 0 {
			continue
		}
		for sources := tops; sources != 0; sources = sources.rest() {
			from := sources.first()
			items := s.items(n.stacks[from])
			for targets := tops &^ only(from); targets != 0; targets = targets.rest() {
				if to := targets.first(); items > n.stacks[to].room() && n.stacks[to].room() > 0 {
					if spare == 0 {
						return min(bound, left+1)
					}
					child = *n
					s.split(&child, from, to)
					if bound = min(bound, 1+s.expand(&child, only(paired.first()), left-1)); s.over {
						return 0
					}
				}
			}
		}
	}
	return bound
}
