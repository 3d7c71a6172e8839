// Package learn learns how many moves a position needs, from a game's rules
// alone, and plays by what it learned. The guess is linear:
//
//	guess(s) = score(s) + Σ weight[f], over the features f present in s
//
// Training is fitted value iteration (as in Agostinelli and others, 2019). Walks
// start from scrambles of growing depth, and each position on the way has its
// guess moved towards the best guess some moves ahead, plus those moves.
//
// On long routes, what matters most is how a beam ranks near kin. So a large puzzle also learns
// from its own beams: each position on a route is taught to rank ahead of those that it outlived.
//
// All arithmetic is in whole numbers and all chance comes from the seed, so the
// same recipe gives the same weights on any processor and any number of workers.
package learn

import (
	"context"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/seed"
)

// A Recipe is all that decides a model's weights.
type Recipe struct {
	Seed uint64
	// Updates is the length of training, which is rounded up to whole rounds.
	Updates int64
	// Depth is that of the deepest scrambles.
	Depth int
	// Beam is the width of the beams that a large puzzle learns from, or else zero.
	// Only with a beam may weights fall below zero.
	Beam int
	// Lookahead is how many moves ahead a target is taken from.
	Lookahead int
	// Rate is the share of a position's error that is added to each of its
	// weights at first. It halves after each fifth of training.
	Rate float64
	// Explore is the chance that a walk makes a random move, not the best.
	Explore float64
	// Ceiling is the most moves by which a target exceeds the score. It is what
	// a dead end is worth, and where a beam gives up.
	Ceiling int
	// Exclude holds positions that are never trained on.
	Exclude *env.Barred
	// Start holds the first weights to begin from. The others begin at zero.
	Start []int16
}

// Rounds returns the length of training in rounds.
func (r Recipe) Rounds() int { return int((r.Updates + Round - 1) / Round) }

// Training goes in rounds. While the lanes walk under the weights of two rounds
// ago, the last round's samples are fitted in order, so no result depends on
// which goroutine does what.
const (
	lanes       = 16
	laneSamples = 512
	// Round is the number of updates in a round.
	Round = lanes * laneSamples
)

const (
	// Weights in training have this many more binary places than a model's.
	finePlaces = 14
	// maxWeight leaves room for a Guesser to add eight weights in 16 bits.
	maxWeight = 63 * env.GuessUnit
)

// A Trainer is training in progress.
type Trainer struct {
	recipe Recipe
	game   *env.Game
	set    *env.FeatureSet
	rounds int // in all
	fitted int // rounds so far

	fine            []int32
	weights         []int16 // fine, rounded
	guessers        func() env.Guesser
	collectors      [lanes]collector
	ready, underway []sample
	walked          int // rounds so far
}

// A sample is a position, and what its weights should add up to.
type sample struct {
	state  env.State
	sum    int32
	barred bool
	// If raced, winner beat rival in a beam, and the rival's score is higher by lead.
	raced         bool
	winner, rival env.State
	lead          int32
}

// A collector overwrites samples, from scrambles of up to that depth.
type collector interface {
	collect(ctx context.Context, samples []sample, guesser env.Guesser, depth int, stream seed.Seed) error
}

// Trainable returns the features of positions like goal, or what the game lacks for training on them.
func Trainable(g *env.Game, goal env.State) (*env.FeatureSet, error) {
	if err := supports(g); err != nil {
		return nil, err
	}
	if g.Scramble == nil {
		return nil, g.Missing("scrambler", "training")
	}
	return g.Features.For(goal)
}

// NewTrainer starts training on positions of the goal's size.
func NewTrainer(g *env.Game, goal env.State, recipe Recipe) (*Trainer, error) {
	set, err := Trainable(g, goal)
	if err != nil {
		return nil, err
	}
	t := &Trainer{recipe: recipe, game: g, set: set, rounds: recipe.Rounds(), fine: make([]int32, set.Size)}
	for i, w := range recipe.Start {
		t.fine[i] = int32(w) << finePlaces
	}
	if recipe.Beam > 0 {
		t.stagger()
	}
	for lane := range t.collectors {
		w := newWalker(g, goal, recipe)
		if t.collectors[lane] = w; recipe.Beam > 0 {
			t.collectors[lane] = newRacer(w)
		}
	}
	for range Round {
		t.ready, t.underway = append(t.ready, newSample(goal, recipe)), append(t.underway, newSample(goal, recipe))
	}
	t.publish()
	return t, nil
}

func newSample(goal env.State, recipe Recipe) sample {
	if recipe.Beam > 0 {
		return sample{state: goal.Clone(), winner: goal.Clone(), rival: goal.Clone()}
	}
	return sample{state: goal.Clone()}
}

// IsLarge reports whether a position far from the goal has many hundreds of features.
// Greedy walks fail on such a puzzle, so its recipe needs a Beam.
func IsLarge(g *env.Game, set *env.FeatureSet, goal env.State) bool {
	const depth, many = 1000, 500
	s := goal.Clone()
	g.Scramble(s, depth, seed.Seed(0).Rand())
	return !s.Stuck() && len(set.Present(s, nil)) > many
}

// Model returns the weights as they are now. Further training leaves it unchanged.
func (t *Trainer) Model() *Model {
	return &Model{Game: t.game.Name, Features: t.set.Name, Updates: t.Updates(), Weights: t.weights}
}

// Updates returns how many have been made.
func (t *Trainer) Updates() int64 { return int64(t.fitted) * Round }

// Done reports whether the recipe's updates have been made.
func (t *Trainer) Done() bool { return t.fitted >= t.rounds }

// Step makes one round of updates, on at most that many goroutines. After an
// error, the trainer is of no more use.
func (t *Trainer) Step(ctx context.Context, workers int) error {
	for want := t.fitted + 1; t.fitted < want; t.walked++ {
		guessers := t.guessers
		// The first task fits the last round's samples, while the others walk for the next.
		err := job.Each(ctx, workers, 1+len(t.collectors), func(ctx context.Context, _, task int) error {
			if lane := task - 1; lane >= 0 {
				stream := seed.Seed(t.recipe.Seed).Name("walks").Index(t.walked).Index(lane)
				return t.collectors[lane].collect(ctx, t.underway[lane*laneSamples:][:laneSamples], guessers(), t.depth(), stream)
			}
			if t.walked > 0 {
				t.fit()
			}
			return nil
		})
		if err != nil {
			return err
		}
		t.ready, t.underway = t.underway, t.ready
	}
	return nil
}

// depth is that of the deepest scrambles now. It grows for a tenth of training.
func (t *Trainer) depth() int {
	return min(t.recipe.Depth, 1+int(int64(t.recipe.Depth)*10*int64(t.walked)/int64(t.rounds)))
}
