package experiments

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/internal/label"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/rowid"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/usererr"
)

// mostDrivers caps the agents that a worker keeps warm: each may hold a large tree.
const mostDrivers = 16

// A worker turns puzzles and episodes into rows, on one goroutine.
type worker struct {
	*Study
	rows         *store.Writer
	drivers      map[*namedAgent]*agents.Driver
	labeller     *label.Labeller
	firstMeasure map[*env.Game]int
	replacements replacements
	hints        []store.Hint
	steps        int // of the latest episode
	// The rows are put together here, or each would be allocated.
	puzzleRow  store.Puzzle
	episodeRow store.Episode
	stepRow    store.Step
}

func (s *Study) newWorker(rows *store.Writer) *worker {
	w := &worker{Study: s, rows: rows, drivers: map[*namedAgent]*agents.Driver{}}
	_, w.firstMeasure = s.measures()
	if s.settings.Labels {
		w.labeller = label.New(env.Search{Nodes: s.settings.LabelNodes, Tables: s.settings.Tables})
	}
	return w
}

// deal is the study's, with any fault placed in the spec.
func (w *worker) deal(ctx context.Context, set *set, index int) (d *dealt, err error) {
	defer job.Recover(&err, func() string {
		return fmt.Sprintf("making puzzle %d of the set %s, with seed %d", index+1, usererr.Quote(set.Name), w.Seed)
	})
	d, err = w.Study.deal(ctx, set, index, w.replacements[set])
	if err != nil && ctx.Err() == nil {
		err = set.table.At("par", err)
	}
	return d, err
}

// measure adds the puzzle's row.
func (w *worker) measure(ctx context.Context, d *dealt) (err error) {
	defer job.Recover(&err, func() string {
		return fmt.Sprintf("measuring the puzzle %s", d.row.Puzzle)
	})
	row, values := &w.puzzleRow, w.puzzleRow.Measures[:0]
	*row = d.row
	if first, ok := w.firstMeasure[d.Game]; ok {
		readings, err := d.Game.Measures.Take(ctx, d.Puzzle, w.settings.Measures)
		if err != nil {
			return err
		}
		for range first {
			values = append(values, math.NaN())
		}
		values = append(values, readings.Values...)
		row.Measures, row.MeasuresNote = values, readings.Note
	}
	return w.rows.Puzzle(row)
}

// play adds the rows of one episode: its steps, if they are kept, and then its own.
func (w *worker) play(ctx context.Context, d *dealt, a *namedAgent, repeat int) (err error) {
	set, index := d.row.Set, d.row.Index
	episodeSeed := uint64(seed.Seed(w.Seed).Name("episodes").Name(set).Index(index).Name(a.Name).Index(repeat))
	defer job.Recover(&err, func() string {
		return fmt.Sprintf("the agent %s played repeat %d of puzzle %d of the set %s, with seed %d\npuzzle: %s\nepisode seed: %d",
			usererr.Quote(a.Name), repeat, index+1, usererr.Quote(set), w.Seed, d.row.Puzzle, episodeSeed)
	})
	if w.labeller != nil {
		w.labeller.Begin(d.Puzzle)
	}
	id, driver := rowid.Episode(w.Seed, set, index, a.Name, repeat), w.driver(a)
	w.hints, w.steps = w.hints[:0], 0
	driver.Watch = nil // watching costs a copy of each position
	if w.settings.Steps || a.plan.Rules.Hints {
		driver.Watch = func(turn agents.Turn) {
			if turn.Advice.Kind != "" {
				w.hints = append(w.hints, store.Hint{Step: w.steps, Kind: turn.Advice.Kind})
			}
			if w.settings.Steps && err == nil {
				err = w.addStep(ctx, d.Game, id, w.steps, &turn)
			}
			w.steps++
		}
	}
	result, failure := driver.Play(ctx, d.Puzzle, episodeSeed, repeat)
	if failure != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("agent %s on puzzle %d of the set %s: %w", usererr.Quote(a.Name), index+1, usererr.Quote(set), failure))
	}
	row := &w.episodeRow
	*row = episodeRow(d, a, result)
	row.EpisodeID, row.Repeat, row.HintLog = id, repeat, w.hints
	return cmp.Or(err, w.rows.Episode(row))
}

func (w *worker) driver(a *namedAgent) *agents.Driver {
	if w.drivers[a] == nil {
		for other := range w.drivers { // any will do: no result depends on a driver's past
			if len(w.drivers) < mostDrivers {
				break
			}
			delete(w.drivers, other)
		}
		w.drivers[a] = a.plan.NewDriver()
	}
	return w.drivers[a]
}

func (w *worker) addStep(ctx context.Context, game *env.Game, episodeID string, step int, turn *agents.Turn) error {
	row := &w.stepRow
	*row = store.Step{
		EpisodeID: episodeID, Step: step, State: turn.Before.String(), Action: game.FormatAction(turn.Before, turn.Action),
		Legal: turn.Legal, Reward: turn.Reward, Terminated: turn.Terminated, Truncated: turn.Truncated,
	}
	if w.labeller != nil {
		if err := w.labeller.Label(ctx, row, turn.Before, turn.Action); err != nil {
			return err
		}
	}
	return w.rows.Step(row)
}

func episodeRow(d *dealt, a *namedAgent, r agents.Result) store.Episode {
	row := store.Episode{
		PuzzleID: d.row.PuzzleID, Set: d.row.Set, Agent: a.Name, Outcome: store.Outcome(r.Outcome),
		Moves: r.Moves, Route: d.Game.FormatRoute(r.Route), Actions: r.Actions, Taps: r.Taps,
		Hints: r.Hints, Undos: r.Undos, Restarts: r.Restarts, ExtraShelf: r.Assisted, Effort: int(r.Effort),
	}
	if par, proved := d.Par(); proved && r.Outcome == agents.Solved {
		row.Excess = store.Some(r.Moves - par)
	}
	if a.plan.Clock {
		row.Seconds = store.Some(r.Seconds)
	}
	if a.plan.EarnsStars(d.Puzzle) {
		row.Stars = store.Some(r.Stars)
	}
	return row
}
