package summary

import (
	"context"
	"iter"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
)

// gather joins the episodes to their puzzles, and concludes each set as it ends.
func (s *Summary) gather(ctx context.Context) error {
	bar := progress.Start(ctx, "computing the statistics", s.Run.Tables["puzzles"].Rows)
	defer bar.Done()
	next, stop := iter.Pull2(s.Run.Episodes(ctx))
	defer stop()
	e, failure, _ := next()

	var open []*tally // the cohorts of the set in hand
	var columns []float64
	waiting := s.Cohorts
	for p, err := range s.Run.Puzzles(ctx) {
		if err == nil && len(open) > 0 && open[0].Set.Name != p.Set {
			open, err = nil, conclude(ctx, open)
		}
		if err != nil {
			return err
		}
		i := slices.IndexFunc(open, func(t *tally) bool { return t.Game == p.Game })
		if i < 0 && (len(waiting) == 0 || waiting[0].Set.Name != p.Set) {
			return s.disordered("puzzles", p.PuzzleID)
		} else if i < 0 {
			i, open, waiting = len(open), append(open, s.newTally(waiting[0])), waiting[1:]
		}
		for ; e != nil && e.PuzzleID == p.PuzzleID; e, failure, _ = next() {
			if !open[i].episode(e, p) {
				return s.disordered("episodes", e.EpisodeID)
			}
		}
		if failure != nil {
			return failure
		}
		columns = append(append(columns[:0], orNaN(p.Par), orNaN(p.LowerBound), orNaN(p.Length)), p.Measures...)
		open[i].puzzle(p, columns)
		bar.Add(1)
	}
	if e != nil {
		return s.disordered("episodes", e.EpisodeID)
	}
	return conclude(ctx, open)
}

func (s *Summary) disordered(name, id string) error {
	return usererr.Damaged(filepath.Join(s.Run.Dir, name+".arrow"), "the row "+usererr.Quote(id)+" does not follow the manifest's sets and agents")
}

func conclude(ctx context.Context, tallies []*tally) error {
	for _, t := range tallies {
		if err := t.conclude(ctx); err != nil {
			return err
		}
	}
	return nil
}
