package summary

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/store"
)

// examples is how many puzzles are shown from each end of a cohort.
const examples = 2

// An Example is a puzzle with how the cohort's judges did on it.
type Example struct {
	ID, Puzzle, Route string
	Level             int
	Par, LowerBound   store.Optional[int]

	Episodes, Unaided int
	// Hints is the mean of all episodes, and Gap the mean moves beyond the lower
	// bound of the solved ones; it is infinite without any.
	Hints, Gap float64
	place      int
}

// compare puts the easier first.
func (a Example) compare(b Example) int {
	return cmp.Or(
		cmp.Compare(b.Unaided*a.Episodes, a.Unaided*b.Episodes),
		cmp.Compare(a.Hints, b.Hints),
		cmp.Compare(a.Gap, b.Gap),
		cmp.Compare(a.LowerBound.Value, b.LowerBound.Value),
		cmp.Compare(a.place, b.place))
}

// A ranking keeps the two ends of a cohort's solvable puzzles.
type ranking struct {
	kept   []Example // easiest first
	judges []int
}

func (r *ranking) add(t *tally, p *store.Puzzle) {
	if r.judges == nil {
		for _, e := range t.Judges() {
			r.judges = append(r.judges, slices.Index(t.Groups, e))
		}
	}
	var unaided, hints, gap total
	for _, e := range r.judges {
		unaided.add(pool(t.scores[e], UnaidedRate))
		hints.add(pool(t.scores[e], Hints))
		gap.add(pool(t.scores[e], OverBound))
	}
	if !p.LowerBound.Valid || unaided.episodes == 0 {
		return
	}
	x := Example{
		Level: p.Level, Par: p.Par, LowerBound: p.LowerBound, place: t.whole.puzzles,
		Episodes: unaided.episodes, Unaided: int(unaided.above), Hints: hints.ratio(), Gap: gap.ratio(),
	}
	if gap.episodes == 0 {
		x.Gap = math.Inf(1)
	}
	i, _ := slices.BinarySearchFunc(r.kept, x, Example.compare)
	if len(r.kept) == 2*examples && i == examples {
		return
	}
	x.ID, x.Puzzle, x.Route = strings.Clone(p.ID), strings.Clone(p.Puzzle), strings.Clone(p.Route.Value)
	r.kept = slices.Insert(r.kept, i, x)
	if len(r.kept) > 2*examples {
		r.kept = slices.Delete(r.kept, examples, examples+1)
	}
}

func (r *ranking) conclude(c *Cohort) {
	half := len(r.kept) / 2
	c.Easiest, c.Hardest = r.kept[:half], r.kept[half:]
	slices.Reverse(c.Hardest)
}
