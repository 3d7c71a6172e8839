package tune

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// A slot is one row of the pack that is still to be filled.
type slot struct {
	row int
	// place is the target on the metric's scale, where a tolerance is one unit.
	place float64
	// smallest and largest are the sizes that the pinned levels around it allow.
	smallest, largest int
}

// The bonuses of the designer's levels. With the first, one beats a perfect new
// level wherever it misses by under 0.7 tolerances, which leaves room for the
// error of its estimate. With the second, it does so whatever it misses by.
const ownBonus, keepBonus = 0.5, 1e6

// cost is what it costs to fill s with c.
func cost(s slot, c *candidate) float64 {
	miss := c.place - s.place
	return miss*miss - c.bonus
}

// match gives each slot a candidate of its own at the least total cost, which
// it returns too. The field must be sorted by place, and no shorter than slots.
//
// The cost is convex in the miss, so two pairs that cross can be uncrossed for
// nothing. Some best matching therefore keeps both sides in order, and only has
// to choose which candidates to skip: O(slots × field) time, and as many bits.
func match(ctx context.Context, slots []slot, field []*candidate) (picks []*candidate, total float64) {
	order := ranking(slots, func(s slot) float64 { return s.place })
	// least[skips] is the cost of the slots so far, with at most that many skips.
	least := make([]float64, len(field)-len(slots)+1)
	skipped := make([]uint64, len(slots)*len(least)/64+1)
	for i := 0; i < len(order) && ctx.Err() == nil; i++ {
		for skips := range least {
			least[skips] += cost(slots[order[i]], field[i+skips])
			if skips > 0 && least[skips-1] <= least[skips] {
				least[skips] = least[skips-1]
				bit := i*len(least) + skips
				skipped[bit/64] |= 1 << (bit % 64)
			}
		}
	}
	picks = make([]*candidate, len(slots))
	skips := len(least) - 1
	total = least[skips]
	for i := len(order) - 1; i >= 0; {
		if bit := i*len(least) + skips; skipped[bit/64]>>(bit%64)&1 == 1 {
			skips--
		} else {
			picks[order[i]] = field[i+skips]
			i--
		}
	}
	return picks, total
}

// ranking returns the indices of items in rising order of key, ties in place.
func ranking[T any](items []T, key func(T) float64) []int {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(key(items[a]), key(items[b])) })
	return order
}

// assign fills the slots as a whole, so that sizes never shrink from one to the
// next. It returns nil if no such choice exists. With one size the choice is the
// best; with more, each size gets a run of slots, and the cuts between the runs
// are moved for as long as that helps.
func assign(ctx context.Context, slots []slot, field []*candidate) []*candidate {
	l := newSizeRuns(slots, field)
	cuts := l.firstCuts()
	if cuts == nil {
		return nil
	}
	for step := len(slots)/4 + 1; step > 0 && len(l.sizes) > 1 && ctx.Err() == nil; {
		if better := l.moveACut(ctx, cuts, step); better != nil {
			cuts = better
		} else {
			step /= 2
		}
	}
	picks := make([]*candidate, 0, len(slots))
	for i, size := range l.sizes {
		run, _ := match(ctx, slots[cuts[i]:cuts[i+1]], size)
		picks = append(picks, run...)
	}
	return picks
}

// sizeRuns divide slots among sizes: sizes[i] fills slots[cuts[i]:cuts[i+1]].
type sizeRuns struct {
	slots []slot
	sizes [][]*candidate     // in rising order of size, each sorted by place
	costs map[[3]int]float64 // of a size's run, by size and cuts
}

func newSizeRuns(slots []slot, field []*candidate) *sizeRuns {
	field = slices.Clone(field)
	slices.SortStableFunc(field, func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(a.size, b.size), cmp.Compare(a.place, b.place))
	})
	l := &sizeRuns{slots: slots, costs: map[[3]int]float64{}}
	for from, i := 0, 1; i <= len(field); i++ {
		if i == len(field) || field[i].size != field[from].size {
			l.sizes, from = append(l.sizes, field[from:i]), i
		}
	}
	return l
}

func (s slot) allows(size int) bool { return s.smallest <= size && size <= s.largest }

// firstCuts returns the best cuts if slots could share their nearest candidate,
// among those that give no size more slots than it has candidates; or nil.
func (l *sizeRuns) firstCuts() []int {
	type prefix struct {
		cost float64
		cuts []int // nil where the prefix cannot be filled
	}
	best := make([]prefix, len(l.slots)+1)
	best[0].cuts = []int{0}
	for _, size := range l.sizes {
		nearest := make([]float64, len(l.slots))
		for i, s := range l.slots {
			nearest[i] = nearestCost(s, size)
		}
		for end := len(l.slots); end >= 0; end-- {
			chosen, run := best[end], 0.0
			for start := end - 1; start >= max(0, end-len(size)) && l.slots[start].allows(size[0].size); start-- {
				run += nearest[start]
				if p := best[start]; p.cuts != nil && (chosen.cuts == nil || p.cost+run < chosen.cost) {
					chosen = prefix{p.cost + run, p.cuts}
				}
			}
			if chosen.cuts != nil {
				best[end] = prefix{chosen.cost, append(slices.Clip(chosen.cuts), end)}
			}
		}
	}
	return best[len(l.slots)].cuts
}

func nearestCost(s slot, sorted []*candidate) float64 {
	i, _ := slices.BinarySearchFunc(sorted, s.place, func(c *candidate, place float64) int { return cmp.Compare(c.place, place) })
	miss := min(math.Abs(sorted[max(i-1, 0)].place-s.place), math.Abs(sorted[min(i, len(sorted)-1)].place-s.place))
	return miss * miss
}

// moveACut returns cheaper cuts, made by moving one by step and pushing along
// those that it passes; or nil.
func (l *sizeRuns) moveACut(ctx context.Context, cuts []int, step int) []int {
	for moved := 1; moved < len(cuts)-1; moved++ {
		for _, to := range []int{max(cuts[moved]-step, 0), min(cuts[moved]+step, len(l.slots))} {
			trial := slices.Clone(cuts)
			for i := range trial {
				if i == moved || i < moved && trial[i] > to || i > moved && trial[i] < to {
					trial[i] = to
				}
			}
			if l.cost(ctx, trial) < l.cost(ctx, cuts) {
				return trial
			}
		}
	}
	return nil
}

func (l *sizeRuns) cost(ctx context.Context, cuts []int) (total float64) {
	for i, size := range l.sizes {
		key, run := [3]int{i, cuts[i], cuts[i+1]}, l.slots[cuts[i]:cuts[i+1]]
		if len(run) > len(size) || slices.ContainsFunc(run, func(s slot) bool { return !s.allows(size[0].size) }) {
			return math.Inf(1)
		}
		if _, known := l.costs[key]; !known {
			_, l.costs[key] = match(ctx, run, size)
		}
		total += l.costs[key]
	}
	return total
}

// shortlist returns the candidates of the best assignment, then those of the
// best among the rest, and so on, depth times in all.
func shortlist(ctx context.Context, slots []slot, field []*candidate, depth int) []*candidate {
	if len(field) <= depth*len(slots) {
		return field
	}
	var listed []*candidate
	for range depth {
		picks := assign(ctx, slots, field)
		listed, field = append(listed, picks...), without(field, picks)
	}
	return listed
}

// without returns the candidates of field that are not among gone.
func without(field, gone []*candidate) []*candidate {
	isGone := make(map[*candidate]bool, len(gone))
	for _, c := range gone {
		isGone[c] = true
	}
	return only(field, func(c *candidate) bool { return !isGone[c] })
}

func only(field []*candidate, keep func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(field), func(c *candidate) bool { return !keep(c) })
}
