package narrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
)

// findings returns all that is to be said of one cohort.
func findings(s *summary.Summary, c *summary.Cohort) (all []string) {
	v := voice{Cohort: c, run: s}
	for _, sentence := range slices.Concat(v.par(), v.sweepEnds(), v.bestAgent(), v.players(), v.ladder(), v.hintUse(), v.bestPredictor()) {
		all = append(all, opened(sentence, s))
	}
	return all
}

// typical returns the judge whose unaided rate is nearest to a half, and so has the most to tell.
func (v voice) typical() *summary.Group {
	return slices.MinFunc(v.Judges(), func(a, b *summary.Group) int {
		return cmp.Compare(math.Abs(v.Mean(a, summary.UnaidedRate).Value-0.5), math.Abs(v.Mean(b, summary.UnaidedRate).Value-0.5))
	})
}

func (v voice) par() (sentences []string) {
	mean := func(column string) summary.Result { return v.Get(summary.Key{Metric: column, Statistic: summary.Mean}) }
	switch unproved := v.Statuses[env.Bounded] + v.Statuses[env.Unknown]; {
	case !mean(summary.LowerBound).Known():
		return []string{"no puzzle can be solved."}
	case v.Proved() && v.Bounds.Low == v.Bounds.High:
		sentences = append(sentences, fmt.Sprintf("par, the fewest moves that solve a puzzle, is %d.", v.Bounds.Low))
	case v.Proved():
		sentences = append(sentences, fmt.Sprintf("par, the fewest moves that solve a puzzle, averages %s and runs from %d to %d.",
			v.say(mean(summary.Par), ""), v.Bounds.Low, v.Bounds.High))
	case mean(summary.Length).Known():
		sentences = append(sentences, fmt.Sprintf("par is not proved for %s. On average it is at least %s, and the best known routes take %s.",
			humanize.Count(unproved, "puzzle"), v.say(mean(summary.LowerBound), " moves"), v.say(mean(summary.Length), "")))
	default:
		sentences = append(sentences, "no route is known for any puzzle.")
	}
	if band := v.Get(summary.Key{Metric: summary.InBand, Statistic: summary.Share}); band.Known() {
		sentences = append(sentences, fmt.Sprintf("the game advertises a par of %s, which is proved for %s.",
			summary.BandWords(v.Set.Advertised), v.say(band, "% of the puzzles")))
	}
	if v.Texts.Repeats() {
		sentences = append(sentences, "the set has repeats: "+v.Texts.String()+".")
	}
	if n := v.Statuses[env.Unsolvable]; n > 0 {
		sentences = append(sentences, fmt.Sprintf("the shares solved include %s proved unsolvable.", humanize.Count(n, "puzzle")))
	}
	return sentences
}

// players tells how the weakest and the strongest simulated player fare. Those of a sweep
// are left to sweepEnds, since their aids may differ.
func (v voice) players() []string {
	players := slices.DeleteFunc(v.Players(), func(g *summary.Group) bool {
		return g.Members[0].Sweep != "" || !v.Mean(g, summary.SolveRate).Known()
	})
	if len(players) == 0 {
		return nil
	}
	slices.SortStableFunc(players, func(a, b *summary.Group) int {
		return cmp.Compare(v.Mean(a, summary.SolveRate).Value, v.Mean(b, summary.SolveRate).Value)
	})
	var parts []string
	for _, g := range slices.Compact([]*summary.Group{players[0], players[len(players)-1]}) {
		part := v.who(g) + " solves " + v.say(v.Mean(g, summary.SolveRate), "% of the time")
		if g.Aided() {
			part += ", and " + v.say(v.Mean(g, summary.UnaidedRate), "% without help")
		}
		parts = append(parts, part)
	}
	return []string{strings.Join(parts, "; ") + "."}
}

// bestPredictor names the measure that goes most closely with the typical judge's results.
func (v voice) bestPredictor() []string {
	if len(v.Groups) == 0 || len(v.Measures) == 0 || v.Puzzles < fewestForClaim {
		return nil
	}
	g := v.typical()
	for _, m := range []*summary.Metric{summary.UnaidedRate, summary.Hints, v.Detour()} {
		var best summary.Result
		for _, measure := range v.Measures {
			if r := v.Correlation(g, m, measure); beyondLuck(r) && math.Abs(r.Value) > math.Abs(best.Value) {
				best = r
			}
		}
		if best.Measure == "" {
			continue
		}
		side := "higher"
		if best.Value > 0 == (m == summary.UnaidedRate) {
			side = "lower"
		}
		text := fmt.Sprintf("the best sign of a hard puzzle for %s is the measure “%s”: the %s it is, the harder. The link is %s",
			v.who(g), v.run.MeasureWords(best.Measure), side, strength(best.Value))
		if v.brief {
			return []string{text + "."}
		}
		text += fmt.Sprintf(". Its correlation with the %s is %s", m.Words(), v.say(best, ""))
		if par := v.Correlation(g, m, v.Yardstick()); par.Known() && best.Measure != par.Measure {
			text += fmt.Sprintf(", and that of %s is %s", v.run.MeasureWords(par.Measure), v.say(par, ""))
		}
		return []string{text + "."}
	}
	if v.brief {
		return nil
	}
	return []string{"no measure clearly tells which puzzles are hard for " + v.who(g) + "."}
}

func strength(correlation float64) string {
	switch size := math.Abs(correlation); {
	case size < 0.3:
		return "weak"
	case size < 0.6:
		return "moderate"
	}
	return "strong"
}

// beyondLuck asks for three standard errors, since the best of many measures would often pass two by chance.
func beyondLuck(r summary.Result) bool {
	return r.Puzzles >= fewestForClaim && math.Atanh(math.Abs(r.Value))*math.Sqrt(float64(r.Puzzles-3)) > 3
}

func (v voice) ladder() []string {
	if len(v.ByLevel) < 2 || len(v.Groups) == 0 {
		return nil
	}
	g, first, last := v.typical(), v.ByLevel[0], v.ByLevel[len(v.ByLevel)-1]
	text := fmt.Sprintf("the share that %s solves without help goes from %s at level %s to %s at level %s.", v.who(g),
		v.say(v.MeanIn(first, g, summary.UnaidedRate), "%"), first.Label(), v.say(v.MeanIn(last, g, summary.UnaidedRate), "%"), last.Label())
	var judged, harder, easier int
	for _, level := range v.ByLevel[1:] {
		rise := v.Get(summary.Key{Agent: g, Slice: level, Metric: summary.UnaidedRate.Name, Statistic: summary.Rise})
		if rise.Episodes < 2*fewestForClaim { // both levels together
			continue
		}
		judged++
		if rise.High < 0 {
			harder++
		} else if rise.Low > 0 {
			easier++
		}
	}
	if judged > 0 {
		text += fmt.Sprintf(" Of %s from a level to the next, %d clearly got harder and %d easier.", humanize.Count(judged, "step"), harder, easier)
	}
	return []string{text}
}

func (v voice) hintUse() []string {
	takers := v.HintTakers()
	if len(takers) == 0 {
		return nil
	}
	slices.SortStableFunc(takers, func(a, b *summary.Group) int {
		return cmp.Compare(v.Mean(b, summary.Hints).Value, v.Mean(a, summary.Hints).Value)
	})
	most, least := takers[0], takers[len(takers)-1]
	text := v.who(most) + " takes " + v.say(v.Mean(most, summary.Hints), " hints an episode")
	if paid := v.Mean(most, summary.PaidHints).Value; paid > 0 {
		text += ", and pays for " + humanize.Percent(paid/v.Mean(most, summary.Hints).Value) + " of them"
	}
	if most != least {
		text += "; " + v.who(least) + " takes " + v.say(v.Mean(least, summary.Hints), "")
	}
	return []string{text + "."}
}
