package train_test

import (
	"context"
	"fmt"
	"log"
	"os"

	_ "github.com/parlab/parlab/env/tiles"
	"github.com/parlab/parlab/experiments/train"
)

func Example() {
	spec, err := train.Parse(`
		[train]
		preset = "tiles-3x3"
		updates = 100_000
		test_puzzles = 50
		test_beams = [10]
	`)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "model")
	if err != nil {
		log.Fatal(err)
	}
	learning, err := spec.Run(context.Background(), dir, train.Options{})
	_ = os.RemoveAll(dir)
	if err != nil {
		log.Fatal(err)
	}
	before, after := learning.Curve[0], learning.Curve[len(learning.Curve)-1]
	fmt.Printf("%.1f slides over par before training, and %.1f after\n", before.Excess, after.Excess)
	// Output: 15.0 slides over par before training, and 2.2 after
}
