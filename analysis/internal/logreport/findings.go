package logreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/stats"
)

var percent = humanize.Percent

func number(n int) string { return humanize.Number(float64(n), 0) }

func (r report) lead() string {
	attempts := 0
	for _, l := range r.Levels {
		attempts += l.Attempts
	}
	text := humanize.Count(attempts, "attempt") + " at " + humanize.Count(len(r.Levels), "level")
	if r.Players > 0 {
		text += ", by " + humanize.Count(r.Players, "player")
	}
	if r.Days >= 1 {
		text += ", over " + humanize.Count(int(math.Round(r.Days))+1, "day")
	}
	return text + "."
}

// A topic is what the page opens with on one question, and the detail for further down.
type topic struct{ main, detail []string }

// listed words the first few levels, and counts the rest.
func listed(levels []*level, detail func(*level) string) string {
	const most = 5
	var parts []string
	for _, l := range levels[:min(len(levels), most)] {
		parts = append(parts, fmt.Sprintf("level %s (%s)", name(l), detail(l)))
	}
	if len(levels) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(parts, ", "), len(levels)-most)
	}
	return strings.Join(parts, ", ")
}

// measured reports whether a level's rate is known well enough to be named as an extreme.
func measured(l *level) bool { return l.High-l.Low <= 0.3 }

func (r report) difficulty() (t topic) {
	if levels := r.top(rate, measured); len(levels) > 1 && levels[0].Low > levels[len(levels)-1].High {
		easiest, hardest := levels[0], levels[len(levels)-1]
		text := fmt.Sprintf("The chance that one attempt %s runs from %s at level %s down to %s at level %s.",
			r.success(), percent(easiest.Rate), name(easiest), percent(hardest.Rate), name(hardest))
		if thin := len(r.Levels) - len(levels); thin > 0 {
			text += fmt.Sprintf(" That leaves out %s with too few attempts.", humanize.Count(thin, "level"))
		}
		t.main = append(t.main, text)
	} else if len(r.Levels) > 1 {
		t.main = append(t.main, "There are too few attempts to tell the easiest level from the hardest.")
	}
	spikes := r.top(func(l *level) float64 { return l.NearRate - l.Rate }, func(l *level) bool { return l.Spike })
	if len(spikes) == 0 {
		t.main = append(t.main, "No level is clearly harder than its neighbours.")
	} else {
		t.main = append(t.main, "Spikes, clearly harder than their neighbours: "+
			listed(spikes, func(l *level) string { return percent(l.Rate) + " against " + percent(l.NearRate) })+".")
	}
	if r.Players == 0 {
		t.main = append(t.main, "The log names no players, so these are raw rates. They hide who left: weak players go first, "+
			"which makes late levels look easier than they are for everyone who began. If a column holds players, name it for the role player.")
		return t
	}
	gap := func(l *level) float64 { return math.Abs(l.RawRate - l.Rate) }
	if bent := r.top(gap, func(l *level) bool { return measured(l) && gap(l) >= 0.02 }); len(bent) > 0 {
		t.detail = append(t.detail, fmt.Sprintf("Rates are for all players, however far they got and however often they tried. "+
			"The raw rate is furthest off at level %s: %s against %s.", name(bent[0]), percent(bent[0].RawRate), percent(bent[0].Rate)))
	}
	return t
}

func (r report) leaving() (t topic) {
	if r.Players == 0 {
		return t
	}
	t.main = append(t.main, r.funnelFinding())
	if strays := len(r.Levels) - (r.Last - r.First + 1); strays > 0 && r.hasFunnel() {
		t.detail = append(t.detail, fmt.Sprintf("The game is taken to run from level %s to level %s. That leaves out %s, where hardly anyone is seen.",
			name(&r.Levels[r.First]), name(&r.Levels[r.Last]), humanize.Count(strays, "level")))
	}
	walls := r.top(func(l *level) float64 { return float64(l.Left) }, func(l *level) bool { return l.Wall })
	most := r.top(func(l *level) float64 { return float64(l.Left) }, func(l *level) bool { return l.Left > 0 })
	switch {
	case len(walls) > 0:
		t.main = append(t.main, "Walls, where clearly more leave than nearby: "+
			listed(walls, func(l *level) string { return percent(l.LeaveRate) + " against " + percent(l.NearLeaveRate) })+".")
	case len(most) > 0:
		t.main = append(t.main, fmt.Sprintf("No level is a wall. The largest number leave at level %s: %s of its %s.",
			name(most[0]), number(most[0].Left), humanize.Count(most[0].Players, "player")))
	}
	if !r.Dated {
		if r.Left > 0 {
			t.detail = append(t.detail, "The log has no dates, so anyone who was still playing when it ended counts as having left.")
		}
		return t
	}
	text := fmt.Sprintf("%s left and %s finished the last level.", number(r.Left), number(r.Finished))
	if r.StillPlaying > 0 {
		text += fmt.Sprintf(" The other %s were seen within %s of the log's end, and count as still playing.", number(r.StillPlaying), r.quiet())
	}
	if r.StillPlaying > r.Left {
		text += " Some of them will not come back, so a longer log would show more leaving."
	}
	t.detail = append(t.detail, text)
	return t
}

func (r report) quiet() string {
	switch hours := r.QuietHours; {
	case hours < 1:
		return humanize.Count(int(math.Round(60*hours)), "minute")
	case hours < 24:
		return humanize.Count(int(math.Round(hours)), "hour")
	}
	return humanize.Count(int(math.Round(r.QuietHours/24)), "day")
}

func (r report) funnelFinding() string {
	if !r.hasFunnel() {
		return fmt.Sprintf("Most players join midway: %s of %s (%s) are first seen after level %s. "+
			"The number at each level is therefore no funnel, and none is drawn.",
			number(r.JoinedMidway), number(r.Players), percent(float64(r.JoinedMidway)/float64(r.Players)), name(&r.Levels[r.First]))
	}
	funnel, last := r.funnel(), r.Last
	text := fmt.Sprintf("Of those who begin, %s reach level %s", percent(funnel[last]), name(&r.Levels[last]))
	if half := slices.IndexFunc(funnel, func(share float64) bool { return share < 0.5 }); half > 0 && half < last {
		text += fmt.Sprintf(", and half are gone before level %s", name(&r.Levels[half]))
	}
	if r.JoinedMidway > 0 {
		text += fmt.Sprintf(". %s join midway, and count from there", number(r.JoinedMidway))
	}
	return text + "."
}

func (r report) simulation() (t topic) {
	if r.Agent == "" {
		return t
	}
	played := len(r.top(simRate, func(*level) bool { return true }))
	if played < len(r.Levels) {
		t.detail = append(t.detail, fmt.Sprintf("%d of the %d levels have no simulated rate: the file of levels lacks them, or they have no route.",
			len(r.Levels)-played, len(r.Levels)))
	}
	bySimulation, _ := stats.Spearman(r.column(rate), r.column(simRate))
	byPar, _ := stats.Spearman(r.column(rate), r.column(func(l *level) float64 { return -par(l) }))
	if math.IsNaN(bySimulation.Value) && math.IsNaN(byPar.Value) {
		t.main = append(t.main, "Too few levels differ to compare people with the simulated "+r.Agent+".")
		return t
	}
	t.main = append(t.main, fmt.Sprintf("The log and the simulated %s agree on the order of the levels with a score of %s, where 1 is the same order and 0 is chance. Par scores %s.",
		r.Agent, correlation(bySimulation), correlation(byPar)))
	odd := r.top(func(l *level) float64 { return math.Abs(l.Rate - l.SimRate) }, func(l *level) bool { return l.Disagrees })
	if len(odd) == 0 {
		t.detail = append(t.detail, "On no level do people and simulation disagree clearly more than on the rest.")
		return t
	}
	t.detail = append(t.detail, "People and simulation disagree on "+
		listed(odd, func(l *level) string { return "people " + percent(l.Rate) + ", simulated " + percent(l.SimRate) })+".")
	return t
}

func correlation(rho stats.Estimate) string {
	if math.IsNaN(rho.Value) {
		return "no known value"
	}
	return humanize.Number(rho.Value, 2)
}

func (r report) faultFindings() (findings []string) {
	for _, fault := range r.Faults {
		rows := humanize.Count(fault.Rows, "row")
		switch {
		case fault.Impossible:
			findings = append(findings, fmt.Sprintf("Left out as impossible: %s (%s).", rows, fault.Cause))
		case fault.Kept:
			findings = append(findings, fmt.Sprintf("Partly used: %s (%s).", rows, fault.Cause))
		default:
			findings = append(findings, fmt.Sprintf("Left out: %s (%s).", rows, fault.Cause))
		}
	}
	return findings
}
