package packreport

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
)

// A page stays small by drawing only so many levels.
const mostDrawn = 400

func (p report) page() *page.Page {
	var sections []page.Section
	if p.Fit != nil {
		sections = append(sections, page.Section{
			Title:    "Observed results",
			Text:     fmt.Sprintf("The best fit is %s. Tried: %s.", p.who(), strings.Join(p.Fit.Tried, "; ")),
			Findings: p.fitFindings(),
			Figures:  []*chart.Figure{p.fitFigure()},
		})
	}
	players := page.Section{
		Title: "Players", Findings: slices.Concat(p.starFindings(), p.remainingFindings()),
		Figures: []*chart.Figure{p.remainingFigure()}, Tables: []page.Table{p.remainingTable()},
	}
	if len(p.Curves) > 1 && p.Metric != "par" {
		players.Figures = slices.Insert(players.Figures, 0, p.skillsFigure())
	}
	if p.givesStars() {
		players.Tables = slices.Insert(players.Tables, 0, p.starTable())
	}
	levels := page.Section{Title: "Levels", Tables: []page.Table{p.levelTable()}}
	if len(p.Moves) > 0 {
		levels.Tables = slices.Insert(levels.Tables, 0, p.movesTable())
	}
	if len(p.LeftOut) > 0 {
		levels.Tables = append(levels.Tables, p.leftOutTable())
	}
	lead := fmt.Sprintf("%s, fitted to a curve of the %s, and chosen from %s with %s.",
		humanize.Count(len(p.Levels), "puzzle"), p.Meaning, humanize.Count(p.Candidates, "candidate"), humanize.Count(p.Episodes, "episode"))
	again := fmt.Sprintf("To make this pack again: parlab tune SPEC --seed %d --effort %v --out DIR", p.Seed, p.Effort)
	if p.Kept {
		again = "The spec alone gives other levels, as these were kept from an earlier pack."
	}
	return &page.Page{
		Title:    fmt.Sprintf("A tuned pack of %s", p.Game),
		Lead:     lead,
		Picture:  p.curveFigure(),
		Findings: p.findings(),
		Sections: append(sections, players, levels,
			page.Section{Title: "The puzzles and their routes", Folded: true, Shelves: []page.Shelf{p.shelf()}},
			page.Section{Title: "The spec", Folded: true, Text: again, Code: p.Spec}),
	}
}

func estimateCell(e *store.Estimate) page.Cell {
	if e == nil {
		return page.Number(math.NaN(), "none")
	}
	return page.Estimate(e.Value, e.Low, e.High, number)
}

func (p report) levelTable() page.Table {
	table := page.Table{
		Title: "The pack", Note: p.source(),
		Header: []string{"level", "id", "origin", "par", "target", "estimate", "reached", "par alone"},
	}
	observed := p.observed() > 0
	if observed {
		table.Header = append(table.Header, "observed attempts")
	}
	stars := slices.ContainsFunc(p.Levels, func(l store.Level) bool { return l.Stars != env.StarTimes{} })
	if stars {
		table.Header = append(table.Header, "two stars (s)", "three stars (s)")
	}
	starsByMoves := slices.ContainsFunc(p.Levels, func(l store.Level) bool { return l.StarExcess != nil })
	if starsByMoves {
		table.Header = append(table.Header, "two stars (over par)", "three stars (over par)")
	}
	for i, l := range p.Levels {
		level, par, reached := page.Count(l.Level), page.Number(math.NaN(), "not proved"), "NO"
		if level.Detail = l.Date; l.Boss {
			level.Detail = strings.TrimSpace("boss " + l.Date)
		}
		if l.Par != nil {
			par = page.Count(*l.Par)
		}
		if l.Reached {
			reached = "yes"
		}
		row := []page.Cell{
			level, page.Text(l.ID), page.Text(l.Origin), par,
			page.Number(l.Target, number(l.Target)), estimateCell(l.Estimate), page.Text(reached), estimateCell(p.ParAlone[i].Estimate),
		}
		if observed {
			attempts := page.Count(int(l.ObservedAttempts))
			attempts.Detail = "weight " + humanize.Percent(l.ObservedWeight)
			row = append(row, attempts)
		}
		if stars {
			row = append(row, page.Number(l.Stars.Two, fmt.Sprintf("%.1f", l.Stars.Two)), page.Number(l.Stars.Three, fmt.Sprintf("%.1f", l.Stars.Three)))
		}
		if excess := l.StarExcess; excess != nil {
			row = append(row, page.Count(excess.Two), page.Count(excess.Three))
		} else if starsByMoves {
			row = append(row, page.Text(""), page.Text(""))
		}
		table.Rows = append(table.Rows, row)
	}
	return table.Shortened("tuning.json")
}

func (p report) remainingTable() page.Table {
	table := page.Table{Title: "Of 1,000 " + p.players() + ", how many remain", Header: []string{"after level"}, Folded: true}
	p.pools(func(level, _, _ int) { table.Rows = append(table.Rows, []page.Cell{page.Count(level)}) })
	for _, curve := range p.Curves {
		table.Header = append(table.Header, curve.Name)
		for i, point := range p.remaining(curve) {
			table.Rows[i] = append(table.Rows[i], page.Count(int(math.Round(1000*point.Y))))
		}
	}
	return table.Shortened("tuning.json")
}

func (p report) leftOutTable() page.Table {
	table := page.Table{Title: "Levels of your file that were left out", Header: []string{"id", "reason"}}
	for _, omission := range p.LeftOut {
		table.Rows = append(table.Rows, []page.Cell{page.Text(omission[0]), page.Text(omission[1])})
	}
	return table.Shortened("tuning.json")
}

// shelf draws every level. Of too many, it takes the bosses first, and then an even sample.
func (p report) shelf() (shelf page.Shelf) {
	var bosses, others []store.Level
	for _, l := range p.Levels {
		if l.Boss {
			bosses = append(bosses, l)
		} else {
			others = append(others, l)
		}
	}
	drawn := evenSample(bosses, mostDrawn)
	drawn = append(drawn, evenSample(others, mostDrawn-len(drawn))...)
	slices.SortStableFunc(drawn, func(a, b store.Level) int { return a.Level - b.Level })
	if len(drawn) < len(p.Levels) {
		shelf.Note = fmt.Sprintf("These are %d of the %d puzzles. parlab serve shows them all.", len(drawn), len(p.Levels))
	}
	for _, l := range drawn {
		title := fmt.Sprint("Level ", l.Level)
		if l.Boss {
			title += ", a boss"
		}
		detail := fmt.Sprintf("%s; %s: %s", l.ID, p.Meaning, estimateCell(l.Estimate).Text)
		shelf.Replays = append(shelf.Replays, page.NewReplay(title, detail, p.Game, l.Puzzle, l.Route))
	}
	return shelf
}

func evenSample(levels []store.Level, most int) (sample []store.Level) {
	n := min(len(levels), most)
	for i := range n {
		sample = append(sample, levels[i*(len(levels)-1)/max(n-1, 1)])
	}
	return sample
}
