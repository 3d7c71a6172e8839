// Mkweights trains the models that package beam embeds, and writes them into
// the folder "weights". It gives the same bytes on every machine. From 7×7 up,
// a model starts from that of the side below. It takes about 20 minutes on two cores.
package main

import (
	"context"
	"fmt"
	"log"
	"runtime"
	"strconv"
	"strings"

	"github.com/parlab/parlab/env"
	_ "github.com/parlab/parlab/env/tiles"
	"github.com/parlab/parlab/env/tiles/internal/beam"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/learn"
)

var recipes = []struct {
	side int
	learn.Recipe
}{
	{3, learn.Recipe{Seed: 1, Updates: 500_000, Depth: 60, Lookahead: 4, Rate: 0.01, Ceiling: 100}},
	{4, learn.Recipe{Seed: 1, Updates: 8_000_000, Depth: 150, Lookahead: 4, Rate: 0.003, Ceiling: 100}},
	{5, learn.Recipe{Seed: 1, Updates: 48_000_000, Depth: 400, Lookahead: 4, Rate: 0.002, Ceiling: 100}},
	{6, learn.Recipe{Seed: 1, Updates: 4_000_000, Depth: 1000, Beam: 128, Lookahead: 3, Rate: 0.0001, Ceiling: 200}},
	{7, learn.Recipe{Seed: 1, Updates: 3_000_000, Depth: 3000, Beam: 128, Lookahead: 3, Rate: 0.00007, Ceiling: 300}},
	{8, learn.Recipe{Seed: 1, Updates: 2_500_000, Depth: 8000, Beam: 128, Lookahead: 3, Rate: 0.00004, Ceiling: 400}},
}

func main() {
	var carried []int16
	for _, r := range recipes {
		r.Start = carried
		model, err := train(context.Background(), r.side, r.Recipe)
		if err != nil {
			log.Fatal(err)
		}
		path := "weights/" + model.Features + ".model"
		if err := atomicfile.WriteBytes(path, model.Encode()); err != nil {
			log.Fatal(err)
		}
		fmt.Println(path)
		carried = model.Weights[:beam.FeaturesOf(r.side).Carried()]
	}
}

func train(ctx context.Context, side int, recipe learn.Recipe) (*learn.Model, error) {
	game, err := env.FindGame("tiles")
	if err != nil {
		return nil, err
	}
	goal, err := game.Parse(solved(side))
	if err != nil {
		return nil, err
	}
	trainer, err := learn.NewTrainer(game, goal, recipe)
	if err != nil {
		return nil, err
	}
	for !trainer.Done() {
		if err := trainer.Step(ctx, runtime.GOMAXPROCS(0)); err != nil {
			return nil, err
		}
	}
	return trainer.Model(), nil
}

func solved(side int) string {
	var text strings.Builder
	for tile := 1; tile < side*side; tile++ {
		text.WriteString(strconv.Itoa(tile) + " ")
		if tile%side == 0 {
			text.WriteString("/")
		}
	}
	return text.String() + "0"
}
