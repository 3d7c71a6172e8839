package experiments

import (
	"context"
	"iter"
	"time"

	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/experiments/internal/journal"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
)

// A worker saves at the end of each task, and within one after this long. So time
// decides where records end, but never what the rows are.
const saveAfter = time.Second

// A scheduler does the pieces of one run or shard. Workers save rows to the journal in
// any order. After each save, whichever worker finds the copier free copies on
// to the tables all that is next in order. So writing needs no core of its own,
// nor a long serial phase at the end, and no rows wait in memory.
type scheduler struct {
	*run
	layout       *cut.Run
	pieces       iter.Seq[cut.Piece]
	journal      *journal.Journal
	copier       *copier
	bar          progress.Bar
	replacements replacements
}

func (s *scheduler) work(ctx context.Context) error {
	pull, stop := iter.Pull(s.tasks())
	defer stop()
	tasks := queue{layout: s.layout, pull: pull}
	err := job.Each(ctx, s.Workers, s.Workers, func(ctx context.Context, _, _ int) error {
		rows := newSaver(s.manifest, s.journal)
		w := s.newWorker(rows.Writer)
		w.replacements = s.replacements
		for t := tasks.take(ctx, nil); t != nil; t = tasks.take(ctx, t) {
			if err := s.do(ctx, w, rows, t); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.copier.finish(ctx)
}

// do plays a task. After an error, the saver is of no more use.
func (s *scheduler) do(ctx context.Context, w *worker, rows *saver, t *task) (err error) {
	saved, began := t.from, time.Now()
	opensBlock := func() bool { return t.piece.IsBlock() && saved == t.piece.From }
	save := func(to int64) error {
		if to == saved {
			return nil
		}
		rows.seal(opensBlock() && to == t.piece.To)
		if err := rows.save(saved, to, began); err != nil {
			return err
		}
		rows.seal(false)
		s.bar.Add(to - saved)
		err := s.copier.catchUp(ctx)
		saved, began = to, time.Now()
		return err
	}
	rows.seal(opensBlock())
	var puzzle *dealt
	unit := t.from
	for ; t.begin(unit); unit++ {
		rows.mark()
		puzzle, err = s.doUnit(ctx, w, s.layout.Locate(unit), t.shared, puzzle)
		switch {
		case err != nil && rows.rewind():
			_ = save(unit) // the first error is the one to tell
		case err == nil && time.Since(began) > saveAfter:
			err = save(unit + 1)
		}
		if err != nil {
			return err
		}
	}
	return save(unit)
}

// doUnit adds one unit's rows. It takes the puzzle of the unit before, if any, and returns its own.
func (s *scheduler) doUnit(ctx context.Context, w *worker, at cut.Place, shared *sharedPuzzle, puzzle *dealt) (_ *dealt, err error) {
	set := s.sets[at.Set]
	kept := s.earlier.keptOf(set, at.Puzzle)
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case kept != nil && !kept.playedMore:
		return nil, nil
	case shared != nil:
		shared.once.Do(func() { shared.dealt, shared.err = w.deal(ctx, set, at.Puzzle) })
		puzzle, err = shared.dealt, shared.err
	case puzzle == nil || at.Episode == 0:
		puzzle, err = w.deal(ctx, set, at.Puzzle)
	}
	switch {
	case err != nil || at.Episode > 0:
	case kept != nil:
		err = w.rows.Puzzle(&puzzle.row) // to show that it is still the same
	default:
		err = w.measure(ctx, puzzle)
	}
	if err != nil || at.Unplayed || puzzle.row.Status == invalid {
		return puzzle, err
	}
	agent, repeat := set.agentAt(at.Episode)
	episodes, first, stride := agent.share(set, at.Puzzle, puzzle.Puzzle)
	if repeat >= episodes || kept != nil && repeat < kept.repeats[agent] {
		return puzzle, nil
	}
	return puzzle, w.play(ctx, puzzle, agent, first+repeat*stride)
}
