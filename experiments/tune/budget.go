package tune

import "math"

// A stage is one round of the race. Each has fewer candidates than the one
// before, and knows them better.
type stage struct {
	// depth is how many candidates reach it for each row of the pack.
	depth int
	// episodes is how many each has played by its end.
	episodes int
	// A slot whose candidate misses by more than gap tolerances gets up to so many
	// generations of changed puzzles.
	gap         float64
	generations int
}

// A budget counts all the work, so that a pack never depends on the clock.
type budget struct {
	stages []stage
	// children is how many changed puzzles one generation of a search tries.
	children int
	// fresh episodes give each reported estimate: at full effort, enough to keep
	// a rate's interval within ±0.03. Side episodes give the other skills' curves
	// and each player's fit to observed results.
	fresh, side int
}

const maxCandidates = 100_000

// newBudget scales the work with effort: by its square root in the number of
// candidates, and in full in the episodes of each.
func newBudget(effort float64, m *metric) budget {
	breadth := func(n, least int) int { return max(least, int(math.Round(float64(n)*math.Sqrt(effort)))) }
	episodes := func(n, least int) int { return max(least, int(math.Round(float64(n)*effort))) }
	noise := 1.0 // a search must not chase misses that few episodes only seem to show
	if m.of != nil {
		noise = max(1, 1/math.Sqrt(effort))
	}
	return budget{
		stages: []stage{
			{depth: breadth(30, 6), episodes: episodes(16, 4)},
			{depth: breadth(10, 4), episodes: episodes(64, 8)},
			{depth: breadth(4, 3), episodes: episodes(256, 16), gap: 0.5 * noise, generations: 16},
			{depth: 2, episodes: episodes(2000, 32), gap: 0.3 * noise, generations: 4},
		},
		children: breadth(12, 4),
		fresh:    episodes(2000, 40),
		side:     episodes(200, 20),
	}
}
