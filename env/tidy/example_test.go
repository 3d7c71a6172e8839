package tidy_test

import (
	"context"
	"fmt"
	"log"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tidy"
)

func Example() {
	room, err := tidy.Parse("jar mug mug/mug jar jar jar/mug/-")
	if err != nil {
		log.Fatal(err)
	}
	game, err := env.FindGame("tidy")
	if err != nil {
		log.Fatal(err)
	}
	solution, err := game.Solve(context.Background(), room, env.Search{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(solution.Status, game.FormatRoute(solution.Route))

	room.Apply(tidy.Move(0, 2))
	kind, items := room.Top(2)
	fmt.Println(room, "has", items, room.Name(kind), "on its third shelf")
	// Output:
	// optimal 1>3 2>1 2>3
	// jar/mug jar jar jar/mug mug mug/- has 3 mug on its third shelf
}
