// Example is parlab with one more game, pancakes, and one more agent, greedy.
package main

import (
	"context"
	"math"
	"os"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/cmd/cli"
	"github.com/parlab/parlab/env"
)

type greedyOptions struct {
	Noise float64 `toml:"noise" help:"the most that chance adds to a move's score"`
}

func (o *greedyOptions) Plan(string) (*agents.Plan, error) {
	return &agents.Plan{New: func(g *env.Game) (agents.Agent, error) {
		if g.Score == nil {
			return nil, g.Missing("score", "the greedy agent")
		}
		return &greedy{noise: o.Noise}, nil
	}}, nil
}

// A greedy agent makes the move that leads to the lowest score, in any game.
type greedy struct {
	noise float64
	seat  agents.Seat
}

func (a *greedy) Begin(seat agents.Seat) { a.seat = seat }

func (a *greedy) Act(context.Context) (choice agents.Choice) {
	screen, lowest := a.seat.Screen, math.Inf(1)
	for _, move := range screen.State().Moves(nil) {
		next := screen.State().Clone()
		next.Apply(move)
		if score := float64(screen.Game().Score(next)) + a.noise*a.seat.Rand.Float64(); score < lowest {
			choice.Action, lowest = move, score
		}
		choice.Effort++
	}
	return choice
}

func init() {
	agents.Register(&agents.Kind{
		Name: "greedy", About: "makes the move with the lowest score",
		Defaults: func() agents.Options { return &greedyOptions{Noise: 1.5} },
	})
}

func main() { os.Exit(cli.Main()) }
