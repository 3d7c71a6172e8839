package narrate

import (
	"cmp"
	"slices"

	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
)

// tables drops empty tables and the columns that hold no number, and cuts long tables short.
func tables(mostRows int, all ...page.Table) (kept []page.Table) {
	for _, t := range all {
		if len(t.Rows) == 0 {
			continue
		}
		t = t.Cut(mostRows, "summary.csv")
		for i := range slices.Backward(t.Header) {
			if !slices.ContainsFunc(t.Rows, func(row []page.Cell) bool { return row[i].Text != blank }) {
				t.Header = slices.Delete(t.Header, i, i+1)
				for r, row := range t.Rows {
					t.Rows[r] = slices.Delete(row, i, i+1)
				}
			}
		}
		kept = append(kept, t)
	}
	return kept
}

const blank = "–"

func cell(r summary.Result, percent bool) page.Cell {
	value, interval := r.Words(percent)
	c := page.Number(r.Value, value)
	c.Detail = interval
	return c
}

func count(n int) page.Cell { return page.Number(float64(n), humanize.Number(float64(n), 0)) }

func header(names []string, metrics []*summary.Metric) []string {
	for _, m := range metrics {
		names = append(names, m.Label)
	}
	return names
}

func cells(row []page.Cell, metrics []*summary.Metric, result func(*summary.Metric) summary.Result) []page.Cell {
	for _, m := range metrics {
		row = append(row, cell(result(m), m.Percent))
	}
	return row
}

func setsTable(s *summary.Summary) page.Table {
	t := page.Table{
		Title:  "Sets",
		Header: []string{"Set", "Puzzles", "Par proved", "Unsolvable", "Mean par", "Median par", "Mean lower bound", "Mean best route", "Advertised par", "As advertised"},
	}
	for _, c := range s.Cohorts {
		of := func(column string, statistic summary.Statistic) page.Cell {
			if c.Proved() && (column == summary.LowerBound || column == summary.Length) {
				column = "" // both are par
			}
			return cell(c.Get(summary.Key{Metric: column, Statistic: statistic}), statistic == summary.Share)
		}
		band := blank
		if c.Set.Advertised != (env.Band{}) {
			band = summary.BandWords(c.Set.Advertised)
		}
		t.Rows = append(t.Rows, []page.Cell{
			page.Text(c.Label()), count(c.Puzzles), count(c.Statuses[env.Optimal]), count(c.Statuses[env.Unsolvable]),
			of(summary.Par, summary.Mean), of(summary.Par, summary.Median), of(summary.LowerBound, summary.Mean), of(summary.Length, summary.Mean),
			page.Text(band), of(summary.InBand, summary.Share),
		})
	}
	return t
}

func means(c *summary.Cohort, g *summary.Group) func(*summary.Metric) summary.Result {
	return func(m *summary.Metric) summary.Result { return c.Mean(g, m) }
}

func agentsTable(c *summary.Cohort) page.Table {
	metrics := []*summary.Metric{summary.SolveRate, summary.UnaidedRate, summary.ParRate, summary.Excess, summary.OverRoute, summary.OverBound}
	t := page.Table{Title: "Results", Note: "Moves count solved episodes alone.", Header: header([]string{"Agent", "Episodes", "Unsolved"}, metrics)}
	for _, g := range c.Groups {
		solved := c.Mean(g, summary.SolveRate)
		t.Rows = append(t.Rows, cells([]page.Cell{page.Text(c.LabelOf(g)), count(solved.Episodes), count(solved.Unsolved)}, metrics, means(c, g)))
	}
	return t
}

func spreadTable(c *summary.Cohort) page.Table {
	t := page.Table{
		Title: "Typical moves, and effort", Folded: true,
		Note:   "Moves count solved episodes alone. Effort is per episode, and compares only within one unit.",
		Header: []string{"Agent", "Unsolved", "Mean moves", "Median moves", "Mean of the middle half", "Effort", "Unit of effort"},
	}
	for _, g := range c.Groups {
		row := []page.Cell{page.Text(c.LabelOf(g)), count(c.Mean(g, summary.SolveRate).Unsolved)}
		for _, statistic := range []summary.Statistic{summary.Mean, summary.Median, summary.IQM} {
			row = append(row, cell(c.Get(summary.Key{Agent: g, Metric: summary.Moves.Name, Statistic: statistic}), false))
		}
		t.Rows = append(t.Rows, append(row, cell(c.Mean(g, summary.Effort), false), page.Text(cmp.Or(humanize.Shown(g.EffortUnit()), blank))))
	}
	return t
}

func differencesTable(c *summary.Cohort) page.Table {
	metrics := []*summary.Metric{summary.SolveRate, summary.UnaidedRate, summary.Moves, summary.Hints, summary.Seconds}
	t := page.Table{
		Title: "Each agent against each other", Folded: true,
		Note:   "The agent less its rival, puzzle by puzzle. Shares differ by percentage points. Moves count the puzzles that both solved.",
		Header: header([]string{"Agent", "Rival", "Both solved"}, metrics),
	}
	for _, r := range c.Results {
		if r.Statistic == summary.Difference && r.Metric == summary.Moves.Name {
			row := []page.Cell{page.Text(c.LabelOf(r.Agent)), page.Text(c.LabelOf(r.Versus)), count(r.Puzzles)}
			t.Rows = append(t.Rows, cells(row, metrics, func(m *summary.Metric) summary.Result { return c.Difference(r.Agent, r.Versus, m) }))
		}
	}
	return t
}

func aidsTable(c *summary.Cohort) page.Table {
	metrics := []*summary.Metric{
		summary.Hints, summary.PaidHints, summary.Undos, summary.Restarts, summary.ShelfRate,
		summary.UnderParRate, summary.QuitRate, summary.Seconds, summary.Stars,
	}
	t := page.Table{Title: "Aids and time", Folded: true, Note: "Means over all episodes, solved or not.", Header: header([]string{"Agent"}, metrics)}
	for _, g := range c.Groups {
		if g.Simulated() || c.Mean(g, summary.Hints).Value > 0 {
			t.Rows = append(t.Rows, cells([]page.Cell{page.Text(c.LabelOf(g))}, metrics, means(c, g)))
		}
	}
	return t
}

func levelsTable(c *summary.Cohort) page.Table {
	metrics := []*summary.Metric{summary.SolveRate, summary.UnaidedRate, c.Detour(), summary.Hints, summary.Seconds}
	t := page.Table{Title: "Results by level", Folded: true, Header: header([]string{"Level", "Agent", "Puzzles", "Mean par"}, metrics)}
	for _, g := range c.Judges() {
		for _, level := range c.ByLevel {
			row := []page.Cell{
				page.Number(level.Middle(), level.Label()), page.Text(c.LabelOf(g)), count(c.MeanIn(level, g, summary.SolveRate).Puzzles),
				cell(c.Get(summary.Key{Slice: level, Metric: summary.Par, Statistic: summary.Mean}), false),
			}
			t.Rows = append(t.Rows, cells(row, metrics, func(m *summary.Metric) summary.Result { return c.MeanIn(level, g, m) }))
		}
	}
	return t
}

func measuresTable(s *summary.Summary, c *summary.Cohort) page.Table {
	t := page.Table{Title: "What the measures mean", Folded: true, Header: []string{"Measure", "Mean", "Column", "Meaning"}}
	for _, m := range s.Run.Measures {
		if r := c.Get(summary.Key{Metric: m.Name, Statistic: summary.Mean}); r.Known() {
			t.Rows = append(t.Rows, []page.Cell{page.Text(m.Words()), cell(r, false), page.Text(m.Name), page.Text(m.About)})
		}
	}
	return t
}
