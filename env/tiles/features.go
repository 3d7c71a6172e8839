package tiles

import (
	"fmt"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/beam"
	"github.com/parlab/parlab/internal/usererr"
)

var features = &env.Features{For: pairFeatures}

// pairFeatures describes a board by where each two of its tiles stand.
func pairFeatures(s env.State) (*env.FeatureSet, error) {
	side := s.(*Board).Side()
	if side > beam.MaxPairSide {
		return nil, usererr.Errorf("the learner has no features for %d×%d boards; use boards up to %d×%[3]d", side, side, beam.MaxPairSide)
	}
	pairs := beam.PairsOf(side)
	return &env.FeatureSet{
		Name:    fmt.Sprintf("%dx%d", side, side),
		Size:    pairs.Size(),
		Present: func(s env.State, buf []int32) []int32 { return pairs.Present(&s.(*Board).cells, buf) },
		Compile: func(weights []int16) env.Guesser { return pairGuesser{pairs.Compile(weights)} },
	}, nil
}

type pairGuesser struct{ table *beam.Table }

func (g pairGuesser) Guess(s env.State) int32 { return g.table.Guess(&s.(*Board).cells) }

func (g pairGuesser) Options(s env.State, guess int32, last env.Action, buf []env.Option) []env.Option {
	b := s.(*Board)
	return g.table.Options(&b.cells, b.gap, guess, last, buf)
}
