package env_test

import (
	"fmt"
	"log"

	"github.com/parlab/parlab/env"
	_ "github.com/parlab/parlab/env/tidy"
)

// Following Tidy's hints solves a room in par.
func Example() {
	gym, err := env.New(env.Config{Preset: "tidy-daily", Rules: env.Rules{Hints: true}})
	if err != nil {
		log.Fatal(err)
	}
	gym.Seed(1)
	if err := gym.Reset(); err != nil {
		log.Fatal(err)
	}
	episode := gym.Episode()
	for !episode.Done() {
		episode.Do(env.Hint)
		episode.Do(episode.Advice().Move)
	}
	par, _ := episode.Puzzle().Par()
	fmt.Println(episode.State().Solved(), episode.Counts().Moves-par)
	// Output: true 0
}
