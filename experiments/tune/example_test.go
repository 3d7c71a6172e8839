package tune_test

import (
	"context"
	"fmt"
	"log"
	"os"

	_ "github.com/parlab/parlab/env/tidy"
	"github.com/parlab/parlab/experiments/tune"
)

func Example() {
	spec, err := tune.Parse(`
		[tune]
		presets = ["tidy-5"]
		metric = "par"
		curve = [[1, 12], [3, 16]]`)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "pack")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	pack, err := spec.Run(context.Background(), dir, tune.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, level := range pack.Levels {
		fmt.Println(level.Level, *level.Par, level.Reached)
	}
	// Output:
	// 1 12 true
	// 2 14 true
	// 3 16 true
}
