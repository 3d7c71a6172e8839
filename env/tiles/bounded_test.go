package tiles

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/parlab/parlab/env/tiles/internal/beam"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/testenv"
)

// shortRoutes checks the boards' routes at a width, and returns their slides and nodes in all.
func shortRoutes(t testing.TB, boards []*Board, width int) (slides int, nodes int64) {
	t.Helper()
	for _, b := range boards {
		route, spent := b.shortRoute(t.Context(), beam.Effort{Width: width})
		if end, _, err := game.Replay(b, route); route == nil || err != nil || !end.Solved() {
			t.Fatalf("width %d leaves %s at %s: %v", width, b, end, err)
		}
		slides, nodes = slides+len(route), nodes+spent
	}
	return slides, nodes
}

func uniformBoards(side, n int) (boards []*Board) {
	for i := range n {
		boards = append(boards, shuffled(goals[side][side], seed.Seed(side).Index(i).Rand()))
	}
	return boards
}

// publishedBoards returns the first n boards of a file, and the sum of their published lengths.
func publishedBoards(t testing.TB, file string, n int) (boards []*Board, par int) {
	t.Helper()
	for _, known := range testenv.Benchmark(t, file)[:n] {
		b, err := Parse(known.Puzzle)
		if err != nil {
			t.Fatal(err)
		}
		boards, par = append(boards, b), par+known.Par
	}
	return boards, par
}

func TestShortRoutesSolveAndShortenWithWidth(t *testing.T) {
	for side := minSide; side <= maxSide; side++ {
		boards := uniformBoards(side, 10)
		narrow, _ := shortRoutes(t, boards, 0)
		if wide, _ := shortRoutes(t, boards, 300); wide > narrow || wide == narrow && side > 3 {
			t.Errorf("side %d: the wide beam takes %d slides, and the narrow %d", side, wide, narrow)
		}
	}
}

func TestShortRoutesUndoAFewSlides(t *testing.T) {
	rng := seed.Seed(1).Rand()
	for side := minSide; side <= maxSide; side++ {
		for depth := range 12 {
			b := goals[side][side]
			b.walk(depth, rng)
			for _, width := range []int{200, 3000} { // the larger boards are searched whole by the wider beam alone
				if slides, _ := shortRoutes(t, []*Board{&b}, width); slides > depth {
					t.Errorf("%s is %d slides from the goal, but its route at width %d has %d", &b, depth, width, slides)
				}
			}
		}
	}
}

func TestAShortRouteDependsOnNoEarlierSearch(t *testing.T) {
	boards := uniformBoards(6, 2)
	first, _ := boards[0].shortRoute(t.Context(), beam.Effort{Width: 50})
	boards[1].shortRoute(t.Context(), beam.Effort{Width: 3000})
	if again, _ := boards[0].shortRoute(t.Context(), beam.Effort{Width: 50}); !slices.Equal(first, again) {
		t.Errorf("the route was %s, and then %s", formatRoute(first), formatRoute(again))
	}
}

func TestACancelledShortRouteIsNil(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if route, nodes := uniformBoards(8, 1)[0].shortRoute(ctx, beam.Effort{Width: 1000}); route != nil || nodes != 0 {
		t.Errorf("it gave %d slides for %d nodes", len(route), nodes)
	}
}

func TestShortRoutesAreNearPublishedPar(t *testing.T) {
	boards, par := publishedBoards(t, "korf-felner50.csv", 50)
	if slides, _ := shortRoutes(t, boards, 700); slides < par || slides*100 > par*105 {
		t.Errorf("the routes have %d slides, against a par of %d; want at most 5%% more", slides, par)
	}
}

func TestShortRoutesAreNearDeepCubeAs(t *testing.T) {
	for file, percent := range map[string]int{"deepcubea-6x6.csv": 110, "deepcubea-7x7.csv": 122} {
		boards, theirs := publishedBoards(t, file, 10)
		if slides, _ := shortRoutes(t, boards, 2000); slides*100 > theirs*percent {
			t.Errorf("%s: the routes have %d slides, and DeepCubeA's %d; want at most %d%% of that", file, slides, theirs, percent)
		}
	}
}

func slidesByMethod(boards []*Board) (slides int) {
	for _, b := range boards {
		slides += len(methodRoute(b))
	}
	return slides
}

func TestShortRoutesBeatTheMethodOnLargeBoards(t *testing.T) {
	boards := uniformBoards(8, 10)
	if slides, _ := shortRoutes(t, boards, 300); slides*100 > slidesByMethod(boards)*70 {
		t.Errorf("the routes have %d slides, and the method's %d; want 30%% fewer", slides, slidesByMethod(boards))
	}
}

// BenchmarkShortRoute gives the cost and the length of routes at each width.
// Lengths are compared with par on 5×5, and with the method's on 8×8.
func BenchmarkShortRoute(b *testing.B) {
	measure := func(name string, boards []*Board, reference int, widths ...int) {
		for _, width := range widths {
			b.Run(fmt.Sprintf("%s/width=%d", name, width), func(b *testing.B) {
				var slides int
				var nodes int64
				for b.Loop() {
					slides, nodes = shortRoutes(b, boards, width)
				}
				n := float64(len(boards))
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N)/n, "ms/board")
				b.ReportMetric(float64(nodes)/n, "nodes/board")
				b.ReportMetric(float64(slides)/n, "slides/board")
				b.ReportMetric(100*float64(slides-reference)/float64(reference), "%over")
			})
		}
	}
	fifty, par := publishedBoards(b, "korf-felner50.csv", 50)
	measure("5x5", fifty, par, 100, 300, 1000, 3000, 10_000, 30_000)
	large := uniformBoards(8, 20)
	measure("8x8", large, slidesByMethod(large), 24, 300, 3000, 10_000)
}
