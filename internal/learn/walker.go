package learn

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// walkLength is the most samples that are taken from one scramble.
const walkLength = 32

// A walker plays from scrambles, and notes a target for each position that it
// meets. It never steps where it has been: circles would fill the samples with
// a few positions, and a dead end would never be found to be one.
type walker struct {
	game    *env.Game
	recipe  Recipe
	guesser env.Guesser
	source  rand.PCG
	rng     *rand.Rand // draws from source
	visited []uint64
	// plies[0] is where the walk is, and the others are its lookahead.
	plies []ply
}

type ply struct {
	state   env.State
	options []env.Option
}

func newWalker(g *env.Game, goal env.State, recipe Recipe) *walker {
	w := &walker{game: g, recipe: recipe, plies: make([]ply, recipe.Lookahead+1)}
	w.rng = rand.New(&w.source)
	for i := range w.plies {
		w.plies[i].state = goal.Clone()
	}
	return w
}

func (w *walker) collect(ctx context.Context, samples []sample, guesser env.Guesser, depth int, stream seed.Seed) error {
	w.guesser = guesser
	stream.Reset(&w.source)
	for len(samples) > 0 && ctx.Err() == nil {
		w.game.Scramble(w.plies[0].state, 1+w.rng.IntN(depth), w.rng)
		samples = samples[w.walk(ctx, samples[:min(walkLength, len(samples))]):]
	}
	return ctx.Err()
}

// walk overwrites the first samples, at least one, and returns how many.
func (w *walker) walk(ctx context.Context, samples []sample) int {
	here := &w.plies[0]
	step := env.Option{Move: env.NoMove, Guess: w.guesser.Guess(here.state)}
	w.visited = w.visited[:0]
	for i := range samples {
		samples[i].state.Set(here.state)
		samples[i].sum, samples[i].barred = 0, w.recipe.Exclude.Has(w.game, here.state)
		if here.state.Solved() {
			return i + 1
		}
		w.visited = append(w.visited, here.state.Key())
		here.options = slices.DeleteFunc(w.options(0, step), func(o env.Option) bool {
			return slices.Contains(w.visited, w.try(0, o.Move).Key())
		})
		var target int32
		target, step = w.look(0)
		samples[i].sum = min(target-int32(w.game.Score(here.state))*env.GuessUnit, int32(w.recipe.Ceiling)*env.GuessUnit)
		if target == lost || ctx.Err() != nil {
			return i + 1
		}
		step = w.take(step)
	}
	return len(samples)
}

// take makes the best move, or now and then a random one, and returns the option
// taken. A random move may well be best undone, so the walk then forgets its past.
func (w *walker) take(best env.Option) env.Option {
	here := &w.plies[0]
	if w.rng.Float64() >= w.recipe.Explore {
		here.state.Apply(best.Move)
		return best
	}
	random := here.options[w.rng.IntN(len(here.options))]
	here.state.Apply(random.Move)
	w.visited = w.visited[:0]
	return env.Option{Move: env.NoMove, Guess: random.Guess}
}

// options lists the moves from a ply, given the option that led to it.
func (w *walker) options(depth int, by env.Option) []env.Option {
	p := &w.plies[depth]
	return w.guesser.Options(p.state, by.Guess, by.Move, p.options[:0])
}

// try makes a move from a ply into the next, and returns that position.
func (w *walker) try(depth int, move env.Action) env.State {
	next := w.plies[depth+1].state
	next.Set(w.plies[depth].state)
	next.Apply(move)
	return next
}

// look returns the least sum of moves and guess over the lines from a ply's
// options to the end of the lookahead, and the option that begins that line.
func (w *walker) look(depth int) (least int32, best env.Option) {
	least = lost
	for _, option := range w.plies[depth].options {
		left := option.Guess
		if depth+1 < w.recipe.Lookahead && left > 0 && left < lost {
			w.try(depth, option.Move)
			w.plies[depth+1].options = w.options(depth+1, option)
			left, _ = w.look(depth + 1)
		}
		if left+env.GuessUnit < least {
			least, best = left+env.GuessUnit, option
		}
	}
	return least, best
}
