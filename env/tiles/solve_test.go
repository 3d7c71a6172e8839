package tiles

import (
	"testing"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/testenv"
)

func TestKorf100(t *testing.T) {
	var nodes int64
	for _, known := range testenv.Benchmark(t, "korf100.csv") {
		b, _ := Parse(known.Puzzle)
		found, err := solve(t.Context(), b, env.Search{})
		if par, _ := found.Par(); err != nil || par != known.Par {
			t.Errorf("%s: %v %v", known.ID, found, err)
		}
		nodes += found.Effort
	}
	t.Log(nodes)
}
