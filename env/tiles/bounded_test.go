package tiles

import (
	"testing"

	"github.com/parlab/parlab/internal/seed"
)

func TestShortRouteSolves(t *testing.T) {
	for side := minSide; side <= maxSide; side++ {
		for _, width := range []int{1, 100, 1000} {
			rng := seed.Seed(side).Rand()
			total, work := 0, int64(0)
			for range 5 {
				b := shuffled(side, rng)
				route, nodes := b.shortRoute(t.Context(), width)
				if end, _, err := game.Replay(b, route); err != nil || !end.Solved() {
					t.Fatalf("width %d leaves %s at %s: %v", width, b, end, err)
				}
				total, work = total+len(route), work+nodes
			}
			t.Log(side, width, total/5, work/5)
		}
	}
}
