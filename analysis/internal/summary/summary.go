// Package summary turns a run's tables into every statistic that its report shows.
//
// It reads the puzzles twice and the episodes once. Memory grows with the agents
// and sets, and not with the puzzles or episodes.
package summary

import (
	"context"
	"math"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/stats"
)

// A Summary is all the statistics of one run.
type Summary struct {
	Run      *store.Run
	Entrants []*Entrant
	Cohorts  []*Cohort
}

// New computes the run's summary.
func New(ctx context.Context, run *store.Run) (*Summary, error) {
	s := &Summary{Run: run, Entrants: entrants(run.Agents)}
	if err := s.survey(ctx); err != nil {
		return nil, err
	}
	return s, s.gather(ctx)
}

// An Entrant is one row of a comparison: an agent, or a group of them.
type Entrant struct {
	Name    string
	Members []store.Agent
	// Index is the place among the run's entrants, and so the colour.
	Index int
}

func entrants(agents []store.Agent) (all []*Entrant) {
	groups := map[string]*Entrant{}
	for _, agent := range agents {
		e := groups[agent.Group]
		if e == nil {
			e = &Entrant{Name: agent.Name, Index: len(all)}
			all = append(all, e)
			if agent.Group != "" {
				e.Name, groups[agent.Group] = agent.Group, e
				if slices.ContainsFunc(agents, func(a store.Agent) bool { return a.Group == "" && a.Name == e.Name }) {
					e.Name += " (group)"
				}
			}
		}
		e.Members = append(e.Members, agent)
	}
	return all
}

// Simulated reports whether the entrant stands in for a person.
func (e *Entrant) Simulated() bool {
	return e != nil && slices.ContainsFunc(e.Members, func(a store.Agent) bool { return a.Simulated })
}

// Aided reports whether the entrant's rules offer hints or the extra shelf.
func (e *Entrant) Aided() bool {
	return slices.ContainsFunc(e.Members, func(a store.Agent) bool { return a.Rules.Hints || a.Rules.Assist })
}

// Is reports whether the entrant is of that kind of agent.
func (e *Entrant) Is(kind string) bool { return e.Members[0].Kind == kind }

// A Slice is the puzzles whose By lies between From and To, both included. The
// zero value is the whole cohort.
type Slice struct {
	By       string
	From, To int
}

// Middle returns the centre of the slice's range.
func (s Slice) Middle() float64 { return float64(s.From+s.To) / 2 }

// A Statistic says what a result tells about its metric.
type Statistic string

// The statistics.
const (
	Mean       Statistic = "mean"
	Median     Statistic = "median"
	IQM        Statistic = "iqm"
	Difference Statistic = "difference" // Agent less Versus, puzzle by puzzle
	Rise       Statistic = "rise"       // this level less the one before
	Spearman   Statistic = "spearman"   // with Measure, over puzzles
	Share      Statistic = "share"      // of the cohort's puzzles
)

// A Key names one result of a cohort. Without an agent, it is about the puzzles.
type Key struct {
	Agent, Versus *Entrant
	Slice         Slice
	Metric        string
	Statistic     Statistic
	Measure       string
}

// A Result is one row of the summary table.
type Result struct {
	Cohort *Cohort
	Key
	stats.Estimate
	// Interval names the method, if there is an interval.
	Interval string
	// Puzzles and Episodes count those that the value rests on. LeftOut counts
	// the puzzles that gave no value, and Unsolved all episodes not solved.
	Puzzles, Episodes, LeftOut, Unsolved int
}

// Known reports whether the result has a value.
func (r Result) Known() bool { return !math.IsNaN(r.Value) }

// Get returns a result, or an unknown one. A difference may be asked for either way round.
func (c *Cohort) Get(key Key) Result {
	if i, ok := c.index[key]; ok {
		return c.Results[i]
	}
	mirror := key
	mirror.Agent, mirror.Versus = key.Versus, key.Agent
	if i, ok := c.index[mirror]; ok && key.Statistic == Difference {
		r := c.Results[i]
		r.Key, r.Estimate = key, stats.Estimate{Value: -r.Value, Low: -r.High, High: -r.Low}
		return r
	}
	return Result{Cohort: c, Key: key, Estimate: stats.Bare(math.NaN())}
}

// Mean returns the entrant's mean over the whole cohort.
func (c *Cohort) Mean(e *Entrant, m *Metric) Result { return c.MeanIn(Slice{}, e, m) }

// MeanIn returns the entrant's mean over a slice.
func (c *Cohort) MeanIn(s Slice, e *Entrant, m *Metric) Result {
	return c.Get(Key{Agent: e, Slice: s, Metric: m.Name, Statistic: Mean})
}

// Difference returns how far e lies above versus, on the same puzzles.
func (c *Cohort) Difference(e, versus *Entrant, m *Metric) Result {
	return c.Get(Key{Agent: e, Versus: versus, Metric: m.Name, Statistic: Difference})
}

// Correlation returns how a measure goes with the entrant's results.
func (c *Cohort) Correlation(e *Entrant, m *Metric, measure string) Result {
	return c.Get(Key{Agent: e, Metric: m.Name, Statistic: Spearman, Measure: measure})
}

func (c *Cohort) add(r Result) {
	r.Cohort = c
	if math.IsNaN(r.Low) {
		r.Interval = ""
	}
	c.index[r.Key] = len(c.Results)
	c.Results = append(c.Results, r)
}
