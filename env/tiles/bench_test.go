package tiles

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/testenv"
)

// proveAll times one thread on the boards, with the tables already open.
func proveAll(b *testing.B, boards []testenv.Known, tier env.Tables) {
	if err := prepare(b.Context(), mustParse(b, boards[0].Puzzle), tier); err != nil {
		b.Fatal(err)
	}
	var nodes int64
	for b.Loop() {
		nodes = 0
		for _, known := range boards {
			found := mustSolve(b, mustParse(b, known.Puzzle), env.Search{Tables: tier})
			if par, _ := found.Par(); par != known.Par {
				b.Fatalf("board %s: par %d, want %d", known.ID, par, known.Par)
			}
			nodes += found.Effort
		}
	}
	b.ReportMetric(float64(nodes), "nodes")
}

func BenchmarkKorf100(b *testing.B) {
	boards := testenv.Benchmark(b, "korf100.csv")
	b.Run("small", func(b *testing.B) { proveAll(b, boards, env.SmallTables) })
	b.Run("large", func(b *testing.B) { proveAll(b, boards, env.LargeTables) })
}

// The plain search needs many minutes for all hundred, so both take those of par 46 or less.
func BenchmarkKorfEasiest(b *testing.B) {
	boards := slices.DeleteFunc(testenv.Benchmark(b, "korf100.csv"), func(k testenv.Known) bool { return k.Par > 46 })
	b.Run("small", func(b *testing.B) { proveAll(b, boards, env.SmallTables) })
	b.Run("plain", func(b *testing.B) {
		for b.Loop() {
			for _, known := range boards {
				if par := plainPar(*mustParse(b, known.Puzzle)); par != known.Par {
					b.Fatalf("board %s: par %d, want %d", known.ID, par, known.Par)
				}
			}
		}
	})
}

// The boards are the ten easiest, by the nodes in Korf and Felner's paper.
func BenchmarkKorfFelner(b *testing.B) {
	boards := testenv.Benchmark(b, "korf-felner50.csv")
	for _, id := range []int{38, 40, 25, 32, 44, 37, 30, 13, 1, 28} {
		b.Run(strconv.Itoa(id), func(b *testing.B) { proveAll(b, boards[id-1:id], env.LargeTables) })
	}
}

func BenchmarkBounded5x5(b *testing.B) {
	boards := testenv.Benchmark(b, "korf-felner50.csv")
	for _, limit := range []time.Duration{10 * time.Millisecond, time.Second} {
		b.Run(limit.String(), func(b *testing.B) {
			mustSolve(b, mustParse(b, boards[0].Puzzle), env.Search{Bounded: true}) // opens tables and weights
			var over float64
			for b.Loop() {
				for _, known := range boards {
					found := mustSolve(b, mustParse(b, known.Puzzle), env.Search{Bounded: true, Time: limit})
					over += float64(len(found.Route))/float64(known.Par) - 1
				}
			}
			b.ReportMetric(100*over/float64(b.N*len(boards)), "%over-par")
		})
	}
}

func BenchmarkBounded8x8(b *testing.B) {
	var ours, method int
	for b.Loop() {
		for i := range 10 {
			board := shuffled(goals[8][8], seed.Seed(1).Index(i).Rand())
			ours += len(mustSolve(b, board, env.Search{Bounded: true, Time: time.Second}).Route)
			method += len(methodRoute(board))
		}
	}
	b.ReportMetric(100-100*float64(ours)/float64(method), "%under-method")
}

func BenchmarkGenerate(b *testing.B) {
	for _, preset := range []string{"tiles-easy", "tiles-medium", "tiles-hard"} {
		b.Run(preset, func(b *testing.B) {
			mustDeal(b, preset, 0, env.Order{})
			for i := 0; b.Loop(); i++ {
				mustDeal(b, preset, i, env.Order{})
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "puzzles/s")
		})
	}
}

// BenchmarkShuffles proves the par of uniform shuffles, with the small tables.
func BenchmarkShuffles(b *testing.B) {
	for _, tc := range [][2]string{
		{"tiles-3x4"}, {"tiles-2x6"}, {"tiles-3x5"}, {"tiles-4x4"}, {"tiles-4x4", "goal=spiral"},
		{"tiles-4x4", "goal=1,2,3,4,5,6,7,8,9,10,11,12,13,14,0,15"},
	} {
		b.Run(tc[0]+"/"+tc[1], func(b *testing.B) {
			const boards = 300
			solved := *presetWith(b, tc[0], tc[1]).Goal.(*Board)
			mustSolve(b, &solved, env.Search{})
			for b.Loop() {
				for i := range boards {
					mustSolve(b, shuffled(solved, seed.Seed(2).Index(i).Rand()), env.Search{})
				}
			}
			b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(b.N*boards), "ms/board")
		})
	}
}
