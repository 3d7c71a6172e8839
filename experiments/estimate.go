package experiments

import (
	"context"
	"errors"
	"iter"
	"math"
	"os"
	"slices"
	"time"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/cputime"
	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/usererr"
)

// An Estimate is what one set of a study would cost.
type Estimate struct {
	Set string
	// Puzzles and Episodes are exact, unless a recording decides how many are
	// played. Steps is scaled up from a sample.
	Puzzles, Episodes, Steps int64
	// Bytes is the size of its rows in the finished tables.
	Bytes int64
	// CPUSeconds is one core's time, without building the solvers' tables and drawing the report.
	CPUSeconds float64
	// Sampled is the number of puzzles that were played to the end for these figures.
	Sampled int
	// AtLeast tells that time ran out. Steps, Bytes and CPUSeconds are then scaled
	// up from unfinished work, or from none, and the run costs more.
	AtLeast bool
	// HasSteps tells that steps are stored. If not, Steps is exactly zero.
	HasSteps bool
}

// A set is sampled until its part of sampleSeconds of CPU time is spent, within
// these bounds, unless its part of estimateTime ends first.
const (
	sampleSeconds = 8.0
	fewestSampled = 3
	mostSampled   = 2000
	// sampledRepeats is the most that one agent plays of one puzzle.
	sampledRepeats = 4
)

// estimateTime leaves three of 15 seconds for reading the spec and for work to stop.
const estimateTime = 12 * time.Second

var errOutOfTime = errors.New("the estimate's time is spent")

func outOfTime(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errOutOfTime) }

// Estimate plays a sample of each set, with the code of a real run, and scales it up.
// It returns within 15 seconds, provided that games and agents heed their context.
// It counts the whole process's CPU time, so do nothing else meanwhile.
func (s *Study) Estimate(ctx context.Context) ([]Estimate, error) {
	return s.estimate(ctx, estimateTime)
}

func (s *Study) estimate(ctx context.Context, limit time.Duration) ([]Estimate, error) {
	end := time.Now().Add(limit)
	s.file.ShowNotes(ctx)
	m, err := s.manifest()
	if err != nil {
		return nil, err
	}
	ready, err := s.readySets(ctx, limit*5/6) // most of it, since a build that is cut short is lost
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "parlab-estimate-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := m.WriteTables(scratch, 0, func(*store.Writer) error { return nil }); err != nil {
		return nil, err
	}
	empty := m.Tables
	bar := progress.Start(ctx, "sampling", int64(len(ready)))
	defer bar.Done()
	var estimates []Estimate
	for _, set := range s.sets {
		sample, m := &sample{worker: s.newWorker(nil), set: set, cutShort: true}, *m
		m.Tables = nil
		if i := slices.Index(ready, set); i >= 0 && time.Now().Before(end) {
			share := time.Until(end) / time.Duration(len(ready)-i)
			if err := m.WriteTables(scratch, 0, func(tables *store.Writer) error { return sample.take(ctx, share, tables) }); err != nil {
				return nil, err
			}
			bar.Add(1)
		}
		estimates = append(estimates, sample.scale(m.Tables, empty))
	}
	return estimates, nil
}

// readySets returns the sets whose solvers have their tables within the limit. A
// sample of any other would count the building as play.
func (s *Study) readySets(ctx context.Context, limit time.Duration) (ready []*set, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errOutOfTime)
	defer cancel()
	for _, set := range s.sets {
		if err := s.prepareSets(ctx, 1, set); err == nil {
			ready = append(ready, set)
		} else if !outOfTime(ctx) {
			return nil, err
		}
	}
	if n := len(s.sets) - len(ready); n > 0 {
		progress.Notef(ctx, "the solvers' tables were not ready in time to sample %s; build them with 'parlab tables build' and %s, and ask again",
			humanize.Count(n, "set"), usererr.Option(ctx, "tables", string(s.settings.Tables)))
	}
	return ready, nil
}

// A sample tallies what some puzzles would cost with all their repeats.
type sample struct {
	*worker
	set               *set
	puzzles           int  // that are finished
	cutShort          bool // one more is not
	unplayed          int  // repeats that a recording has no line for
	allSteps, seconds float64
}

func (s *sample) take(ctx context.Context, limit time.Duration, tables *store.Writer) error {
	s.rows = tables
	end := time.Now().Add(limit)
	ctx, cancel := context.WithDeadlineCause(ctx, end, errOutOfTime)
	defer cancel()
	enough := cputime.Seconds() + sampleSeconds/float64(len(s.sets))
	needed := limit / 10 // to begin a puzzle that is likely to be finished
	for index := range spread(s.set.Count) {
		began := time.Now()
		err := s.puzzle(ctx, index)
		if s.cutShort = errors.Is(err, errOutOfTime); s.cutShort {
			break
		} else if err != nil {
			return err
		}
		s.puzzles++
		needed = max(needed, 2*time.Since(began))
		if s.puzzles == mostSampled || s.puzzles >= fewestSampled && cputime.Seconds() > enough || time.Until(end) < needed {
			break
		}
	}
	return nil
}

// spread yields each index below n once, in an order that covers the range evenly
// at every length: files are often sorted by difficulty, and ladders go round.
func spread(n int) iter.Seq[int] {
	stride := int(float64(n) / math.Phi)
	for gcd(stride, n) != 1 {
		stride++
	}
	return func(yield func(int) bool) {
		for i := range n {
			if !yield((n/2 + i*stride) % n) {
				return
			}
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func (s *sample) puzzle(ctx context.Context, index int) error {
	var d *dealt
	err := s.weigh(ctx, 1, 1, func() (err error) {
		if d, err = s.deal(ctx, s.set, index); err != nil {
			return err
		}
		return s.measure(ctx, d)
	})
	if err != nil || d.row.Status == invalid {
		return err
	}
	for _, a := range s.set.agents {
		all, first, stride := a.share(s.set, index, d.Puzzle)
		s.unplayed += a.Repeats - all
		repeats := min(all, sampledRepeats)
		for repeat := 0; repeat < repeats && err == nil; repeat++ {
			weight := float64(all) / float64(repeats)
			err = s.weigh(ctx, weight, weight*float64(repeats-repeat), func() error { return s.play(ctx, d, a, first+repeat*stride) })
		}
	}
	return err
}

// weigh does some work, and counts it weight times. If time runs
// out, it also stands for the like work that was to follow, and counts rest times.
func (s *sample) weigh(ctx context.Context, weight, rest float64, work func() error) error {
	s.steps = 0
	began := cputime.Seconds()
	err := work()
	if outOfTime(ctx) {
		weight, err = rest, errOutOfTime
	} else if err != nil {
		return err
	}
	s.seconds += weight * (cputime.Seconds() - began)
	if s.settings.Steps {
		s.allSteps += weight * float64(s.steps)
	}
	return err
}

func (s *sample) scale(written, empty map[string]store.Table) Estimate {
	begun := s.puzzles
	if s.cutShort { // leaving it out would leave out the costliest
		begun++
	}
	factor := float64(s.set.Count) / float64(begun)
	e := Estimate{
		Set: s.set.Name, Puzzles: int64(s.set.Count), Episodes: int64(s.set.Count) * s.set.episodes(), Steps: int64(s.allSteps * factor),
		CPUSeconds: s.seconds * factor, Sampled: s.puzzles, AtLeast: s.cutShort, HasSteps: s.settings.Steps,
	}
	e.Episodes -= int64(math.Round(float64(s.unplayed) * factor))
	for _, entry := range s.set.entries {
		if entry.Err != nil {
			e.Episodes -= s.set.episodes()
		}
	}
	for name, rows := range map[string]int64{"puzzles": e.Puzzles, "episodes": e.Episodes, "steps": e.Steps} {
		if t := written[name]; t.Rows > 0 {
			e.Bytes += int64(float64(t.Bytes-empty[name].Bytes) / float64(t.Rows) * float64(rows))
		}
	}
	return e
}
