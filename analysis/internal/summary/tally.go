package summary

import (
	"context"
	"math"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/stats"
)

// A membership is an agent's group, which member of it the agent is, and its rules.
type membership struct {
	group, member int
	rules         env.Rules
}

// A tally gathers all that is to be estimated for one cohort.
type tally struct {
	*Cohort
	game           *env.Game
	whole          *stratum
	byPar, byLevel []*stratum
	pairs          []*pair
	sample         sample
	ranking        ranking

	members    map[string]membership
	scores     [][]score              // of the current puzzle, by group and member
	histograms [][][]*stats.Histogram // by group, middled metric and member
	pars       stats.Histogram
}

func (s *Summary) newTally(c *Cohort) *tally {
	t := &tally{Cohort: c, game: &env.Game{}, members: map[string]membership{}}
	if game, err := env.FindGame(c.Game); err == nil { // any other is taken to charge for hints
		t.game = game
	}
	for _, g := range s.Groups {
		var scores []score
		for _, agent := range g.In(c.Set.Name) {
			t.members[agent.Name] = membership{len(c.Groups), len(scores), agent.Rules}
			scores = append(scores, make(score, len(metrics)))
		}
		if len(scores) == 0 {
			continue
		}
		c.Groups, t.scores = append(c.Groups, g), append(t.scores, scores)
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
	t.pairs, t.sample.columns = t.newPairs(), columns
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

// episode adds one to the scores of the current puzzle. It fails for an agent that is in no group.
func (t *tally) episode(row *store.Episode, p *store.Puzzle) (ok bool) {
	at, ok := t.members[row.Agent]
	if !ok {
		return false
	}
	e := episode{row, at.rules.PaidHints(t.game, row.Hints)}
	t.Episodes++
	t.scores[at.group][at.member].add(e, p)
	for i, m := range middled {
		if value, counts := m.of(e, p); counts > 0 {
			t.histograms[at.group][i][at.member].Add(t.whole.block(), value)
		}
	}
	return true
}

// puzzle moves the scores of the current puzzle into everything that is gathered.
// Columns holds its values, in the order of the strata's columns.
func (t *tally) puzzle(p *store.Puzzle, columns []float64) {
	for _, d := range t.pairs {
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

// conclude turns what was gathered into results.
func (t *tally) conclude(ctx context.Context) error {
	boot, proved := stats.NewBootstrap(t.Puzzles), t.Statuses[env.Optimal]
	t.whole.concludeColumns(t.Cohort, boot)
	t.middle(boot, Key{Metric: Par}, Result{Puzzles: proved, LeftOut: t.Puzzles - proved}, boot.Stretch(proved), &t.pars)
	for i, g := range t.Groups {
		if ctx.Err() != nil {
			break
		}
		t.whole.concludeGroup(t.Cohort, i, boot, nil)
		for j, m := range middled {
			mean := t.whole.means[i][m.index]
			t.middle(boot, Key{Agent: g, Metric: m.Name}, t.Mean(g, m), boot.Stretch(mean.puzzles, mean.members...), t.histograms[i][j]...)
		}
	}
	for _, d := range t.pairs {
		d.conclude(ctx, t, boot)
	}
	for _, s := range t.byPar {
		s.conclude(ctx, t.Cohort, nil)
	}
	before := rises{}
	for _, s := range t.byLevel {
		s.conclude(ctx, t.Cohort, before)
	}
	t.sample.conclude(ctx, t.Cohort)
	t.ranking.conclude(t.Cohort)
	return ctx.Err() // each step above stops short once that is set
}

// middle adds the median and interquartile mean of the values whose mean has those counts.
func (c *Cohort) middle(boot stats.Bootstrap, key Key, counts Result, stretch float64, members ...*stats.Histogram) {
	if counts.Puzzles == 0 {
		return
	}
	median, iqm := boot.Middle(members...)
	key.Statistic = Median
	c.add(counts.resampled(key, median, stretch))
	key.Statistic = IQM
	c.add(counts.resampled(key, iqm, stretch))
}
