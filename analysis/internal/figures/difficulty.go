package figures

import (
	"slices"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/summary"
)

func difficulty(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "difficulty", Title: "Difficulty against par", Caption: "A point pools neighbouring pars, and stands at their mean. " + outcomesCaption(s)}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel { return sliceRow(s, c, c.ByPar, parAxis(c)) })
}

func levels(s *summary.Summary) *chart.Figure {
	f := &chart.Figure{Name: "levels", Title: "Difficulty against level", Caption: outcomesCaption(s)}
	return fill(f, s, func(c *summary.Cohort) [][]chart.Panel {
		if len(c.ByLevel) < 2 {
			return nil
		}
		return sliceRow(s, c, c.ByLevel, chart.Axis{Label: "Level", Whole: true})
	})
}

func parAxis(c *summary.Cohort) chart.Axis {
	if c.Proved() {
		return chart.Axis{Label: "Par (moves)", Whole: true}
	}
	return chart.Axis{Label: "Lower bound on par (moves)", Whole: true}
}

func sliceRow(s *summary.Summary, c *summary.Cohort, cuts []summary.Slice, x chart.Axis) [][]chart.Panel {
	var panels []chart.Panel
	for _, m := range outcomes(s, c) {
		groups := c.Groups
		if m == summary.UnaidedRate { // for the others it would repeat the solve rate
			groups = slices.DeleteFunc(slices.Clone(groups), func(g *summary.Group) bool { return !g.Aided() })
		}
		p := slicePanel(c, groups, m, cuts, x)
		if len(groups) == 0 {
			p.Empty = "no agent has aids"
		}
		panels = append(panels, p)
	}
	panels[0].Subtitle = sampleSize(c, c.Groups) + pointSize(c, cuts)
	return row(panels...)
}

// slicePanel has a line for each group, with a point for each slice.
func slicePanel(c *summary.Cohort, groups []*summary.Group, m *summary.Metric, cuts []summary.Slice, x chart.Axis) chart.Panel {
	var lines []chart.Series
	for _, g := range shown(groups) {
		line := series(g, chart.Line)
		for _, cut := range cuts {
			line.Points = append(line.Points, point(c.Place(cut), c.MeanIn(cut, g, m)))
		}
		lines = append(lines, line)
	}
	p := measured(m, lines)
	p.X, p.Dodge = x, true
	if len(cuts) == 0 {
		p.Empty = "no solvable puzzle"
	}
	return p
}

func pointSize(c *summary.Cohort, cuts []summary.Slice) string {
	var sizes []int
	for _, cut := range cuts {
		for _, g := range c.Groups {
			if r := c.MeanIn(cut, g, summary.SolveRate); r.Known() {
				sizes = append(sizes, r.Puzzles)
			}
		}
	}
	return span(sizes, "puzzle", " per point")
}
