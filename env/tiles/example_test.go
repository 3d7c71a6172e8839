package tiles_test

import (
	"context"
	"fmt"
	"log"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles"
)

func Example() {
	board, err := tiles.Parse("1 2 3/4 0 6/7 5 8")
	if err != nil {
		log.Fatal(err)
	}
	game, err := env.FindGame("tiles")
	if err != nil {
		log.Fatal(err)
	}
	solution, err := game.Solve(context.Background(), board, env.Search{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solution.Status, game.FormatRoute(solution.Route))
	// Output: optimal UL
}
