package experiments_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments"
)

func Example() {
	study, err := experiments.Parse(`
[[puzzles]]
preset = "tidy-5"
count = 3

[[agents]]
kind = "exact"
`)
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "study")
	if _, err := study.Run(ctx, dir, experiments.Options{}); err != nil {
		log.Fatal(err)
	}

	run, err := store.Open(dir)
	if err != nil {
		log.Fatal(err)
	}
	for episode, err := range run.Episodes(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(episode.Agent, episode.Outcome, "with excess", episode.Excess.Value)
	}
	_ = os.RemoveAll(dir)
	// Output:
	// exact solved with excess 0
	// exact solved with excess 0
	// exact solved with excess 0
}
