package env_test

import (
	"math/rand/v2"
	"testing"

	"github.com/parlab/parlab/env"
)

func pool(b *testing.B, preset string, n int) (puzzles []env.Puzzle) {
	for i := range n {
		puzzles = append(puzzles, must(must(env.FindPreset(preset)).Generate(b.Context(), 1, i, env.Order{})))
	}
	return puzzles
}

// BenchmarkVector steps 1,024 copies with random legal actions, with observations,
// masks and resets. The actions are recorded first, so choosing them is not timed.
func BenchmarkVector(b *testing.B) {
	const copies, steps = 1024, 1000
	for _, preset := range []string{"tiles-easy", "tidy-daily"} {
		b.Run(preset, func(b *testing.B) {
			v := must(env.NewVector(env.Config{Pool: pool(b, preset, 1000)}, copies, env.SameStep))
			rng, actions := rand.New(rand.NewPCG(1, 1)), len(v.Masks)/copies
			var script [steps][copies]int32
			reset(b, v)
			for step := range script {
				for i := range copies {
					for number := rng.IntN(actions); ; number = rng.IntN(actions) {
						script[step][i] = int32(number)
						if v.Masks[i*actions+number] {
							break
						}
					}
				}
				_ = v.Step(script[step][:])
			}
			for b.Loop() {
				v.Seed(0)
				reset(b, v)
				for step := range script {
					if err := v.Step(script[step][:]); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.N)*steps*copies/b.Elapsed().Seconds()/1e6, "Msteps/s")
		})
	}
}
