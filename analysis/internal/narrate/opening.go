package narrate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/internal/humanize"
)

// opening returns the findings that a reader should see first. Each topic gets one, which is about
// all sets together where that can be said, and else about the first set that has an answer.
func opening(s *summary.Summary) (findings []string) {
	const most = 5
	first := func(topic func(voice) []string) string {
		for _, c := range featured(s) {
			if sentences := topic(voice{c, s, true}); len(sentences) > 0 && len(s.Cohorts) > 1 {
				return "On " + c.Label() + ", " + sentences[0]
			} else if len(sentences) > 0 {
				return opened(sentences[0], s)
			}
		}
		return ""
	}
	findings = slices.DeleteFunc([]string{
		setsCompared(s), first(voice.sweepEnds), cmp.Or(winners(s), first(voice.bestAgent)), first(voice.ladder),
		first(voice.players), first(voice.bestPredictor), first(voice.hintUse), first(voice.par),
	}, func(finding string) bool { return finding == "" })
	return findings[:min(len(findings), most)]
}

// setsCompared orders the sets by how often one judge solves them, or else by par.
func setsCompared(s *summary.Summary) string {
	var rates []summary.Result
	for _, g := range s.Judges() {
		if own := ratesBySet(s, g); own != nil && (rates == nil || g.Members[0].Skill == "casual" && len(own) >= len(rates) || len(own) > len(rates)) {
			rates = own
		}
	}
	if rates == nil {
		return setsByPar(s)
	}
	v := voice{rates[0].Cohort, s, true}
	solved := "solved"
	if rates[0].Agent.Aided() {
		solved = "solved without help"
	}
	var sets, ties []string
	for i, r := range rates {
		sets = append(sets, r.Cohort.Label()+" ("+v.say(r, "%")+")")
		if i > 0 && !rates[i-1].Less(r.Estimate).Excludes(0) {
			ties = append(ties, rates[i-1].Cohort.Label()+" and "+r.Cohort.Label())
		}
	}
	const mostNamed = 6
	if len(sets) > mostNamed {
		return fmt.Sprintf("For %s, by the share %s, the easiest set is %s and the hardest is %s.", v.who(rates[0].Agent), solved, sets[0], sets[len(sets)-1])
	}
	text := fmt.Sprintf("For %s, by the share %s, the sets go from easy to hard in this order: %s.", v.who(rates[0].Agent), solved, listed(sets))
	if ties != nil {
		text += " Too close to tell apart: " + strings.Join(ties, "; ") + "."
	}
	return text
}

// ratesBySet returns the group's unaided rates from the highest down, or nil unless their ends clearly differ.
func ratesBySet(s *summary.Summary, g *summary.Group) (rates []summary.Result) {
	for _, c := range featured(s) {
		if r := c.Mean(g, summary.UnaidedRate); r.Known() {
			rates = append(rates, r)
		}
	}
	slices.SortStableFunc(rates, func(a, b summary.Result) int { return cmp.Compare(b.Value, a.Value) })
	if n := len(rates); n < 2 || g.Is("random") || !(rates[0].Low > rates[n-1].High) {
		return nil
	}
	return rates
}

func setsByPar(s *summary.Summary) string {
	var pars []summary.Result
	for _, c := range featured(s) {
		if r := c.Get(summary.Key{Metric: c.Yardstick(), Statistic: summary.Mean}); r.Known() {
			pars = append(pars, r)
		}
	}
	if len(pars) < 2 {
		return ""
	}
	slices.SortStableFunc(pars, func(a, b summary.Result) int { return cmp.Compare(a.Value, b.Value) })
	say := func(r summary.Result) string {
		text := voice{brief: true}.say(r, " moves on "+r.Cohort.Label())
		if !r.Cohort.Proved() {
			return "at least " + text
		}
		return text
	}
	return fmt.Sprintf("Mean par runs from %s to %s.", say(pars[0]), say(pars[len(pars)-1]))
}

// winners tells which agent does best on which sets, if there are several of each.
func winners(s *summary.Summary) string {
	var order []string
	sets, contests := map[string][]string{}, 0
	for _, c := range featured(s) {
		v := voice{c, s, true}
		rivals := v.rivals()
		if len(rivals) < 2 {
			continue
		}
		best, next := v.leaders(rivals)
		verdict := "no agent is clearly best"
		if evident(c.Difference(best, next, summary.SolveRate)) || v.makesFewerMoves(best, next) {
			verdict = v.who(best) + " does best"
		}
		if contests++; sets[verdict] == nil {
			order = append(order, verdict)
		}
		sets[verdict] = append(sets[verdict], c.Label())
	}
	if contests < 2 {
		return ""
	}
	const mostNamed = 4
	for i, verdict := range order {
		switch n := len(sets[verdict]); {
		case n == len(s.Cohorts):
			order[i] += " on every set"
		case n > mostNamed:
			order[i] += " on " + humanize.Count(n, "set")
		default:
			order[i] += " on " + listed(sets[verdict])
		}
	}
	text := "By puzzles solved and then by fewest moves, " + strings.Join(order, "; ") + "."
	if slices.ContainsFunc(s.Groups, func(g *summary.Group) bool { return g.Is("exact") }) {
		text += " That leaves out exact, which is handed the answer."
	}
	return text
}
