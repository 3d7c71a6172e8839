package figures

import (
	"cmp"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/internal/humanize"
)

func effort(s *summary.Summary) *chart.Figure {
	label, note := effortUnits(s)
	f := &chart.Figure{Name: "effort", Title: "Effort against quality", Caption: note + strings.Replace(outcomesCaption(s), unaidedNote, "", 1)}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		if len(c.Groups) < 2 || !slices.ContainsFunc(c.Groups, func(g *summary.Group) bool { return c.Mean(g, summary.Effort).Value > 0 }) {
			return nil
		}
		var panels []chart.Panel
		for _, m := range []*summary.Metric{summary.SolveRate, c.Detour()} {
			var dots []chart.Series
			for _, g := range shown(c.Groups) {
				spent := c.Mean(g, summary.Effort)
				pt := point(spent.Value, c.Mean(g, m))
				pt.XLow, pt.XHigh = spent.Low, spent.High
				dots = append(dots, series(g, chart.Dots, pt))
			}
			p := measured(m, dots)
			p.X = chart.Axis{Label: label, Scale: chart.Asinh}
			panels = append(panels, p)
		}
		panels[0].Subtitle = sampleSize(c, c.Groups)
		return row(panels...)
	})
}

// effortUnits returns the axis's label, and sentences on who counts what and who is left out.
func effortUnits(s *summary.Summary) (label, note string) {
	const unstated = "an unstated unit"
	var units, silent []string
	users := map[string][]string{}
	for _, g := range shown(s.Groups) {
		anywhere := func(holds func(summary.Result) bool) bool {
			return slices.ContainsFunc(s.Cohorts, func(c *summary.Cohort) bool { return holds(c.Mean(g, summary.Effort)) })
		}
		switch unit := cmp.Or(humanize.Shown(g.EffortUnit()), unstated); {
		case !anywhere(summary.Result.Known):
			silent = append(silent, humanize.Shown(g.Name))
		case anywhere(func(r summary.Result) bool { return r.Value > 0 }):
			if users[unit] == nil {
				units = append(units, unit)
			}
			users[unit] = append(users[unit], humanize.Shown(g.Name))
		}
	}
	label = "Effort per episode"
	switch {
	case len(units) == 1 && units[0] == unstated: // as in a run of release 0.1.0
		note = "Effort is in each agent's own unit. "
	case len(units) == 1:
		label += " (" + units[0] + ")"
	default:
		var parts []string
		for _, unit := range units {
			parts = append(parts, unit+" for "+firstFew(users[unit]))
		}
		note = "Units of effort differ, so compare only within one: " + strings.Join(parts, "; ") + ". "
	}
	if silent != nil {
		note += "Left out, for want of a reported effort: " + firstFew(silent) + ". "
	}
	return label, note
}

func firstFew(names []string) string {
	const few = 3
	if len(names) <= few+1 {
		return strings.Join(names, ", ")
	}
	return strings.Join(names[:few], ", ") + " and " + humanize.Count(len(names)-few, "other")
}
