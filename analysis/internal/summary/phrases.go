package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
)

// Label returns the group's name as people are to see it, where it stands for several sets.
func (g *Group) Label() string { return g.label(g.sizes) }

// LabelOf returns the group's name as people are to see it in this cohort.
func (c *Cohort) LabelOf(g *Group) string {
	n := len(g.In(c.Set.Name))
	return g.label(env.Band{Low: n, High: n})
}

func (g *Group) label(sizes env.Band) string {
	var notes []string
	if g.Simulated() {
		notes = append(notes, "simulated")
	}
	if slices.ContainsFunc(g.Members, func(a store.Agent) bool { return a.Simulated && a.SeesSolver }) {
		notes = append(notes, "sees the solver")
	}
	if len(g.Members) > 1 {
		notes = append(notes, "group of "+Slice{From: sizes.Low, To: sizes.High}.Label())
	}
	if len(notes) == 0 {
		return humanize.Shown(g.Name)
	}
	return humanize.Shown(g.Name) + " (" + strings.Join(notes, ", ") + ")"
}

// Label returns the cohort's name as people are to see it.
func (c *Cohort) Label() string {
	if c.mixed && c.Game != "" {
		return humanize.Shown(c.Set.Name) + " (" + humanize.Shown(c.Game) + ")"
	}
	return humanize.Shown(c.Set.Name)
}

// Census words the cohort's size, which of its puzzles have no proved par, and whether they repeat.
func (c *Cohort) Census() string {
	text := humanize.Count(c.Puzzles, "puzzle")
	var remarks []string
	for _, status := range []env.Status{env.Bounded, env.Unknown, env.Unsolvable, "invalid"} {
		words := cmp.Or(map[env.Status]string{env.Bounded: "without a proved par", env.Unknown: "without a known route"}[status], string(status))
		switch n := c.Statuses[status]; {
		case n == c.Puzzles:
			remarks = append(remarks, "all "+words)
		case n > 0:
			remarks = append(remarks, humanize.Number(float64(n), 0)+" "+words)
		}
	}
	if c.Texts.Repeats() && c.Texts.Counted == c.Puzzles {
		remarks = append(remarks, humanize.Number(float64(c.Texts.Distinct), 0)+" distinct")
	}
	if len(remarks) > 0 {
		text += " (" + strings.Join(remarks, ", ") + ")"
	}
	return text
}

// Words returns the metric's name for use in a sentence.
func (m *Metric) Words() string {
	if m.Rate {
		return "share " + strings.ToLower(m.Label)
	}
	return strings.ToLower(m.Label)
}

// MeasureWords returns a column of the puzzles in words.
func (s *Summary) MeasureWords(column string) string {
	if i := slices.IndexFunc(s.Run.Measures, func(m env.Measure) bool { return m.Name == column }); i >= 0 {
		return humanize.Shown(s.Run.Measures[i].Words())
	}
	return map[string]string{Par: "par", LowerBound: "lower bound on par", Length: "length of the best known route"}[column]
}

// Label returns the slice's range.
func (s Slice) Label() string {
	if s.From == s.To {
		return strconv.Itoa(s.From)
	}
	return fmt.Sprintf("%d–%d", s.From, s.To)
}

// Words returns the result's value and its interval, which is empty if there is
// none. A difference of shares is in percentage points.
func (r Result) Words(percent bool) (value, interval string) {
	scale := 1.0
	if percent {
		scale = 100
	}
	decimals := max(humanize.Decimals(scale*r.Value), min(humanize.Decimals(scale*r.High), 1))
	format := func(v float64) string { return humanize.Number(scale*v, decimals) }
	if percent && r.Statistic != Difference && r.Statistic != Rise {
		format = humanize.Percent
	}
	if r.Low < r.High {
		interval = format(r.Low) + " to " + format(r.High)
	}
	return format(r.Value), interval
}

// OpenEnded reports whether the band is a floor, with a ceiling that only fills the field.
func OpenEnded(b env.Band) bool { return b.High >= 2*b.Low+50 }

// BandWords returns "20 to 26", or "72 or more".
func BandWords(b env.Band) string {
	switch {
	case OpenEnded(b):
		return fmt.Sprint(b.Low, " or more")
	case b.Low == b.High:
		return strconv.Itoa(b.Low)
	}
	return fmt.Sprint(b.Low, " to ", b.High)
}
