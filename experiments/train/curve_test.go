package train

import (
	"math"
	"testing"
)

func TestExcessIsCountedOverProvedSolvesOnly(t *testing.T) {
	p := checkpoint(10, 1, []play{
		{solved: true, moves: 11, par: 10},
		{solved: true, moves: 33, par: 30},
		{solved: true, moves: 46},
		{moves: 200, par: 20},
	})
	if p.SolveRate != 0.75 || p.Moves != 30 || p.Excess != 2 || p.OverPar != 0.1 {
		t.Errorf("the point is %+v", p)
	}
	p = checkpoint(10, 2, []play{{moves: 200, par: 20}})
	if p.SolveRate != 0 || !math.IsNaN(p.Moves) || !math.IsNaN(p.Excess) || !math.IsNaN(p.OverPar) {
		t.Errorf("with no solve, the point is %+v", p)
	}
}
