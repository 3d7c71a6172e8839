package summary

import (
	"context"
	"iter"
	"math"
	"path/filepath"
	"slices"

	"github.com/parlab/parlab/analysis/internal/table"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/bad"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/stats"
)

// A total is the sums of one metric over some episodes.
type total struct {
	above, below, squares float64
	episodes              int
}

func (t *total) add(other total) {
	t.above += other.above
	t.below += other.below
	t.squares += other.squares
	t.episodes += other.episodes
}

// ratio is NaN where no episode had a value.
func (t total) ratio() float64 { return t.above / t.below }

// A score is what one agent did on one puzzle, by metric.
type score []total

func (s score) add(e *store.Episode, p *store.Puzzle) {
	for i, m := range metrics {
		if above, below := m.of(e, p); below > 0 {
			s[i].add(total{above, below, above * above, 1})
		}
	}
}

// pool returns the metric's total over the scores.
func pool(scores []score, m *Metric) (t total) {
	for _, s := range scores {
		t.add(s[m.index])
	}
	return t
}

// A seat is an agent's place: its entrant, and which member of it.
type seat struct{ entrant, member int }

// A tally gathers all that is to be estimated for one cohort.
type tally struct {
	*Cohort
	whole          *stratum
	byPar, byLevel []*stratum
	duels          []*duel
	sample         sample
	ranking        ranking

	seats      map[string]seat
	scores     [][]score              // of the puzzle in hand, by entrant and member
	histograms [][][]*stats.Histogram // by entrant, middled metric and member
	pars       stats.Histogram
}

func (s *Summary) newTally(c *Cohort) *tally {
	t := &tally{Cohort: c, seats: map[string]seat{}}
	for _, e := range s.Entrants {
		var scores []score
		for _, agent := range e.Members {
			if len(agent.Sets) == 0 || slices.Contains(agent.Sets, c.Set.Name) {
				t.seats[agent.Name] = seat{len(c.Entrants), len(scores)}
				scores = append(scores, make(score, len(metrics)))
			}
		}
		if len(scores) == 0 {
			continue
		}
		c.Entrants, t.scores = append(c.Entrants, e), append(t.scores, scores)
		var histograms [][]*stats.Histogram
		for range middled {
			histograms = append(histograms, fresh[stats.Histogram](len(scores)))
		}
		t.histograms = append(t.histograms, histograms)
	}
	columns := []string{Par, LowerBound, Length}
	for _, m := range s.Run.Measures {
		columns = append(columns, m.Name)
	}
	t.whole = t.newStratum(Slice{}, metrics, columns)
	for _, slice := range c.ByPar {
		t.byPar = append(t.byPar, t.newStratum(slice, sliced, columns[:2]))
	}
	for _, slice := range c.ByLevel {
		t.byLevel = append(t.byLevel, t.newStratum(slice, sliced, columns))
	}
	t.duels, t.sample.columns = t.newDuels(), columns
	return t
}

// fresh returns n pointers to zero values.
func fresh[T any](n int) []*T {
	values := make([]*T, n)
	for i := range values {
		values[i] = new(T)
	}
	return values
}

// episode adds one to the scores of the puzzle in hand. It fails for an agent that has no seat.
func (t *tally) episode(e *store.Episode, p *store.Puzzle) (ok bool) {
	at, ok := t.seats[e.Agent]
	if !ok {
		return false
	}
	t.Episodes++
	t.scores[at.entrant][at.member].add(e, p)
	for i, m := range middled {
		if value, counts := m.of(e, p); counts > 0 {
			t.histograms[at.entrant][i][at.member].Add(t.whole.block(), value)
		}
	}
	return true
}

// puzzle moves the scores of the puzzle in hand into everything that is gathered.
// Columns holds its values, in the order of the strata's columns.
func (t *tally) puzzle(p *store.Puzzle, columns []float64) {
	for _, d := range t.duels {
		d.add(t.whole.block(), t.scores)
	}
	if !math.IsNaN(columns[0]) {
		t.pars.Add(t.whole.block(), columns[0])
	}
	t.sample.add(t, columns)
	t.ranking.add(t, p)
	if i := locate(t.ByPar, p.LowerBound.Value); i >= 0 && p.LowerBound.Valid {
		t.byPar[i].add(t.scores, columns)
	}
	if i := locate(t.ByLevel, p.Level); i >= 0 {
		t.byLevel[i].add(t.scores, columns)
	}
	t.whole.add(t.scores, columns)
	for _, members := range t.scores {
		for _, s := range members {
			clear(s)
		}
	}
}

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
		if i < 0 && len(waiting) == 0 {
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
	return table.Damaged(filepath.Join(s.Run.Dir, name+".arrow"), "the row "+bad.Quote(id)+" does not follow the manifest's sets and agents")
}

// conclude turns what was gathered into results.
func conclude(ctx context.Context, tallies []*tally) error {
	for _, t := range tallies {
		boot := stats.NewBootstrap(t.Puzzles)
		t.whole.concludeColumns(t.Cohort, boot)
		t.middle(boot, Key{Metric: Par}, Result{Puzzles: t.Statuses["optimal"], LeftOut: t.Puzzles - t.Statuses["optimal"]}, &t.pars)
		var steps []func()
		for i, e := range t.Entrants {
			steps = append(steps, func() {
				t.whole.concludeEntrant(t.Cohort, i, boot, nil)
				for j, m := range middled {
					t.middle(boot, Key{Agent: e, Metric: m.Name}, t.Mean(e, m), t.histograms[i][j]...)
				}
			})
		}
		for _, d := range t.duels {
			steps = append(steps, func() { d.conclude(t, boot) })
		}
		for _, s := range t.byPar {
			steps = append(steps, func() { s.conclude(t.Cohort, nil) })
		}
		before := rises{}
		for _, s := range t.byLevel {
			steps = append(steps, func() { s.conclude(t.Cohort, before) })
		}
		for _, step := range append(steps, func() { t.sample.conclude(t.Cohort) }, func() { t.ranking.conclude(t.Cohort) }) {
			if err := ctx.Err(); err != nil {
				return err
			}
			step()
		}
	}
	return nil
}

// middle adds the median and interquartile mean of the values whose mean has those counts.
func (c *Cohort) middle(boot stats.Bootstrap, key Key, counts Result, members ...*stats.Histogram) {
	if counts.Puzzles == 0 {
		return
	}
	median, iqm := boot.Middle(members...)
	key.Statistic = Median
	c.add(counts.resampled(key, median))
	key.Statistic = IQM
	c.add(counts.resampled(key, iqm))
}
