package experiments

import (
	"cmp"
	"context"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/usererr"
)

// A source reads one folder's three tables in step. Its first error sticks.
type source struct {
	*store.Run
	puzzles  *arrowtable.Cursor[store.Puzzle]
	episodes *arrowtable.Cursor[store.Episode]
	steps    *arrowtable.Cursor[store.Step]
	copied   int // of its Blocks
	err      error
}

func newSource(ctx context.Context, tables *store.Run) *source {
	s := &source{Run: tables}
	s.puzzles, s.episodes, s.steps = batches.Cursors(ctx, tables)
	return s
}

func (s *source) close() {
	s.puzzles.Close()
	s.episodes.Close()
	s.steps.Close()
}

// nextEpisode returns the first row that is not yet copied, or nil if there is none.
func (s *source) nextEpisode() (row *store.Episode) {
	if s.err == nil {
		row, s.err = s.episodes.Peek()
	}
	return row
}

// copyEpisode copies the next episode with its steps, and reports true, if it is that unit's.
func (s *source) copyEpisode(units *unitMatcher, at cut.Place, tables *store.Writer) bool {
	row := s.nextEpisode()
	if row == nil || !units.matches(at, row) {
		return false
	}
	copyRow(s, s.episodes, tables.Episode)
	if s.HasSteps {
		for range row.Actions {
			copyRow(s, s.steps, tables.Step)
		}
	}
	return true
}

// copyBlock copies the batches of the next whole block, as they are.
func (s *source) copyBlock(tables *blockWriter) (err error) {
	if s.copied == len(s.Blocks) || len(s.Blocks[s.copied]) != len(tables.builders) {
		return s.tooShort()
	}
	copiers := []func(*arrowtable.Builder, int64) error{s.puzzles.CopyBatches, s.episodes.CopyBatches, s.steps.CopyBatches}
	for i, rows := range s.Blocks[s.copied] {
		err = cmp.Or(err, copiers[i](tables.builders[i], rows))
	}
	s.copied++
	return err
}

func copyRow[R any](s *source, from *arrowtable.Cursor[R], add func(*R) error) {
	if s.err != nil {
		return
	}
	switch row, err := from.Next(); {
	case err != nil:
		s.err = err
	case row == nil:
		s.err = s.tooShort()
	default:
		s.err = add(row)
	}
}

func (s *source) tooShort() error {
	return usererr.Errorf("%s has fewer rows than its share of the run; remove it, and run that shard again", s.Dir)
}
