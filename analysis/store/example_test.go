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
