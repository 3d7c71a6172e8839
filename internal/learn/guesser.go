package learn

import (
	"slices"

	"github.com/parlab/parlab/env"
)

// lost is the guess for a position that is stuck. It is above any other, and
// far from overflow.
const lost = 1 << 28

// supports returns an error unless the game has what a model needs.
func supports(g *env.Game) error {
	switch {
	case g.Features == nil:
		return g.Missing("set of features", "the learner")
	case g.Score == nil:
		return g.Missing("score", "the learner")
	}
	return nil
}

// compile returns a source of guessers under the weights, one for each goroutine.
func compile(g *env.Game, set *env.FeatureSet, weights []int16) func() env.Guesser {
	if set.Compile == nil {
		return func() env.Guesser { return &plain{game: g, set: set, weights: weights} }
	}
	shared := set.Compile(weights)
	return func() env.Guesser { return shared }
}

// A plain guesser adds up every weight every time. It belongs to one goroutine.
type plain struct {
	game    *env.Game
	set     *env.FeatureSet
	weights []int16

	child   env.State
	present []int32
	moves   []env.Action
	keys    []uint64
}

func (p *plain) Guess(s env.State) int32 {
	if s.Stuck() {
		return lost
	}
	guess := int32(p.game.Score(s)) * env.GuessUnit
	p.present = p.set.Present(s, p.present[:0])
	for _, feature := range p.present {
		guess += int32(p.weights[feature])
	}
	return guess
}

// Options leaves out moves that lead where the position is, or another move has led.
func (p *plain) Options(s env.State, _ int32, _ env.Action, buf []env.Option) []env.Option {
	if p.child == nil {
		p.child = s.Clone()
	}
	p.moves, p.keys = s.Moves(p.moves[:0]), append(p.keys[:0], s.Key())
	for _, move := range p.moves {
		p.child.Set(s)
		p.child.Apply(move)
		if key := p.child.Key(); !slices.Contains(p.keys, key) {
			p.keys = append(p.keys, key)
			buf = append(buf, env.Option{Move: move, Guess: p.Guess(p.child)})
		}
	}
	return buf
}
