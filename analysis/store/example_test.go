package store_test

import (
	"context"
	"fmt"
	"log"

	"github.com/parlab/parlab/analysis/store"
)

func Example() {
	run, err := store.Open("testdata/format-1")
	if err != nil {
		log.Fatal(err)
	}
	for episode, err := range run.Episodes(context.Background(), "outcome", "moves") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(episode.Outcome, episode.Moves)
	}
	// Output:
	// solved 2
	// quit 0
	// solved 2
}

func ExampleReadPack() {
	pack, err := store.ReadPack("testdata/pack-v1")
	if err != nil {
		log.Fatal(err)
	}
	level := pack.Levels[1]
	fmt.Println(level.ID, level.Puzzle, level.Target, level.Estimate.Value, level.Reached)
	// Output: b A/AAA 0.9 0.5 false
}
