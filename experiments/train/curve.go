package train

import (
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/stats"
)

// A play is how one test puzzle went. Its par is zero unless it is proved.
type play struct {
	solved     bool
	moves, par int
}

// checkpoint sums up one test.
func checkpoint(updates, beam int, plays []play) store.Checkpoint {
	var solved, moves, proved, par, excess, squares float64
	for _, p := range plays {
		if !p.solved {
			continue
		}
		solved, moves = solved+1, moves+float64(p.moves)
		if over := float64(p.moves - p.par); p.par > 0 {
			proved, par, excess, squares = proved+1, par+float64(p.par), excess+over, squares+over*over
		}
	}
	rate, mean := stats.Wilson(solved, float64(len(plays))), stats.Student(excess, squares, proved)
	return store.Checkpoint{
		Updates: updates, Beam: beam, Puzzles: len(plays), Solved: int(solved),
		SolveRate: rate.Value, SolveRateLow: rate.Low, SolveRateHigh: rate.High,
		Excess: mean.Value, ExcessLow: max(mean.Low, 0), ExcessHigh: mean.High, OverPar: excess / par,
		Moves: moves / solved,
	}
}
