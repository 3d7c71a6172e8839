package learn

import (
	"math"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

const ratePlaces = 24

// fit is stochastic gradient descent on the last round's samples.
func (t *Trainer) fit() {
	rate := int64(math.Ldexp(t.recipe.Rate, ratePlaces)) >> (5 * t.fitted / t.rounds)
	if t.recipe.Beam > 0 {
		t.fitRanks(rate)
	} else {
		t.fitSums(rate)
	}
	t.fitted++
	t.publish()
}

// fitSums lessens the squared error of each sum, and keeps the weights within bounds.
func (t *Trainer) fitSums(rate int64) {
	var present []int32
	for _, s := range t.ready {
		if s.barred {
			continue
		}
		present = t.set.Present(s.state, present[:0])
		miss := int64(s.sum) << finePlaces
		for _, feature := range present {
			miss -= int64(t.fine[feature])
		}
		step := miss * rate >> ratePlaces
		for _, feature := range present {
			t.fine[feature] = int32(min(max(int64(t.fine[feature])+step, 0), maxWeight<<finePlaces))
		}
	}
}

// fitRanks fits the sums too, and moves each winner towards a lead of some moves over its rival.
func (t *Trainer) fitRanks(rate int64) {
	const (
		margin = 3 * env.GuessUnit
		keener = 4    // than the sums: two kin differ in few features, so this rate is still stable
		stride = 3129 // the samples of one route are much alike, and any odd stride meets each once
	)
	var own, rival []int32
	for i := range Round {
		s := &t.ready[i*stride%Round]
		if !s.barred {
			own = t.set.Present(s.state, own[:0])
			t.add(own, (int64(s.sum)-t.roundedSum(own))<<finePlaces*rate>>ratePlaces)
		}
		if s.raced {
			own, rival = t.set.Present(s.winner, own[:0]), t.set.Present(s.rival, rival[:0])
			lacking := min(max(margin-int64(s.lead)-t.roundedSum(rival)+t.roundedSum(own), 0), 2*margin)
			step := lacking << finePlaces * rate * keener >> ratePlaces
			t.add(own, -step)
			t.add(rival, step)
		}
	}
}

func rounded(fine int32) int32 { return (fine + 1<<(finePlaces-1)) >> finePlaces }

// stagger moves each weight to a random place among those that round to it. Otherwise
// thousands would drift together, and all round to the next value at once.
func (t *Trainer) stagger() {
	for i := range t.fine {
		t.fine[i] += int32(seed.Mix(uint64(i))>>(64-finePlaces)) - 1<<(finePlaces-1)
	}
}

// roundedSum adds up weights as a model has them. Over many features, the roundings come to whole moves.
func (t *Trainer) roundedSum(features []int32) (sum int64) {
	for _, feature := range features {
		sum += int64(rounded(t.fine[feature]))
	}
	return sum
}

func (t *Trainer) add(features []int32, step int64) {
	for i := 0; i < len(features) && step != 0; i++ {
		t.fine[features[i]] += int32(step)
	}
}

// publish rounds the weights. For beams it renews the guessers only now and then, since a large puzzle's are slow to make.
func (t *Trainer) publish() {
	const bound, renewEvery = maxWeight << finePlaces, 4
	t.weights = make([]int16, len(t.fine))
	for i, w := range t.fine {
		t.fine[i] = min(max(w, -bound), bound)
		t.weights[i] = int16(rounded(t.fine[i]))
	}
	if t.recipe.Beam == 0 || t.fitted%renewEvery == 0 {
		t.guessers = compile(t.game, t.set, t.weights)
	}
}
