package agents

import (
	"context"

	"github.com/parlab/parlab/env"
)

func init() {
	Register(&Kind{
		Name:     "random",
		About:    "makes a legal move, each as likely as any other",
		Defaults: func() Options { return &randomOptions{} },
	})
}

type randomOptions struct{}

func (*randomOptions) Plan(string) (*Plan, error) {
	return &Plan{New: func(*env.Game) (Agent, error) { return &random{}, nil }}, nil
}

type random struct {
	seat  Seat
	moves []env.Action
}

func (r *random) Begin(seat Seat) { r.seat = seat }

func (r *random) Act(context.Context) Choice {
	r.moves = r.seat.Screen.State().Moves(r.moves[:0])
	return Choice{Action: r.moves[r.seat.Rand.IntN(len(r.moves))]}
}
