package packreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
)

// findings returns the report's results, in plain sentences.
func (p report) findings() []string {
	reached := 0
	for _, l := range p.Levels {
		if l.Reached {
			reached++
		}
	}
	findings := []string{fmt.Sprintf("The target for the %s is met on %d of %s%s.", p.Meaning, reached, humanize.Count(len(p.Levels), "level"), p.forWhom())}
	if p.stale != "" {
		findings = slices.Insert(findings, 0, p.stale)
	}
	if measured(p.Levels) > 0 {
		miss := fmt.Sprintf("A level misses its target by %s on average.", p.missText(p.Miss, p.Levels))
		if !p.Kept || p.ParAloneMiss != p.Miss { // or else par had nothing to choose
			miss += fmt.Sprintf(" Levels chosen by par alone would miss by %s.", p.missText(p.ParAloneMiss, p.ParAlone))
		}
		findings = append(findings, miss)
	}
	return slices.Concat(findings, p.fitVerdict(), p.moveFindings(), p.Advice, p.originFindings())
}

func (p report) forWhom() string {
	switch {
	case p.Metric == "par":
		return ""
	case p.observed() > 0:
		return ", going by the results of " + p.observers() + " and of " + p.who()
	case p.Fit != nil:
		return ", for " + p.observers() + " as " + p.who() + " predicts them"
	}
	return ", as played by " + p.who()
}

// isShare reports whether the pack's metric is a share of episodes.
func (p report) isShare() bool { return strings.HasSuffix(p.Metric, "_rate") }

// distance words a difference in the pack's metric.
func (p report) distance(d float64) string {
	if p.isShare() {
		return humanize.Number(100*d, 1) + " points"
	}
	return number(d)
}

func (p report) who() string {
	switch {
	case p.Simulated && p.SeesSolver:
		return "the simulated " + p.Agent + " (sees the solver)"
	case p.Simulated:
		return "the simulated " + p.Agent
	}
	return "the agent " + p.Agent
}

func (p report) players() string {
	if p.Simulated {
		return "simulated players"
	}
	return "copies of the agent"
}

// observers names those whose results were observed.
func (p report) observers() string {
	if p.Fit != nil && p.Fit.SimulatedLog {
		return "the log's simulated players"
	}
	return "your players"
}

// observed counts the levels that have observed results.
func (p report) observed() (n int) {
	for _, l := range p.Levels {
		if l.ObservedAttempts > 0 {
			n++
		}
	}
	return n
}

func (p report) fitVerdict() []string {
	fit := p.Fit
	if fit == nil {
		return nil
	}
	verdict := "The simulation foretells " + p.observers() + " no better than par alone does, so do not rely on its estimates of new levels."
	if fit.Better {
		verdict = "The simulation foretells " + p.observers() + " better than par alone does."
	}
	return []string{verdict + fmt.Sprintf(" On %d observed levels, each left out of the fit in turn, it errs by %s on average, and par by %s.",
		len(fit.Observed), p.distance(fit.Error), p.distance(fit.ParError))}
}

func (p report) fitFindings() (findings []string) {
	fit := p.Fit
	if n := p.observed(); n > 0 {
		findings = append(findings, fmt.Sprintf("%d of the pack's %d puzzles have results of their own, which count for more the more attempts they have.", n, len(p.Levels)))
	}
	low, high := slices.Min(fit.Observed), slices.Max(fit.Observed)
	if slices.ContainsFunc(p.Levels, func(l store.Level) bool { return l.Target < low || l.Target > high }) {
		findings = append(findings, fmt.Sprintf("The observed results run from %s to %s; estimates beyond them are extrapolated.",
			number(low), number(high)))
	}
	return findings
}

func (p report) originFindings() []string {
	counts := map[string]int{}
	for _, l := range p.Levels {
		counts[l.Origin]++
	}
	var parts []string
	for _, origin := range [][2]string{
		{"pinned", "pinned"}, {"file", "from your file"}, {"dealt", "newly dealt"}, {"changed", "found by changing a deal"}, {"edited", "edited by hand"},
	} {
		if n := counts[origin[0]]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", origin[1]))
		}
	}
	findings := []string{"The puzzles: " + strings.Join(parts, ", ") + "."}
	if len(p.LeftOut) > 0 {
		findings = append(findings, fmt.Sprintf("%s of your file did not go into the pack. The report lists the reasons, and keep_all = true uses those that only miss the curve.", humanize.Count(len(p.LeftOut), "level")))
	}
	return findings
}

func (p report) remainingFindings() []string {
	var parts []string
	for _, curve := range p.Curves {
		remaining := p.remaining(curve)
		part := fmt.Sprintf("%s finish the pack (%s)", humanize.Percent(remaining[len(remaining)-1].Y), curve.Name)
		if half := slices.IndexFunc(remaining, func(point chart.Point) bool { return point.Y < 0.5 }); half >= 0 {
			part = fmt.Sprintf("half are gone by level %.0f (%s)", remaining[half].X, curve.Name)
		}
		parts = append(parts, part)
	}
	return []string{fmt.Sprintf("If %s leave at their first loss, %s.", p.players(), strings.Join(parts, "; "))}
}

// source tells where the estimates come from.
func (p report) source() string {
	if p.Metric == "par" {
		return "Each par is proved."
	}
	text := fmt.Sprintf("Means with 95%% intervals, from %s a puzzle by %s. Those episodes played no part in choosing the levels.",
		humanize.Count(p.tuned().Episodes, "episode"), p.who())
	if p.Fit != nil {
		text += " They are mapped to observed units, and the intervals include the map's error."
	}
	if p.observed() > 0 {
		text += " A level's own results are weighed in."
	}
	return text
}

func (p report) sampleSizes() string {
	var parts []string
	for _, curve := range p.Curves {
		parts = append(parts, curve.Name+" "+humanize.Number(float64(curve.Episodes), 0))
	}
	return "Episodes a puzzle: " + strings.Join(parts, ", ") + "."
}

// missText words the mean miss of the levels, and owns up to those that it leaves out.
func (p report) missText(miss float64, levels []store.Level) string {
	text := p.distance(miss)
	if p.Relative {
		text = fmt.Sprintf("%.1f%%", 100*miss)
	}
	switch n := measured(levels); {
	case n == 0:
		return "an unknown amount"
	case n < len(levels):
		return fmt.Sprintf("%s (%d of %d measured)", text, n, len(levels))
	}
	return text
}

// measured counts the levels that have an estimate.
func measured(levels []store.Level) (n int) {
	for _, l := range levels {
		if l.Estimate != nil {
			n++
		}
	}
	return n
}

// number writes three decimals, and fewer for numbers from ten up.
func number(x float64) string {
	decimals := 3
	if math.Abs(x) >= 10 {
		decimals = 1
	}
	return humanize.Number(x, decimals)
}
