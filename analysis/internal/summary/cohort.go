package summary

import (
	"maps"
	"math"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/distinct"
)

// The puzzles' own columns that results are about, or are sliced by.
const (
	Par        = "par"
	LowerBound = "lower_bound"
	Length     = "length"
	Level      = "level"
	// InBand is being proved to lie in the advertised band.
	InBand = "in_band"
	// Distinct is differing from every earlier puzzle.
	Distinct = "distinct"
)

// A Cohort is the puzzles of one game in one set. Games are never pooled.
type Cohort struct {
	Set               store.Set
	Game              string
	Puzzles, Episodes int
	Statuses          map[env.Status]int
	// Texts tells whether any of them repeat.
	Texts distinct.Counter
	// Bounds spans the puzzles' lower bounds, which are their pars where proved.
	Bounds env.Band

	// Groups are those that played here. Baseline is the first that is not random.
	Groups   []*Group
	Baseline *Group

	// ByPar and ByLevel are the slices that results are given for, in rising order.
	ByPar, ByLevel []Slice
	// Measures names the columns that results are correlated with.
	Measures         []string
	Easiest, Hardest []Example

	Results []Result
	index   map[Key]int
	mixed   bool // the set holds other games too
}

// Proved reports whether every solvable puzzle has a proved par.
func (c *Cohort) Proved() bool {
	return c.Statuses[env.Bounded]+c.Statuses[env.Unknown]+c.Statuses[""] == 0
}

// Yardstick names what moves are measured from: par, or else its lower bound.
func (c *Cohort) Yardstick() string {
	if c.Proved() {
		return Par
	}
	return LowerBound
}

// Gap returns the metric of moves beyond the yardstick.
func (c *Cohort) Gap() *Metric {
	if c.Proved() {
		return Excess
	}
	return OverBound
}

// Detour returns the metric of moves beyond the best route that is known, which is par where that is proved.
func (c *Cohort) Detour() *Metric {
	if c.Proved() {
		return Excess
	}
	return OverRoute
}

// Players returns the simulated groups.
func (c *Cohort) Players() []*Group { return simulated(c.Groups) }

func simulated(groups []*Group) []*Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !g.Simulated() })
}

// Judges returns those whose results tell difficulty: the simulated players, or else everybody.
func (c *Cohort) Judges() []*Group { return judges(c.Groups) }

// Judges returns those of the whole run.
func (s *Summary) Judges() []*Group { return judges(s.Groups) }

func judges(groups []*Group) []*Group {
	if players := simulated(groups); len(players) > 0 {
		return players
	}
	return groups
}

// Place returns where a slice stands on an axis: for par, at its puzzles' mean.
func (c *Cohort) Place(s Slice) float64 {
	if s.By == Level {
		return s.Middle()
	}
	return c.Get(Key{Slice: s, Metric: LowerBound, Statistic: Mean}).Value
}

// HintTakers returns the groups that took a hint here.
func (c *Cohort) HintTakers() []*Group {
	return slices.DeleteFunc(slices.Clone(c.Groups), func(g *Group) bool { return !(c.Mean(g, Hints).Value > 0) })
}

// Aided reports whether anybody took a hint or the extra shelf.
func (c *Cohort) Aided() bool {
	return slices.ContainsFunc(c.Groups, func(g *Group) bool {
		return c.Mean(g, Hints).Value > 0 || c.Mean(g, ShelfRate).Value > 0
	})
}

// skips reports whether the metric would only repeat another here.
func (c *Cohort) skips(m *Metric) bool { return (m == OverBound || m == OverRoute) && c.Proved() }

// A spread follows which whole numbers occur, for as long as they are few.
type spread struct {
	seen      map[int]bool
	low, high int
}

// mostLevels is that of the largest pack.
const mostLevels = 5000

func (s *spread) add(v int) {
	if s.seen == nil {
		s.seen, s.low, s.high = map[int]bool{}, v, v
	}
	s.low, s.high = min(s.low, v), max(s.high, v)
	if len(s.seen) <= mostLevels {
		s.seen[v] = true
	}
}

// cut returns a slice for each value if there are at most mostLevels, and else
// that many slices or fewer, of equal width but for the last.
func (s *spread) cut(by string) (cuts []Slice) {
	if len(s.seen) <= mostLevels {
		for _, v := range slices.Sorted(maps.Keys(s.seen)) {
			cuts = append(cuts, Slice{by, v, v})
		}
		return cuts
	}
	width := (s.high-s.low)/mostLevels + 1
	for i := range (s.high-s.low)/width + 1 {
		from := s.low + i*width
		cuts = append(cuts, Slice{by, from, from + min(width-1, s.high-from)})
	}
	return cuts
}

// locate returns the index of the slice that holds v, or -1.
func locate(cuts []Slice, v int) int {
	i, _ := slices.BinarySearchFunc(cuts, v, func(s Slice, v int) int { return s.To - v })
	if i == len(cuts) || v < cuts[i].From {
		return -1
	}
	return i
}

func orNaN(cell store.Optional[int]) float64 {
	if !cell.Valid {
		return math.NaN()
	}
	return float64(cell.Value)
}
