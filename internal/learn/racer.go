package learn

import (
	"context"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

// rivalsEach is how many samples a racer takes at each depth.
const rivalsEach = 4

// A racer is the walker of a large puzzle, where greedy play never gets far from a scramble. A beam
// plays the scramble, and short walks start all along its route, and so also wherever it loses its way.
// If it arrives, each position on the route has won a race against all others that the beam held at
// that depth, and is paired with some of them.
type racer struct {
	*walker
	beam Beam
	here env.State
	// held[taken:count] are samples of the last race that no round has taken yet.
	held         []sample
	taken, count int
}

func newRacer(w *walker) *racer {
	r := &racer{walker: w, here: w.plies[0].state.Clone()}
	r.beam = Beam{Width: w.recipe.Beam, watch: r.drawRivals}
	return r
}

func (r *racer) collect(ctx context.Context, samples []sample, guesser env.Guesser, depth int, stream seed.Seed) error {
	r.guesser, r.beam.Guesser = guesser, guesser
	stream.Reset(&r.source)
	for i := 0; i < len(samples) && ctx.Err() == nil; {
		if r.taken == r.count {
			r.race(ctx, 1+r.rng.IntN(depth))
			continue
		}
		samples[i], r.held[r.taken] = r.held[r.taken], samples[i]
		i, r.taken = i+1, r.taken+1
	}
	return ctx.Err()
}

// race replaces the held samples.
func (r *racer) race(ctx context.Context, depth int) {
	r.game.Scramble(r.here, depth, r.rng)
	r.taken, r.count = 0, 0
	route, _ := r.beam.Route(ctx, r.here, r.game.Score(r.here)+r.recipe.Ceiling)
	for i, move := range route {
		r.here.Apply(move)
		samples := r.held[i*rivalsEach:][:rivalsEach]
		r.plies[0].state.Set(r.here)
		for walked := r.walk(ctx, samples); walked < rivalsEach; walked++ {
			samples[walked].barred = true
		}
		for j := range samples {
			s := &samples[j]
			s.winner.Set(r.here)
			s.lead = int32(r.game.Score(s.rival)-r.game.Score(s.winner)) * env.GuessUnit
			s.raced = !r.recipe.Exclude.Has(r.game, s.winner) && !r.recipe.Exclude.Has(r.game, s.rival)
		}
	}
	for i := 0; i < r.count && !r.here.Solved(); i++ {
		r.held[i].raced = false
	}
	if r.count == 0 { // or a game whose scrambles are all stuck would never fill a round
		s := r.next()
		s.barred, s.raced = true, false
	}
}

func (r *racer) drawRivals(layer []place) {
	for range rivalsEach {
		r.next().rival.Set(layer[r.rng.IntN(len(layer))].state)
	}
}

func (r *racer) next() *sample {
	if r.count++; r.count > len(r.held) {
		r.held = append(r.held, newSample(r.here, r.recipe))
	}
	return &r.held[r.count-1]
}
