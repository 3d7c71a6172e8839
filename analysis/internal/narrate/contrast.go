package narrate

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/internal/humanize"
)

// rivals returns the agents that can fairly be ranked. Simulated players stand
// in for people and do not compete, and exact is handed the answer.
func (v voice) rivals() []*summary.Group {
	return slices.DeleteFunc(slices.Clone(v.Groups), func(g *summary.Group) bool { return g.Is("exact") || g.Simulated() })
}

// bestAgent contrasts the two leaders.
func (v voice) bestAgent() []string {
	rivals := v.rivals()
	if v.Episodes == 0 || len(rivals) == 0 {
		return nil
	}
	best := v.leader(rivals)
	rate := v.Mean(best, summary.SolveRate)
	solves := "solves " + v.say(rate, "% of the time")
	if detour := v.Mean(best, v.Detour()); detour.Known() {
		solves += ", with " + v.say(detour, " "+v.Detour().Words()) + " on average"
	}
	switch {
	case len(rivals) == 1:
		return []string{fmt.Sprintf("%s %s.", v.who(best), solves)}
	case rate.Value == 0:
		return []string{"none of the agents that compete solves anything."}
	}
	_, next := v.leaders(rivals)
	return []string{fmt.Sprintf("%s leads: it %s. Against %s, which comes next, it %s.", v.who(best), solves, v.who(next), v.contrast(best, next))}
}

func (v voice) leaders(groups []*summary.Group) (best, next *summary.Group) {
	best = v.leader(groups)
	return best, v.leader(slices.DeleteFunc(slices.Clone(groups), func(g *summary.Group) bool { return g == best }))
}

// leader returns the group with the most solves, unless another that is
// not clearly behind it in solves makes clearly fewer moves.
func (v voice) leader(groups []*summary.Group) *summary.Group {
	top := slices.MaxFunc(groups, func(a, b *summary.Group) int {
		return cmp.Compare(v.Mean(a, summary.SolveRate).Value, v.Mean(b, summary.SolveRate).Value)
	})
	best, saved := top, 0.0
	for _, g := range groups {
		moves := v.Difference(top, g, summary.Moves).Value
		if !evident(v.Difference(top, g, summary.SolveRate)) && v.makesFewerMoves(g, top) && moves > saved {
			best, saved = g, moves
		}
	}
	return best
}

func (v voice) makesFewerMoves(g, rival *summary.Group) bool {
	moves := v.Difference(g, rival, summary.Moves)
	return evident(moves) && moves.Value < 0
}

// sweepEnds contrasts the first and last value of each sweep, or, among more
// than two values that have no order, the best and the worst.
func (v voice) sweepEnds() (sentences []string) {
	const mostSweeps = 3
	for _, sweep := range v.Sweeps() {
		line := sweep.Lines[0]
		if sweep.Numbers() == nil && len(line) > 2 {
			slices.SortStableFunc(line, func(a, b summary.SweepPoint) int {
				return cmp.Compare(v.Mean(a.Group, summary.SolveRate).Value, v.Mean(b.Group, summary.SolveRate).Value)
			})
		}
		first, last := line[0].Group, line[len(line)-1].Group
		if v.Difference(last, first, summary.SolveRate).Known() && len(sentences) < mostSweeps {
			sentences = append(sentences, fmt.Sprintf("against %s, %s %s.%s", v.who(first), v.who(last), v.contrast(last, first), v.costs(last, first)))
		}
	}
	return sentences
}

// contrast tells how g differs from its rival on the same puzzles, in solves and in their moves. It goes
// by all solves, since taking an aid away raises the unaided ones even as fewer puzzles are finished.
func (v voice) contrast(g, rival *summary.Group) string {
	rate, moves := v.Difference(g, rival, summary.SolveRate), v.Difference(g, rival, summary.Moves)
	var text string
	switch {
	case !rate.Known():
		return "was not compared puzzle by puzzle"
	case rate.Puzzles < fewestForClaim:
		return "played only " + humanize.Count(rate.Puzzles, "puzzle") + ", too few to tell a difference"
	case evident(rate):
		text = "solves " + v.sayChange(rate, "%% %s puzzles in 100")
	case rate.Value == 0:
		text = "solves as many puzzles"
	default:
		text = "solves about as many puzzles"
	}
	switch {
	case !moves.Known():
		return text
	case moves.Puzzles < fewestForClaim:
		return text + "; both solved only " + humanize.Count(moves.Puzzles, "puzzle") + ", too few to compare moves"
	case evident(moves):
		return text + ", and makes " + v.sayChange(moves, " %s moves") + " where both succeed"
	}
	return text + ", with no clear difference in moves"
}

// costs tells the clear differences in hints and time, as one more sentence.
func (v voice) costs(g, rival *summary.Group) string {
	var changes []string
	for _, m := range []*summary.Metric{summary.Hints, summary.Seconds} {
		if r := v.Difference(g, rival, m); evident(r) {
			changes = append(changes, v.sayChange(r, " %s "+m.Words()))
		}
	}
	if len(changes) == 0 {
		return ""
	}
	return " It takes " + listed(changes) + " an episode."
}
