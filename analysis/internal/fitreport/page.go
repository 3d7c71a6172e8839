package fitreport

import (
	"fmt"
	"math"

	"github.com/parlab/parlab/analysis/internal/chart"
	"github.com/parlab/parlab/analysis/internal/page"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/humanize"
)

func (r report) page() *page.Page {
	var sections []page.Section
	if other := r.otherFindings(); other != nil {
		sections = append(sections, page.Section{Title: "The fit that was not kept", Findings: other})
	}
	if len(r.Puzzles) > 0 {
		sections = append(sections, page.Section{Title: "Held-out puzzles", Figures: []*chart.Figure{r.orderFigure()}, Tables: []page.Table{r.playTable()}})
	}
	return &page.Page{
		Title: "A player fitted to people", Lead: r.lead(), Picture: r.likelihoodFigure(), Findings: r.findings(),
		Sections: append(sections, page.Section{Title: "What it goes by", Tables: []page.Table{r.cueTable()}}),
	}
}

func (r report) likelihoodFigure() *chart.Figure {
	panel := chart.Panel{Y: chart.Axis{Label: "chance given to the move that people made", Scale: chart.Percent, Cover: []float64{0, 1}}}
	add := func(name string, style chart.Style, value float64) {
		panel.Series = append(panel.Series, chart.Series{Style: style, Mark: chart.Dots, Points: []chart.Point{{X: float64(len(panel.Rows)), Y: math.Exp(value)}}})
		panel.Rows = append(panel.Rows, name)
	}
	for _, b := range r.Baselines {
		add(b.Name, chart.Grey, b.LogLikelihood)
	}
	for i, p := range r.Players {
		add(label(p), chart.Style(i), p.LogLikelihood)
	}
	return &chart.Figure{
		Name: "likelihood", Title: "How well each rule foretells people's moves", Panels: []chart.Panel{panel},
		Caption: fmt.Sprintf("Geometric means over %s. At 100%%, every move would be foretold with certainty.", humanize.Count(r.HeldOut.Moves, "held-out move")),
	}
}

func (r report) orderFigure() *chart.Figure {
	f := &chart.Figure{
		Name: "order", Title: "What foretells how many moves people take", Columns: 1 + len(r.Players),
		Caption: fmt.Sprintf("Each point is one of %s. Moves are means over the attempts that solved it.", humanize.Count(len(r.Puzzles), "held-out puzzle")),
	}
	add := func(title string, style chart.Style, rho *store.Estimate, x func(i int) float64) {
		series := chart.Series{Style: style, Mark: chart.Dots}
		for i, p := range r.Puzzles {
			series.Points = append(series.Points, chart.Point{X: x(i), Y: p.Moves})
		}
		panel := chart.Panel{Title: title, X: chart.Axis{Label: "moves"}, Y: chart.Axis{Label: "people's moves"}, Series: []chart.Series{series}, Empty: "none is known"}
		if rho != nil {
			panel.Subtitle = "rank correlation " + correlation(rho.Value)
		}
		f.Panels = append(f.Panels, panel)
	}
	add(r.yardstick(), chart.Grey, r.ParSpearman, func(i int) float64 {
		if r.Puzzles[i].Length == 0 {
			return math.NaN()
		}
		return float64(r.Puzzles[i].Length)
	})
	for style, p := range r.Players {
		title := map[bool]string{false: "simulated, no solver", true: "simulated, sees the solver"}[p.SeesSolver]
		add(title, chart.Style(style), p.Spearman, func(i int) float64 { return orNaN(p.Moves[i]) })
	}
	return f
}

func correlationCell(e *store.Estimate) page.Cell {
	if e == nil {
		return page.Number(math.NaN(), "–")
	}
	return page.Estimate(e.Value, e.Low, e.High, correlation)
}

func (r report) playTable() page.Table {
	proved := 0
	for _, p := range r.Puzzles {
		if p.Proved {
			proved++
		}
	}
	none := correlationCell(nil)
	table := page.Table{
		Title: "Beside people", Header: []string{"who", "episodes a puzzle", "solved", "mean moves", "rank correlation", "gain over " + r.yardstick()},
		Note: fmt.Sprintf("Ranges are 95%% intervals. Par is proved for %d of the %d puzzles.", proved, len(r.Puzzles)),
	}
	solved := float64(r.HeldOut.Solved) / float64(r.HeldOut.Attempts)
	table.Rows = [][]page.Cell{
		{page.Text("people"), none, page.Number(solved, humanize.Percent(solved)), page.Number(r.MeanMoves, moves(r.MeanMoves)), none, none},
		{page.Text(r.yardstick()), none, none, none, correlationCell(r.ParSpearman), none},
	}
	for _, p := range r.Players {
		table.Rows = append(table.Rows, []page.Cell{
			page.Text(label(p)), page.Count(p.Episodes), page.Number(p.SolveRate, humanize.Percent(p.SolveRate)),
			page.Number(orNaN(p.MeanMoves), moves(orNaN(p.MeanMoves))), correlationCell(p.Spearman), correlationCell(p.OverPar),
		})
	}
	return table
}

func (r report) cueTable() page.Table {
	table := page.Table{
		Title: "The weights", Header: []string{"cue", "the move"},
		Note: "A weight is the rise of a move's log-odds for each unit of the cue. Cues that go together share their weight.",
	}
	for _, p := range r.Players {
		table.Header = append(table.Header, label(p))
	}
	for i, cue := range r.Players[len(r.Players)-1].Cues {
		row := []page.Cell{page.Text(cue.Name), page.Text(cue.About)}
		for _, p := range r.Players {
			weight := math.NaN()
			if i < len(p.Cues) {
				weight = p.Cues[i].Weight
			}
			row = append(row, page.Number(weight, humanize.Number(weight, 2)))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
