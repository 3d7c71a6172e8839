package train_test

import (
	"testing"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/train"
	"github.com/parlab/parlab/internal/testenv"
)

// BenchmarkBuiltin times each built-in spec, and holds its model to the figures of the manual.
func BenchmarkBuiltin(b *testing.B) {
	b.Run("learn-tidy", func(b *testing.B) { outplaysHeuristic(b, trainBuiltin(b, "learn-tidy"), 10_000) })
	b.Run("learn-4x4", func(b *testing.B) { nearPar(b, trainBuiltin(b, "learn-4x4"), "korf100.csv", 1) })
	b.Run("learn-5x5", func(b *testing.B) { nearPar(b, trainBuiltin(b, "learn-5x5"), "korf-felner50.csv", 4) })
}

func trainBuiltin(b *testing.B, name string) (dir string) {
	for b.Loop() {
		dir = b.TempDir()
		b.Log("\n" + must(must(train.Load(name)).Run(b.Context(), dir, train.Options{})))
	}
	return dir
}

// nearPar plays a file of boards with a beam of 1,000, against their published par.
func nearPar(b *testing.B, dir, file string, mostPercent float64) {
	tiles := must(env.FindGame("tiles"))
	var boards []rated
	for _, known := range testenv.Benchmark(b, file) {
		boards = append(boards, rated{env.Puzzle{Game: tiles, Start: must(tiles.Parse(known.Puzzle))}, known.Par})
	}
	sum := play(b, "learner", map[string]any{"model": train.ModelFile, "beam": 1000}, dir, boards)
	over := 100 * float64(sum.moves-sum.par) / float64(sum.par)
	b.ReportMetric(over, "%over")
	if sum.solved < len(boards) || over > mostPercent {
		b.Errorf("%d of %d boards are solved, %.2f%% over par; want all, within %g%%", sum.solved, len(boards), over, mostPercent)
	}
}
