package summary

import (
	"fmt"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
)

// A Metric is a ratio of two sums over episodes. For a mean, each episode adds
// its value above the line and one below; an episode with no value adds nothing.
type Metric struct {
	Name string
	// Label names it briefly for people.
	Label string
	// Rate tells that each episode counts as yes or no, and Percent that the
	// ratio is a share of some whole.
	Rate, Percent bool

	// signed tells that it can be negative, as with the extra shelf.
	signed bool
	of     func(e episode, p puzzle) (above, below float64)
	index  int
}

var metrics []*Metric

// The metrics, in the order of the summary table.
var (
	SolveRate     = rate("solve_rate", "Solved", func(e episode) bool { return e.Outcome == store.Solved })
	UnaidedRate   = rate("unaided_rate", "Solved unaided", unaided)
	StuckRate     = rate("stuck_rate", "Stuck", func(e episode) bool { return e.Outcome == store.Stuck })
	QuitRate      = rate("quit_rate", "Quit", func(e episode) bool { return e.Outcome == store.Quit })
	TruncatedRate = rate("truncated_rate", "Truncated", func(e episode) bool { return e.Outcome == store.Truncated })
	ParRate       = withinPar("par_rate", "Within par", 0)
	UnderParRate  = withinPar("under_par_rate", "Under par", -1)

	Excess    = signed(mean("excess", "Moves over par", func(e episode, _ puzzle) (int, bool) { return e.Excess.Value, e.Excess.Valid }))
	OverBound = movesOver("over_bound", "Moves over par's lower bound", func(p puzzle) store.Optional[int] { return p.LowerBound })
	OverRoute = movesOver("over_route", "Moves over the best known route", func(p puzzle) store.Optional[int] { return p.Length })
	ParRatio  = mean("par_ratio", "Moves ÷ par", func(e episode, p puzzle) (float64, bool) {
		return float64(e.Moves) / float64(p.Par.Value), e.Excess.Valid && p.Par.Value > 0
	})
	Moves        = mean("moves", "Moves", func(e episode, _ puzzle) (int, bool) { return e.Moves, e.Outcome == store.Solved })
	UnaidedMoves = mean("unaided_moves", "Unaided moves", func(e episode, _ puzzle) (int, bool) { return e.Moves, unaided(e) })

	Actions  = count("actions", "Actions", func(e episode) int { return e.Actions })
	Effort   = count("effort", "Effort", func(e episode) int { return e.Effort })
	Undos    = count("undos", "Undos", func(e episode) int { return e.Undos })
	Restarts = count("restarts", "Restarts", func(e episode) int { return e.Restarts })
	Seconds  = mean("seconds", "Seconds", func(e episode, _ puzzle) (float64, bool) { return e.Seconds.Value, e.Seconds.Valid })
	Stars    = mean("stars", "Stars", func(e episode, _ puzzle) (int, bool) { return e.Stars.Value, e.Stars.Valid })

	ShelfRate = rate("extra_shelf_rate", "Extra shelf", func(e episode) bool { return e.ExtraShelf })
	Hints     = count("hints", "Hints", func(e episode) int { return e.Hints })
	FreeHints = count("free_hints", "Free hints", func(e episode) int { return e.Hints - e.paidHints })
	PaidHints = count("paid_hints", "Paid hints", func(e episode) int { return e.paidHints })

	// HintKinds and HintTimes each divide all hints among them.
	HintKinds = []*Metric{
		hintKind("hints_forward", "step forward", env.Forward),
		hintKind("hints_take_back", "take back", env.TakeBack),
		hintKind("hints_dead_end", "dead end", env.DeadEnd),
		hintKind("hints_no_help", "no help", env.NoWay, env.NoAdvice),
	}
	HintTimes = []*Metric{hintTime(0), hintTime(1), hintTime(2), hintTime(3), hintTime(4)}
)

// The metrics that get more than a mean over the whole cohort.
var (
	sliced     = []*Metric{SolveRate, UnaidedRate, Excess, OverBound, OverRoute, Moves, Hints, Seconds}
	paired     = []*Metric{SolveRate, UnaidedRate, ParRate, UnderParRate, Excess, Moves, UnaidedMoves, Actions, Undos, Hints, Seconds}
	byMember   = []*Metric{SolveRate, UnaidedRate, Excess, OverBound, OverRoute, Moves, Effort}
	middled    = []*Metric{Excess, Moves, Hints, Seconds}
	correlated = []*Metric{SolveRate, UnaidedRate, Excess, OverBound, OverRoute, Hints, Seconds}
)

// An episode is a stored one, with what its rules make of it.
type episode struct {
	*store.Episode
	paidHints int
}

type puzzle = *store.Puzzle

func unaided(e episode) bool { return e.Outcome == store.Solved && e.Hints == 0 && !e.ExtraShelf }

func define(m Metric) *Metric {
	m.index = len(metrics)
	metrics = append(metrics, &m)
	return &m
}

func mean[T int | float64](name, label string, value func(episode, puzzle) (T, bool)) *Metric {
	return define(Metric{Name: name, Label: label, of: func(e episode, p puzzle) (float64, float64) {
		if v, ok := value(e, p); ok {
			return float64(v), 1
		}
		return 0, 0
	}})
}

func signed(m *Metric) *Metric {
	m.signed = true
	return m
}

func movesOver(name, label string, mark func(puzzle) store.Optional[int]) *Metric {
	return signed(mean(name, label, func(e episode, p puzzle) (int, bool) {
		return e.Moves - mark(p).Value, e.Outcome == store.Solved && mark(p).Valid
	}))
}

func count(name, label string, value func(episode) int) *Metric {
	return define(Metric{Name: name, Label: label, of: func(e episode, _ puzzle) (float64, float64) { return float64(value(e)), 1 }})
}

func rate(name, label string, yes func(episode) bool) *Metric {
	return define(Metric{Name: name, Label: label, Rate: true, Percent: true, of: func(e episode, _ puzzle) (float64, float64) {
		return one(yes(e)), 1
	}})
}

// withinPar counts, wherever par is proved, the episodes solved with at most that excess.
func withinPar(name, label string, most int) *Metric {
	return define(Metric{Name: name, Label: label, Rate: true, Percent: true, of: func(e episode, p puzzle) (float64, float64) {
		return one(e.Excess.Valid && e.Excess.Value <= most), one(p.Par.Valid)
	}})
}

func hintKind(name, label string, kinds ...env.AdviceKind) *Metric {
	return hintShare(name, label, func(_ episode, h store.Hint) bool { return slices.Contains(kinds, h.Kind) })
}

// hintTime counts the hints whose step has its middle in that fifth of the episode, from 0.
func hintTime(fifth int) *Metric {
	return hintShare(fmt.Sprint("hints_fifth_", fifth+1), fmt.Sprint("fifth ", fifth+1), func(e episode, h store.Hint) bool {
		return 5*(2*h.Step+1)/(2*max(e.Actions, h.Step+1)) == fifth
	})
}

func hintShare(name, label string, counts func(episode, store.Hint) bool) *Metric {
	return define(Metric{Name: name, Label: label, Percent: true, of: func(e episode, _ puzzle) (above, below float64) {
		for _, hint := range e.HintLog {
			above += one(counts(e, hint))
		}
		return above, float64(len(e.HintLog))
	}})
}

func one(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
