package summary

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/parlab/parlab/analysis/internal/testrun"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/stats"
)

// In the made-up world of these tests, a puzzle's ease is uniform from 0 to 1. It is solved with
// a chance of 0.3 + 0.6·ease, and an episode takes 100 − 20·ease seconds, give or take 10.
func playByEase(e *store.Episode, p *store.Puzzle, extraSeconds float64, rng *rand.Rand) {
	ease := p.Measures[0]
	if rng.Float64() < 0.3+0.6*ease {
		testrun.Solve(e, p, 0)
	}
	e.Seconds = store.Some(100 - 20*ease + 10*rng.NormFloat64() + extraSeconds)
}

// A claim is a result of each cohort, with the value that it estimates.
type claim struct {
	name, method string
	truth        float64
	result       func(*Cohort) Result
}

func wantCoverage(t *testing.T, cohorts []*Cohort, claims ...claim) {
	for _, claim := range claims {
		covered := 0
		for _, c := range cohorts {
			if r := claim.result(c); r.Low <= claim.truth && claim.truth <= r.High {
				covered++
			}
		}
		share := float64(covered) / float64(len(cohorts))
		t.Logf("%s: %.1f%%", claim.name, 100*share)
		if method := claim.result(cohorts[0]).Interval; share < 0.91 || share > 0.995 || method != claim.method {
			t.Errorf("%s: %s intervals cover %.1f%%; want %s intervals that cover about 95%%", claim.name, method, 100*share, claim.method)
		}
	}
}

func manySets(n int, like store.Set) (sets []store.Set) {
	for i := range n {
		like.Name = strconv.Itoa(i)
		sets = append(sets, like)
	}
	return sets
}

var easeMeasure = []env.Measure{{Name: "ease"}}

func TestIntervalsOverFewPuzzlesCover95Percent(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m := store.Manifest{Sets: manySets(300, store.Set{Count: 12}), Measures: easeMeasure, Agents: []store.Agent{{Name: "once"}, {Name: "often", Repeats: 10}}}
	cohorts := summarise(t, testrun.Write(t, m, func(p *store.Puzzle) {
		p.Status, p.Level, p.Measures = env.Unknown, 1+p.Index/8, []float64{rng.Float64()}
	}, func(e *store.Episode, p *store.Puzzle) { playByEase(e, p, 0, rng) })).Cohorts
	of := func(agent int, level int, m *Metric, statistic Statistic) func(*Cohort) Result {
		return func(c *Cohort) Result {
			key := Key{Agent: c.Groups[agent], Metric: m.Name, Statistic: statistic}
			if level > 0 {
				key.Slice = Slice{Level, level, level}
			}
			return c.Get(key)
		}
	}
	var ease, seconds []float64
	for range 200_000 {
		e, p := new(store.Episode), &store.Puzzle{Measures: []float64{rng.Float64()}}
		playByEase(e, p, 0, rng)
		ease, seconds = append(ease, p.Measures[0]), append(seconds, e.Seconds.Value)
	}
	rho, _ := stats.Spearman(ease, seconds)
	wantCoverage(t, cohorts,
		claim{"a rate, with one episode a puzzle", wilson, 0.6, of(0, 0, SolveRate, Mean)},
		claim{"a rate, with repeats", bootstrap, 0.6, of(1, 0, SolveRate, Mean)},
		claim{"a rate on four puzzles", bootstrap, 0.6, of(1, 2, SolveRate, Mean)},
		claim{"a mean", bootstrap, 90, of(1, 0, Seconds, Mean)},
		claim{"a mean on four puzzles", bootstrap, 90, of(1, 2, Seconds, Mean)},
		claim{"a median", bootstrap, 90, of(1, 0, Seconds, Median)},
		claim{"the mean of the middle half", bootstrap, 90, of(1, 0, Seconds, IQM)},
		claim{"a rise", bootstrap, 0, of(1, 2, Seconds, Rise)},
		claim{"a difference", bootstrap, 0, func(c *Cohort) Result { return c.Difference(c.Groups[1], c.Groups[0], Seconds) }},
		claim{"a correlation", fisher, rho.Value, func(c *Cohort) Result { return c.Correlation(c.Groups[0], Seconds, "ease") }},
	)
}

func TestIntervalsOfASmallGroupCover95Percent(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	m := store.Manifest{Sets: manySets(300, store.Set{Count: 12}), Measures: easeMeasure}
	for i := range 4 {
		m.Agents = append(m.Agents, store.Agent{Name: strconv.Itoa(i), Group: "seeds"})
	}
	luck := map[string]float64{} // of each training
	cohorts := summarise(t, testrun.Write(t, m, func(p *store.Puzzle) { p.Status, p.Measures = env.Unknown, []float64{rng.Float64()} },
		func(e *store.Episode, p *store.Puzzle) {
			if p.Index == 0 {
				luck[e.Agent] = 15 * rng.NormFloat64()
			}
			playByEase(e, p, luck[e.Agent], rng)
		})).Cohorts
	wantCoverage(t, cohorts, claim{"a group's mean", bootstrap, 90, func(c *Cohort) Result { return c.Mean(c.Groups[0], Seconds) }})
}

func TestEveryLevelOfAFileHasARowThatCovers95Percent(t *testing.T) {
	const levels = 300
	rng := rand.New(rand.NewPCG(3, 3))
	m := store.Manifest{Sets: []store.Set{{Name: "pack", File: "pack.csv", Count: 2 * levels}}, Measures: easeMeasure, Agents: []store.Agent{{Name: "a", Repeats: 100}}}
	c := summarise(t, testrun.Write(t, m, func(p *store.Puzzle) { // each level is a pool of two, whose mean ease is a half
		p.Status, p.Level, p.Measures = env.Unknown, 1+p.Index/2, []float64{0.4 + 0.2*float64(p.Index%2)}
	}, func(e *store.Episode, p *store.Puzzle) { playByEase(e, p, 0, rng) })).Cohorts[0]
	if len(c.ByLevel) != levels {
		t.Fatalf("%d levels have %d rows", levels, len(c.ByLevel))
	}
	eachLevel := func(m *Metric, statistic Statistic) func(*Cohort) Result {
		i := 0
		return func(c *Cohort) Result {
			i++
			return c.Get(Key{Agent: c.Groups[0], Slice: c.ByLevel[1+i%(levels-1)], Metric: m.Name, Statistic: statistic})
		}
	}
	wantCoverage(t, slices.Repeat([]*Cohort{c}, levels-1),
		claim{"a level's rate", wilson, 0.6, eachLevel(SolveRate, Mean)},
		claim{"a level's mean", student, 90, eachLevel(Seconds, Mean)},
		claim{"the rise of its rate", wilson, 0, eachLevel(SolveRate, Rise)},
	)
	if r := c.MeanIn(c.ByLevel[36], c.Groups[0], SolveRate); math.Abs(r.High-r.Low-0.135) > 0.01 {
		t.Errorf("200 episodes at level 37 give %v", r.Estimate)
	}
}
