package puzzlefile_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	_ "github.com/parlab/parlab/env/tidy"
)

func Example() {
	ctx := context.Background()
	levels := strings.NewReader("id,puzzle\nintro,BBA/AAAB/B/-\n") // for a path, use puzzlefile.File
	options := puzzlefile.Options{Settings: env.Settings{"top_first": true}, Nodes: 1_000_000}
	entries, err := options.Load(ctx, puzzlefile.Stream("levels.csv", levels))
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range entries {
		puzzle, err := entry.Prove(ctx, env.Search{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(entry.ID, puzzle.Start, puzzle.Status, len(puzzle.Route))
	}
	// Output: intro ABB/BAAA/B/- optimal 3
}
