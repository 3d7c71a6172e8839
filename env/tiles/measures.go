package tiles

import (
	"context"
	"math"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/ida"
)

var measures = &env.Measures{
	List: []env.Measure{
		{Name: "manhattan", Label: "tiles' distance from their cells", Whole: true, About: "the sum over tiles of the rows and columns between each and its own cell"},
		{Name: "linear_conflicts", Label: "tiles in each other's way", Whole: true, About: "tiles that must leave their own row or column for others to pass; each costs two slides beyond manhattan"},
		{Name: "in_place", Label: "tiles in place", Whole: true, About: "tiles on their own cells"},
		{Name: "par_lead", Label: "par less the tiles' distance", Whole: true, About: "par less manhattan; null unless par is proved"},
		{Name: "method_length", Label: "moves by the row and column method", Whole: true, About: "slides that the row and column method takes; null if unsolvable"},
		{Name: "search_effort", Label: "work needed to prove par", Whole: true, About: "nodes that IDA* visits to prove par with the small tables; null unless par is proved within 20 million"},
	},
	Take: takeMeasures,
}

// effortNodes is the budget of search_effort.
const effortNodes = 20_000_000

func takeMeasures(ctx context.Context, p env.Puzzle, _ bool) (readings env.Readings, err error) {
	b := p.Start.(*Board)
	inPlace := 0
	for cell := range b.size() {
		if b.inPlace(cell) {
			inPlace++
		}
	}
	lead, methodLength, effort := math.NaN(), math.NaN(), math.NaN()
	if b.solvable() {
		methodLength = float64(len(methodRoute(b)))
	}
	if par, proved := p.Par(); proved {
		lead = float64(par - b.manhattan())
		if effort, err = b.searchEffort(ctx); err != nil {
			return env.Readings{}, err
		}
		if math.IsNaN(effort) {
			readings.Note = "search_effort is over its limit of 20 million nodes"
		}
	}
	v := b.view()
	conflicts := ida.Conflicts(v.board.tiles(), b.Columns())
	readings.Values = []float64{float64(b.manhattan()), float64(conflicts), float64(inPlace), lead, methodLength, effort}
	return readings, nil
}

// searchEffort searches afresh instead of taking Solution.Effort, which depends
// on the tables, the threads and how the puzzle was dealt.
func (b *Board) searchEffort(ctx context.Context) (float64, error) {
	v := b.view()
	position, err := v.place(ctx, env.SmallTables)
	if err != nil {
		return 0, err
	}
	nodes := int64(0)
	for bound := position.Estimate(); ; bound += 2 {
		result := position.Search(ctx, bound, effortNodes-nodes, 1)
		nodes += result.Nodes
		if result.Found {
			return float64(nodes), nil
		}
		if result.Stopped {
			return math.NaN(), ctx.Err()
		}
	}
}
