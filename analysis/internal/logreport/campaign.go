package logreport

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
)

type campaign struct{ *store.Campaign }

// A measure is how one of a campaign's is shown.
type measure struct {
	name, title, meaning string
	share                bool
}

var (
	completion = measure{"completion", "Completion", "attempts that win", true}
	retention  = measure{"retention", "Retention", "players who finish the pack", true}
	paidHints  = measure{"paid_hints", "Paid hints", "paid hints a player", false}
	headline   = []measure{completion, retention, paidHints}
	measures   = slices.Concat(headline, []measure{
		{"paid_hints_per_level", "Paid hints a level", "paid hints for each level won", false},
		{"levels_won", "Levels won", "levels won a player", false},
	})
)

func (m measure) format(value float64) string {
	if m.share {
		return humanize.Number(100*value, 1) + "%"
	}
	return humanize.Number(value, humanize.Decimals(value))
}

// formatChange writes a share's change in points.
func (m measure) formatChange(change float64) string {
	text := humanize.Number(math.Abs(change), humanize.Decimals(change))
	if m.share {
		text = humanize.Number(100*math.Abs(change), 1)
	}
	switch {
	case strings.Trim(text, "0.") == "":
		return text
	case change < 0:
		return "−" + text
	}
	return "+" + text
}

func shown(scenario string) string { return humanize.Shorten(humanize.Shown(scenario), 60) }

func (c campaign) outcome(scenario, skill string, m measure) store.CampaignOutcome {
	return c.Outcomes[slices.IndexFunc(c.Outcomes, func(o store.CampaignOutcome) bool {
		return o.Scenario == scenario && o.Skill == skill && o.Measure == m.name
	})]
}

// lead adds the scenarios to the report on one of them, and calls that simulated throughout.
// If there are several, they open the page.
func (c campaign) lead(p *page.Page) {
	within := ""
	if len(c.Scenarios) > 1 {
		within = fmt.Sprintf(", in the scenario %q", shown(c.Shown))
	}
	for _, figure := range p.Figures() {
		figure.Caption = "Simulated players" + within + ". " + figure.Caption
	}
	for i := range p.Sections {
		p.Sections[i].Title, p.Sections[i].Folded = p.Sections[i].Title+" (simulated)", true
	}
	scenarios := page.Section{Title: "Scenarios", Findings: c.assumptions(), Tables: []page.Table{c.table(""), c.skillTable()}}
	if len(c.Scenarios) > 1 {
		p.Sections = slices.Insert(p.Sections, 0, page.Section{
			Title: "Level by level (simulated" + within + ")", Figures: []*chart.Figure{p.Picture},
			Findings: append([]string{"Level by level" + within + ": " + p.Lead}, p.Findings...),
		})
		scenarios.Figures = []*chart.Figure{c.changesFigure()}
		p.Picture, p.Findings = c.retentionFigure(), c.findings()
		p.Lead = fmt.Sprintf("%s in %d scenarios. They are a model, and not people.", humanize.Count(c.Scenarios[0].Players, "simulated player"), len(c.Scenarios))
	} else {
		scenarios.Figures = []*chart.Figure{c.retentionFigure()}
		p.Findings, p.Lead = append(c.findings(), p.Findings...), p.Lead+" The players are simulated: a model, and not people."
	}
	p.Title, p.Sections = "What simulated players did", slices.Insert(p.Sections, 0, scenarios)
	if c.Spec != "" {
		p.Sections = append(p.Sections, page.Section{Title: "The spec", Folded: true, Code: c.Spec})
	}
}

func (c campaign) findings() []string {
	first := c.Scenarios[0].Name
	value := func(m measure) string { return m.format(c.outcome(first, "", m).Value) }
	findings := []string{fmt.Sprintf("In %q, %s of attempts win (completion), %s of the simulated players finish the pack (retention), and each pays for %s hints.",
		shown(first), value(completion), value(retention), value(paidHints))}
	for _, s := range c.Scenarios[1:] {
		var changes []string
		for _, m := range headline {
			changes = append(changes, m.change(c.outcome(s.Name, "", m)))
		}
		findings = append(findings, fmt.Sprintf("With %q: %s.", shown(s.Name), strings.Join(changes, "; ")))
	}
	if len(c.Scenarios) > 1 {
		findings = append(findings, "Each change is measured on the same simulated people. Brackets hold 95% intervals, which cover chance and not the model's errors.")
	}
	return findings
}

// change words an outcome against the first scenario's.
func (m measure) change(o store.CampaignOutcome) string {
	name, unit := strings.ToLower(m.title), " a player"
	if m.share {
		unit = " points"
	}
	switch {
	case o.Change == 0 && o.ChangeLow == o.ChangeHigh:
		return name + " the same"
	case math.IsNaN(o.ChangeLow):
		return name + " " + m.formatChange(o.Change) + unit
	case o.ChangeLow <= 0 && 0 <= o.ChangeHigh:
		unit += ", no clear change"
	}
	return fmt.Sprintf("%s %s%s [%s, %s]", name, m.formatChange(o.Change), unit, m.formatChange(o.ChangeLow), m.formatChange(o.ChangeHigh))
}

func (c campaign) assumptions() []string {
	if len(c.Assumptions) > 0 {
		return c.Assumptions
	}
	return []string{"Retention follows from the campaign's assumptions about when people leave. Its log does not hold them; the campaign's own report does."}
}

func (c campaign) changesFigure() *chart.Figure {
	f := &chart.Figure{
		Name: "changes", Title: fmt.Sprintf("What each scenario changes, against %q", shown(c.Scenarios[0].Name)), Columns: 1,
		Caption: fmt.Sprintf("The same %s in each, with 95%% intervals.", humanize.Count(c.Scenarios[0].Players, "simulated player")),
	}
	for _, m := range headline {
		y, scale := chart.Axis{Label: "change in " + m.meaning, Cover: []float64{0}}, 1.0
		if m.share {
			y.Label, scale = y.Label+", points", 100
		}
		panel := chart.Panel{Title: m.title, Subtitle: "from " + m.format(c.outcome(c.Scenarios[0].Name, "", m).Value), Y: y}
		for i, s := range c.Scenarios[1:] {
			o := c.outcome(s.Name, "", m)
			point := chart.Point{X: float64(i), Y: scale * o.Change, Low: scale * o.ChangeLow, High: scale * o.ChangeHigh}
			panel.Rows, panel.Series = append(panel.Rows, shown(s.Name)), append(panel.Series, chart.Series{Style: chart.Style(i + 1), Mark: chart.Bars, Points: []chart.Point{point}})
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}

func (c campaign) retentionFigure() *chart.Figure {
	const mostLines = 8
	panel := chart.Panel{X: chart.Axis{Label: "levels won", Whole: true}, Y: shareAxis("share that gets so far", 0, 1)}
	for i, s := range c.Scenarios[:min(len(c.Scenarios), mostLines)] {
		series := chart.Series{Name: shown(s.Name), Style: chart.Style(i), Points: []chart.Point{{Y: 1}}}
		for level, winners := range s.Winners {
			series.Points = append(series.Points, chart.Point{X: float64(level + 1), Y: float64(winners) / float64(s.Players)})
		}
		panel.Series = append(panel.Series, series)
	}
	caption := "When they leave is an assumption of the campaign."
	if len(c.Scenarios) > mostLines {
		caption += fmt.Sprintf(" These are the first %d scenarios.", mostLines)
	}
	return &chart.Figure{Name: "retention", Title: "How many simulated players stay", Caption: caption, Panels: []chart.Panel{panel}}
}

func (c campaign) table(skill string) page.Table {
	table := page.Table{
		Title: "Every scenario, for all simulated players", Header: []string{"scenario"},
		Note: "Beneath each value is its change against the first scenario, with a 95% interval. Shares change by points.",
	}
	for _, m := range measures {
		table.Header = append(table.Header, m.meaning)
	}
	for _, s := range c.Scenarios {
		row := []page.Cell{{Text: shown(s.Name), Detail: cmp.Or(skill, humanize.Shown(s.Changes))}}
		for _, m := range measures {
			o := c.outcome(s.Name, skill, m)
			cell := page.Number(o.Value, m.format(o.Value))
			if !math.IsNaN(o.ChangeLow) {
				cell.Detail = fmt.Sprintf("%s [%s, %s]", m.formatChange(o.Change), m.formatChange(o.ChangeLow), m.formatChange(o.ChangeHigh))
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (c campaign) skillTable() page.Table {
	table := c.table("")
	table.Title, table.Rows, table.Folded = "Every scenario, by simulated skill", nil, true
	for _, o := range c.Outcomes {
		if o.Scenario == c.Scenarios[0].Name && o.Measure == completion.name && o.Skill != "" {
			table.Rows = append(table.Rows, c.table(o.Skill).Rows...)
		}
	}
	return table
}
