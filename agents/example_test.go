package agents_test

import (
	"context"
	"fmt"
	"log"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tidy"
)

func Example() {
	game, err := env.FindGame("tidy")
	if err != nil {
		log.Fatal(err)
	}
	room, err := tidy.Parse("ABB/BAAA/B/-")
	if err != nil {
		log.Fatal(err)
	}
	kind, err := agents.FindKind("mcts")
	if err != nil {
		log.Fatal(err)
	}
	plan, err := kind.Configure(map[string]any{"simulations": 100}, ".")
	if err != nil {
		log.Fatal(err)
	}
	result, err := plan.NewDriver().Play(context.Background(), env.Puzzle{Game: game, Start: room}, 1, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Outcome, "in", result.Moves, "moves")
	// Output: solved in 3 moves
}
