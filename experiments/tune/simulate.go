package tune

import (
	"context"
	"fmt"
	"slices"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/stats"
)

// A tally sums up one agent's episodes on one puzzle.
type tally struct {
	episodes, solved int
	// counted episodes gave the metric a value.
	counted      int
	sum, squares float64
	// solveTimes holds the seconds of each solved episode, if keepTimes is set.
	keepTimes  bool
	solveTimes []float64
}

func (t *tally) add(r agents.Result, m *metric, par int) {
	t.episodes++
	if r.Outcome == agents.Solved {
		t.solved++
		if t.keepTimes {
			t.solveTimes = append(t.solveTimes, r.Seconds)
		}
	}
	if m.of == nil {
		return
	}
	if value, counts := m.of(r, par); counts {
		t.counted++
		t.sum += value
		t.squares += value * value
	}
}

// estimate returns the metric's mean on p. It is NaN if no episode gave a value.
func (t *tally) estimate(m *metric, p env.Puzzle) stats.Estimate {
	switch par := float64(len(p.Route)); {
	case m.of == nil:
		return stats.Estimate{Value: par, Low: par, High: par}
	case m.rate:
		return stats.Wilson(t.sum, float64(t.counted))
	}
	mean := stats.Student(t.sum, t.squares, float64(t.counted))
	if mean.Low == mean.High && !m.needsClock {
		// Equal counts prove no certainty: a share too small to be seen may be one off.
		unseen := stats.Wilson(0, float64(t.counted)).High
		mean.Low, mean.High = mean.Value-unseen, mean.Value+unseen
	}
	return mean
}

// A trial asks for a tally to be brought up to a number of episodes.
type trial struct {
	puzzle   env.Puzzle
	tally    *tally
	episodes int
}

// A simulator plays trials. An episode's chances come from the stream, the
// puzzle and the episode's number, so no result depends on the workers, and
// episodes of different streams are independent.
type simulator struct {
	metric  *metric
	seed    seed.Seed
	workers int
	played  int
}

// The streams.
const (
	choosing    = "choose"
	verifying   = "verify"
	calibrating = "calibrate"
)

func (s *simulator) play(ctx context.Context, plan *agents.Plan, stream string, bar progress.Bar, trials []trial) error {
	for _, t := range trials {
		s.played += max(t.episodes-t.tally.episodes, 0)
	}
	drivers := make([]*agents.Driver, s.workers)
	return job.Each(ctx, s.workers, len(trials), func(ctx context.Context, worker, i int) error {
		if drivers[worker] == nil {
			drivers[worker] = plan.NewDriver()
		}
		defer bar.Add(1)
		return s.playOne(ctx, drivers[worker], s.seed.Name(stream), trials[i])
	})
}

// playEach plays each puzzle so many times, into a copy of the blank tally.
func (s *simulator) playEach(
	ctx context.Context, plan *agents.Plan, stream, label string, puzzles []env.Puzzle, blank tally, episodes int,
) ([]tally, error) {
	bar := progress.Start(ctx, label, int64(len(puzzles)))
	defer bar.Done()
	tallies, trials := slices.Repeat([]tally{blank}, len(puzzles)), make([]trial, len(puzzles))
	for i, p := range puzzles {
		trials[i] = trial{p, &tallies[i], episodes}
	}
	return tallies, s.play(ctx, plan, stream, bar, trials)
}

func (s *simulator) playOne(ctx context.Context, driver *agents.Driver, stream seed.Seed, t trial) (err error) {
	stream = stream.Name(t.puzzle.Start.String())
	defer job.Recover(&err, func() string {
		return fmt.Sprintf("the agent played %s with the episode seed %d", t.puzzle.Start, stream.Index(t.tally.episodes))
	})
	for t.tally.episodes < t.episodes {
		result, err := driver.Play(ctx, t.puzzle, uint64(stream.Index(t.tally.episodes)), t.tally.episodes)
		if err != nil {
			return err
		}
		t.tally.add(result, s.metric, len(t.puzzle.Route))
	}
	return nil
}
