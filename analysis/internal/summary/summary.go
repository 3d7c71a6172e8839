// Package summary turns a run's tables into every statistic that its report shows.
//
// It reads the puzzles twice and the episodes once. Memory grows with the agents
// and sets, and not with the puzzles or episodes.
package summary

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/stats"
)

// A Summary is all the statistics of one run.
type Summary struct {
	Run     *store.Run
	Groups  []*Group
	Cohorts []*Cohort
}

// New computes the run's summary.
func New(ctx context.Context, run *store.Run) (*Summary, error) {
	s := &Summary{Run: run, Groups: groupsOf(run.Agents, run.Sets)}
	if err := s.survey(ctx); err != nil {
		return nil, err
	}
	return s, s.gather(ctx)
}

// Only returns the part of the summary that concerns one cohort.
func (s *Summary) Only(c *Cohort) *Summary {
	return &Summary{Run: s.Run, Groups: c.Groups, Cohorts: []*Cohort{c}}
}

// A Group is one row of a comparison: the agents that a spec groups, or one alone.
type Group struct {
	Name    string
	Members []store.Agent
	// Index is the place among the run's groups, and so the colour.
	Index int
	// sizes spans how many members played each set that any played.
	sizes env.Band
}

func groupsOf(agents []store.Agent, sets []store.Set) (all []*Group) {
	named := map[string]*Group{}
	for _, agent := range agents {
		g := named[agent.Group]
		if g == nil {
			g = &Group{Name: agent.Name, Index: len(all)}
			all = append(all, g)
			if agent.Group != "" {
				g.Name, named[agent.Group] = agent.Group, g
				if slices.ContainsFunc(agents, func(a store.Agent) bool { return a.Group == "" && a.Name == g.Name }) {
					g.Name += " (group)"
				}
			}
		}
		g.Members = append(g.Members, agent)
	}
	for _, g := range all {
		for _, set := range sets {
			if n := len(g.In(set.Name)); n > 0 {
				g.sizes = env.Band{Low: min(n, cmp.Or(g.sizes.Low, n)), High: max(n, g.sizes.High)}
			}
		}
	}
	return all
}

// In returns the members that played the set.
func (g *Group) In(set string) []store.Agent {
	return slices.DeleteFunc(slices.Clone(g.Members), func(a store.Agent) bool { return !a.Plays(set) })
}

// EffortUnit says what the group's effort counts. It is empty if that is not known, and
// store.NoEffort if a member does not report it, or if the members count different things.
func (g *Group) EffortUnit() string {
	unit := g.Members[0].EffortUnit
	if slices.ContainsFunc(g.Members, func(a store.Agent) bool { return a.EffortUnit != unit }) {
		return store.NoEffort
	}
	return unit
}

// reportsEffort takes a total of zero in no known unit for silence, unless the agent does not think at all.
func (g *Group) reportsEffort(total float64) bool {
	unit := g.EffortUnit()
	return unit != store.NoEffort && (unit != "" || total > 0 || g.Is("random"))
}

// Simulated reports whether the group stands in for a person.
func (g *Group) Simulated() bool {
	return g != nil && slices.ContainsFunc(g.Members, func(a store.Agent) bool { return a.Simulated })
}

// Aided reports whether the group's rules offer hints or the extra shelf.
func (g *Group) Aided() bool {
	return slices.ContainsFunc(g.Members, func(a store.Agent) bool { return a.Rules.Hints || a.Rules.Assist })
}

// Is reports whether the group is of that kind of agent.
func (g *Group) Is(kind string) bool { return g.Members[0].Kind == kind }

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
	MemberMean Statistic = "member"     // the mean of Member alone
)

// A Key names one result of a cohort. Without an agent, it is about the puzzles.
type Key struct {
	Agent, Versus *Group
	Slice         Slice
	Metric        string
	Statistic     Statistic
	Measure       string
	Member        string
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

// Mean returns the group's mean over the whole cohort.
func (c *Cohort) Mean(g *Group, m *Metric) Result { return c.MeanIn(Slice{}, g, m) }

// MeanIn returns the group's mean over a slice.
func (c *Cohort) MeanIn(s Slice, g *Group, m *Metric) Result {
	return c.Get(Key{Agent: g, Slice: s, Metric: m.Name, Statistic: Mean})
}

// MemberMeans returns the mean of each member that has one, if the group has several.
func (c *Cohort) MemberMeans(g *Group, m *Metric) (means []Result) {
	for _, member := range g.Members {
		if r := c.Get(Key{Agent: g, Metric: m.Name, Statistic: MemberMean, Member: member.Name}); r.Known() {
			means = append(means, r)
		}
	}
	return means
}

// Difference returns how far g lies above versus, on the same puzzles.
func (c *Cohort) Difference(g, versus *Group, m *Metric) Result {
	return c.Get(Key{Agent: g, Versus: versus, Metric: m.Name, Statistic: Difference})
}

// Correlation returns how a measure goes with the group's results.
func (c *Cohort) Correlation(g *Group, m *Metric, measure string) Result {
	return c.Get(Key{Agent: g, Metric: m.Name, Statistic: Spearman, Measure: measure})
}

func (c *Cohort) add(r Result) {
	r.Cohort = c
	if math.IsNaN(r.Low) {
		r.Interval = ""
	}
	c.index[r.Key] = len(c.Results)
	c.Results = append(c.Results, r)
}
