package beam

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// arranged returns any arrangement of the tiles, solvable or not.
func arranged(g grid, rng *rand.Rand) (cells Cells, gap uint8) {
	for cell, tile := range rng.Perm(g.cells()) {
		cells[cell] = uint8(tile)
		if tile == 0 {
			gap = uint8(cell)
		}
	}
	return cells, gap
}

func randomTable(g grid, rng *rand.Rand) *Table {
	weights := make([]int16, features(g).Size())
	for i := range weights {
		weights[i] = int16(rng.IntN(16 * env.GuessUnit))
	}
	return Compile(g.rows, weights)
}

func TestASlidesChangeIsTheDifferenceOfWholeSums(t *testing.T) {
	rng := seed.Seed(1).Rand()
	for side := 3; side <= maxSide; side++ {
		g := grid{side, side}
		table := randomTable(g, rng)
		for range 500 {
			before, gap := arranged(g, rng)
			for _, option := range table.Options(&before, gap, table.Guess(&before), env.NoMove, nil) {
				after, from := before, int(gap)+g.strides()[option.Move]
				after[gap], after[from] = after[from], 0
				if want := table.Guess(&after); option.Guess != want {
					t.Fatalf("slide %d on %v gives the guess %d, want %d", option.Move, before[:g.cells()], option.Guess, want)
				}
			}
		}
	}
}

func TestMirrorImagesHaveOneGuessAndTheGoalHasZero(t *testing.T) {
	rng := seed.Seed(2).Rand()
	table := randomTable(grid{3, 3}, rng)
	for _, tc := range [][2]Cells{
		{{1, 2, 3, 4, 5, 6, 7, 0, 8}, {1, 2, 3, 4, 5, 0, 7, 8, 6}},
		{{8, 6, 7, 2, 5, 4, 3, 0, 1}, {6, 4, 7, 8, 5, 0, 3, 2, 1}},
	} {
		if a, b := table.Guess(&tc[0]), table.Guess(&tc[1]); a != b || a == 0 {
			t.Errorf("%v has the guess %d, and its mirror image %d", tc[0][:9], a, b)
		}
	}
	if guess := table.Guess(&Cells{1, 2, 3, 4, 5, 6, 7, 8, 0}); guess != 0 {
		t.Errorf("the goal has the guess %d", guess)
	}
}

func TestCountingKeepsWhatSortingWould(t *testing.T) {
	rng := seed.Seed(3).Rand()
	for range 200 {
		all := make([]candidate, 1+rng.IntN(300))
		for i := range all {
			all[i] = candidate{int32(2 * (rng.IntN(100) - 50)), link(i), 0} // a bucket holds two values
		}
		width := 1 + rng.IntN(200)
		want := slices.SortedStableFunc(slices.Values(all), func(a, b candidate) int { return cmp.Compare(a.guess, b.guess) })
		want = want[:min(width, len(want))]
		slices.SortFunc(want, func(a, b candidate) int { return cmp.Compare(a.link, b.link) })
		var s search
		for part := range slices.Chunk(all, 50) {
			s.chunks = append(s.chunks, newChunk(part, false))
		}
		s.keepLowest(width)
		if got := s.kept; !slices.Equal(got, want) {
			t.Fatalf("width %d keeps %v, want %v", width, got, want)
		}
	}
}

func TestABeamThatCannotArriveGivesUp(t *testing.T) {
	if route, _ := Route(t.Context(), 3, 3, Cells{2, 1, 3, 4, 5, 6, 7, 8, 8, 0}, Effort{Width: 1 << 12}); route != nil {
		t.Errorf("an unsolvable board has the route %v", route)
	}
}

func TestLargeBoardsShareTheirMirrorImagesGuess(t *testing.T) {
	rng := seed.Seed(4).Rand()
	for side := pairSide + 1; side <= maxSide; side++ {
		g := grid{side, side}
		table := randomTable(g, rng)
		var goal Cells
		for cell := range g.cells() {
			goal[cell] = uint8(g.owner(cell))
		}
		if guess := table.Guess(&goal); guess != 0 {
			t.Errorf("the goal of side %d has the guess %d", side, guess)
		}
		for range 20 {
			var image Cells
			cells, _ := arranged(g, rng)
			for cell, tile := range cells[:g.cells()] {
				image[g.mirror(cell)] = uint8(g.owner(g.mirror(g.home(int(tile)))))
			}
			if a, b := table.Guess(&cells), table.Guess(&image); a != b {
				t.Fatalf("%v has the guess %d, and its mirror image %d", cells[:g.cells()], a, b)
			}
		}
	}
}

func TestEachShippedModelHasAWeightForEachFeature(t *testing.T) {
	for side := 3; side <= pairSide+len(larges); side++ {
		if got, want := len(shipped(grid{side, side}).weights), FeaturesOf(side).Size(); got != want {
			t.Errorf("side %d has %d weights for %d features; run go generate", side, got, want)
		}
	}
}

func scrambled(g grid, slides int, rng *rand.Rand) (cells Cells) {
	for cell := range g.cells() {
		cells[cell] = uint8(g.owner(cell))
	}
	legal, gap := g.legalSlides(), uint8(g.cells()-1)
	for range slides {
		from := legal[gap][rng.IntN(len(legal[gap]))].from
		cells[gap], cells[from], gap = cells[from], 0, from
	}
	return cells
}

func TestThreadsChangeNoSlide(t *testing.T) {
	for _, g := range []grid{{5, 5}, {4, 6}, {6, 6}} {
		cells := scrambled(g, 500, seed.Seed(5).Rand())
		alone, nodes := Route(t.Context(), g.rows, g.columns, cells, Effort{Width: 8000})
		if shared, n := Route(t.Context(), g.rows, g.columns, cells, Effort{Width: 8000, Threads: 3}); alone == nil || !slices.Equal(alone, shared) || n != nodes {
			t.Errorf("%v: %d slides in %d nodes on one thread, and %d in %d on three", g, len(alone), nodes, len(shared), n)
		}
	}
}

func TestABeamPastItsDeadlineNarrowsAndArrives(t *testing.T) {
	cells := scrambled(grid{5, 5}, 5000, seed.Seed(6).Rand())
	route, nodes := Route(t.Context(), 5, 5, cells, Effort{Width: MaxWidth(5, 5), Deadline: time.Unix(1, 0), Slides: 100})
	if route == nil || nodes > 4*minWidth*int64(len(route)) {
		t.Errorf("%d slides took %d nodes", len(route), nodes)
	}
}
