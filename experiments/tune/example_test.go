package tune_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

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

	summary, err := spec.Run(context.Background(), dir, tune.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	first, _, _ := strings.Cut(summary, "\n")
	fmt.Println(first)
	// Output: The target for the fewest moves is met on 3 of 3 levels.
}
