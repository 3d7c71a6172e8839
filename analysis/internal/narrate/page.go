// Package narrate puts a run's summary into words and tables, for the report
// page and for the terminal. It claims a difference only where the interval
// excludes zero.
package narrate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/figures"
	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
)

// These keep the page small, whatever the run. The sets share the rows.
const (
	mostCohorts   = 20
	mostRows      = 400
	mostLevelRows = 4000
	mostSpecBytes = 100_000
)

// Page returns the run's report: the picture and the findings, the sets side by side, and then each set by itself.
func Page(s *summary.Summary, f figures.Set) *page.Page {
	p := &page.Page{Title: "Puzzles and agents", Lead: lead(s), Picture: f.Overview, Findings: opening(s)}
	if len(s.Cohorts) > 1 {
		p.Sections = append(p.Sections, page.Section{
			Title: "The sets side by side", Figures: figures.Present(f.Sets), Tables: tables(mostRows, setsTable(s)),
		})
	}
	for _, c := range featured(s) {
		p.Sections = append(p.Sections, setSection(s, c, f.Overview))
	}
	p.Sections = append(p.Sections, specSection(s))
	return p
}

func setSection(run *summary.Summary, c *summary.Cohort, picture *chart.Figure) page.Section {
	s, sets := run.Only(c), len(featured(run))
	f := figures.New(s)
	shown := slices.DeleteFunc(figures.Present(f.Agents, f.Sweep, f.Levels, f.Difficulty, f.Par, f.Hints, f.Differences, f.Effort, f.Measures),
		func(f *chart.Figure) bool { return len(f.Panels) == 0 || f.Title == picture.Title })
	return page.Section{
		Title: c.Label(), Folded: sets > 1, Text: "Ranges in brackets, and beneath a table's numbers, are 95% intervals.",
		Findings: findings(s, c), Figures: shown, Shelves: examples(c),
		Tables: slices.Concat(
			tables(mostRows/sets, agentsTable(c), aidsTable(c), spreadTable(c), differencesTable(c), measuresTable(s, c)),
			tables(mostLevelRows/sets, levelsTable(c))),
	}
}

func lead(s *summary.Summary) string {
	text := fmt.Sprintf("%s played %s on %s in %s. An episode is one attempt at one puzzle.",
		humanize.Count(len(s.Run.Agents), "agent"), humanize.Count(int(s.Run.Tables["episodes"].Rows), "episode"),
		humanize.Count(int(s.Run.Tables["puzzles"].Rows), "puzzle"), humanize.Count(len(s.Run.Sets), "set"))
	if slices.ContainsFunc(s.Groups, (*summary.Group).Simulated) {
		text += " Simulated players are a model, not people."
	}
	for _, run := range s.Run.Compared {
		text += " " + shared(s, run)
	}
	if slices.ContainsFunc(s.Run.Agents, func(a store.Agent) bool { return a.Builds != nil && !slices.Equal(a.Builds, []string{s.Run.Build}) }) && s.Run.Compared == nil {
		text += " Some episodes were kept from another build of the program; manifest.json names each agent's."
	}
	if len(s.Cohorts) > mostCohorts {
		text += fmt.Sprintf(" This page covers the first %d sets; summary.csv has all.", mostCohorts)
	}
	return text
}

func shared(s *summary.Summary, run store.Compared) string {
	return fmt.Sprintf("The comparison has %s of the %s in %s.",
		humanize.Number(float64(s.Run.Tables["puzzles"].Rows), 0), humanize.Count(run.Puzzles, "distinct puzzle"), humanize.Shown(run.Name))
}

func featured(s *summary.Summary) []*summary.Cohort {
	return s.Cohorts[:min(len(s.Cohorts), mostCohorts)]
}

func examples(c *summary.Cohort) []page.Shelf {
	shelf := page.Shelf{
		Title: "The easiest and the hardest puzzles",
		Note: "They are ranked by unaided solves, then by hints, then by extra moves, and the ends of a ranking owe something to luck. " +
			"Each replay follows the solver's route.",
	}
	for i, x := range c.Easiest {
		shelf.Replays = append(shelf.Replays, replay(c, x, rank(i, "easiest")))
	}
	for i, x := range slices.Backward(c.Hardest) {
		shelf.Replays = append(shelf.Replays, replay(c, x, rank(i, "hardest")))
	}
	if len(shelf.Replays) == 0 {
		return nil
	}
	return []page.Shelf{shelf}
}

func rank(i int, end string) string {
	if i > 0 {
		return "Next " + end
	}
	return strings.ToUpper(end[:1]) + end[1:]
}

func replay(c *summary.Cohort, x summary.Example, rank string) page.Replay {
	detail := fmt.Sprint("Par ", x.Par.Value)
	if !x.Par.Valid {
		detail = fmt.Sprint("Par at least ", x.LowerBound.Value)
	}
	if x.Level > 0 {
		detail += fmt.Sprint(", level ", x.Level)
	}
	judges := "Agents"
	if len(c.Players()) > 0 {
		judges = "Simulated players"
	}
	detail += fmt.Sprintf(". %s: %d of %d unaided", judges, x.Unaided, x.Episodes)
	if x.Hints > 0 {
		detail += ", " + humanize.Number(x.Hints, 1) + " hints"
	}
	if !math.IsInf(x.Gap, 0) {
		detail += ", " + humanize.Number(x.Gap, 1) + " " + c.Gap().Words()
	}
	return page.NewReplay(rank+": puzzle "+humanize.Shown(x.ID), detail+".", c.Game, x.Puzzle, x.Route)
}

func specSection(s *summary.Summary) page.Section {
	section := page.Section{
		Title: "The spec", Folded: true, Code: s.Run.Spec,
		Text: fmt.Sprintf("To get the same tables from parlab %s, save this as spec.toml and give: parlab run spec.toml --seed %d --out DIR",
			humanize.Shown(s.Run.Program), s.Run.Seed),
	}
	if len(s.Run.Inputs) > 0 {
		section.Text += " (with the files that it names; manifest.json has their checksums)"
	}
	for _, run := range s.Run.Compared {
		section.Text = "The specs of the runs that are compared."
		section.Code += fmt.Sprintf("# %s: parlab %s, seed %d\n%s\n\n", humanize.Shown(run.Name), humanize.Shown(run.Program), run.Seed, strings.TrimSpace(run.Spec))
	}
	if len(section.Code) > mostSpecBytes {
		section.Text, section.Code = "The spec is too long for this page; manifest.json has it.", ""
	}
	return section
}
