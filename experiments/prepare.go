package experiments

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/parlab/parlab/env"
)

// prepare builds the solvers' tables first, so that none is built within a hint,
// which can show no progress and cannot be interrupted.
func (s *Study) prepare(ctx context.Context, workers int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	type shape struct {
		game *env.Game
		size int
	}
	var seen []shape
	for _, set := range s.sets {
		for game, state := range set.shapes() {
			key := shape{game: game}
			if game.Size != nil {
				key.size = game.Size(state)
			}
			if game.Prepare != nil && !slices.Contains(seen, key) {
				seen = append(seen, key)
				group.Go(func() error { return game.Prepare(ctx, state, s.settings.Tables) })
			}
		}
	}
	return group.Wait()
}
