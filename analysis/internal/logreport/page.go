package logreport

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/stats"
)

func (r report) page() *page.Page {
	difficulty, leaving, simulation := r.difficulty(), r.leaving(), r.simulation()
	var sections []page.Section
	if len(difficulty.detail) > 0 || len(r.efforts()) > 0 {
		sections = append(sections, page.Section{Title: "Difficulty", Findings: difficulty.detail})
	}
	if len(r.efforts()) > 0 {
		sections[0].Figures = []*chart.Figure{r.effortFigure()}
	}
	if r.Players > 0 {
		first := r.joiningFigure()
		if r.hasFunnel() {
			first = r.funnelFigure()
		}
		sections = append(sections, page.Section{Title: "Leaving", Findings: leaving.detail, Figures: []*chart.Figure{first, r.leavingFigure()}})
	}
	if r.Agent != "" {
		sections = append(sections, page.Section{
			Title: "Simulation", Findings: simulation.detail, Figures: []*chart.Figure{r.simulationFigure(), r.predictorsFigure()}, Tables: r.measureTables(),
			Text: "Of the three simulated skills, this is the one whose rates are nearest to people's.",
		})
	}
	return &page.Page{
		Title: "What players did", Lead: r.lead(), Picture: r.ratesFigure(),
		Findings: slices.Concat(difficulty.main, leaving.main, simulation.main, r.faultFindings()),
		Sections: append(sections,
			page.Section{Title: "Levels", Tables: []page.Table{r.levelTable()}},
			page.Section{Title: "Files", Tables: append([]page.Table{r.fileTable()}, r.faultTables()...)}),
	}
}

func share(value float64) page.Cell { return page.Number(value, percent(value)) }

func amount(value float64) page.Cell {
	return page.Number(value, humanize.Number(value, humanize.Decimals(value)))
}

// A column of the table of levels.
type column struct {
	header string
	shown  bool
	cell   func(*level) page.Cell
}

func (r report) levelColumns() []column {
	simulated := r.Agent != ""
	columns := []column{
		{"level", true, func(l *level) page.Cell {
			if n, numbered := l.Number(); numbered {
				return page.Count(n)
			}
			return page.Text(humanize.Shown(l.Level))
		}},
		{"flags", true, flags},
		{"players", r.Players > 0 || r.Levels[0].Players > 0, func(l *level) page.Cell { return page.Count(l.Players) }},
		{"attempts", true, func(l *level) page.Cell { return page.Count(l.Attempts) }},
		{"raw rate", r.Players > 0, func(l *level) page.Cell { return share(l.RawRate) }},
		{"rate", true, func(l *level) page.Cell { return page.Estimate(l.Rate, l.Low, l.High, percent) }},
		{"simulated rate", simulated, func(l *level) page.Cell { return page.Estimate(l.SimRate, l.SimLow, l.SimHigh, percent) }},
		{"par", simulated, func(l *level) page.Cell { return page.Number(par(l), humanize.Number(par(l), 0)) }},
		{"leave rate", r.Players > 0, func(l *level) page.Cell { return share(l.LeaveRate) }},
	}
	for _, e := range r.efforts() {
		cell := amount
		if e.share {
			cell = share
		}
		columns = append(columns, column{e.name, true, func(l *level) page.Cell { return cell(e.value(l)) }})
	}
	return columns
}

func flags(l *level) page.Cell {
	var words []string
	for i, is := range []bool{l.Spike, l.Wall, l.Disagrees} {
		if is {
			words = append(words, []string{"spike", "wall", "disagrees"}[i])
		}
	}
	return page.Text(strings.Join(words, ", "))
}

func (r report) levelTable() page.Table {
	table := page.Table{Title: "Every level", Note: "Ranges are 95% intervals.", Rows: make([][]page.Cell, len(r.Levels))}
	for _, c := range r.levelColumns() {
		if c.shown {
			table.Header = append(table.Header, c.header)
			for i := range r.Levels {
				table.Rows[i] = append(table.Rows[i], c.cell(&r.Levels[i]))
			}
		}
	}
	return table.Shortened("levels.csv")
}

// measureTables tells which of the puzzles' measures go with people's rates, if any is known.
func (r report) measureTables() []page.Table {
	table := page.Table{
		Title: "Measures against people's rates", Header: []string{"measure", "rank correlation", "levels", "meaning"}, Folded: true,
		Note: "Spearman's, with its 95% interval. Below zero, more of the measure goes with fewer wins.",
	}
	for i, m := range r.Measures {
		rho, levels := stats.Spearman(r.column(rate), r.column(func(l *level) float64 { return l.Measures[i] }))
		if !math.IsNaN(rho.Value) {
			cell := page.Estimate(rho.Value, rho.Low, rho.High, func(v float64) string { return humanize.Number(v, 2) })
			table.Rows = append(table.Rows, []page.Cell{page.Text(m.Words()), cell, page.Count(levels), page.Text(m.About)})
		}
	}
	if len(table.Rows) == 0 {
		return nil
	}
	return []page.Table{table}
}

func (r report) fileTable() page.Table {
	table := page.Table{Title: "How the files were read", Header: []string{"file", "rows", "roles and their columns", "columns that are not used"}}
	for _, file := range r.Files {
		var roles []string
		for _, role := range file.Roles {
			roles = append(roles, role[0]+": "+humanize.Shown(role[1]))
		}
		table.Rows = append(table.Rows, []page.Cell{
			page.Text(humanize.Shown(file.Name)), page.Count(file.Rows), page.Text(strings.Join(roles, "; ")), page.Text(humanize.Shown(strings.Join(file.Unused, ", "))),
		})
	}
	return table.Shortened("log.json")
}

func (r report) faultTables() (tables []page.Table) {
	for _, fault := range r.Faults {
		table := page.Table{Title: fmt.Sprintf("%s: %s", humanize.Count(fault.Rows, "row"), fault.Cause), Header: []string{"file", "lines"}, Folded: true}
		table.Rows, table.Note = r.places(fault)
		tables = append(tables, table)
	}
	return tables
}

// places returns a row for each file, with the first of the fault's lines in it.
func (r report) places(fault store.Fault) (rows [][]page.Cell, note string) {
	const most, inARow = 1000, 12
	places := fault.Places[:min(len(fault.Places), most)]
	if len(places) < fault.Rows {
		note = fmt.Sprintf("These are the first %s; log.json has the first %s.", number(len(places)), number(len(fault.Places)))
	}
	for len(places) > 0 {
		var lines []string
		file := places[0].File
		for ; len(places) > 0 && places[0].File == file && len(lines) < inARow; places = places[1:] {
			lines = append(lines, strconv.Itoa(places[0].Line))
		}
		rows = append(rows, []page.Cell{page.Text(humanize.Shown(r.Files[file].Name)), page.Text(strings.Join(lines, ", "))})
	}
	return rows, note
}
