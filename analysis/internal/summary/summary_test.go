package summary

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/internal/testrun"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/rowid"
	"github.com/parlab/parlab/internal/stats"
	"github.com/parlab/parlab/internal/testenv"
)

func summarise(t *testing.T, run *store.Run) *Summary {
	t.Helper()
	s, err := New(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// worked is a run small enough to work out by hand. Puzzle i of 20 has par 10+i,
// and is of level 1 if i < 10 and else of level 2.
func worked(t *testing.T) *Cohort {
	m := store.Manifest{
		Sets: []store.Set{{Name: "s", Count: 20, Advertised: env.Band{Low: 15, High: 40}}},
		Agents: []store.Agent{
			{Name: "steady"}, {Name: "picky"}, {Name: "player", Repeats: 4, Simulated: true},
			{Name: "g1", Group: "team"}, {Name: "g3", Group: "team"}, {Name: "never"}, {Name: "absent", Sets: []string{"other"}},
		},
	}
	return summarise(t, testrun.Write(t, m, func(p *store.Puzzle) {
		testrun.Prove(p, 10+p.Index)
		p.Level = 1 + p.Index/10
	}, func(e *store.Episode, p *store.Puzzle) {
		switch i := p.Index; {
		case e.Agent == "steady":
			testrun.Solve(e, p, i)
		case e.Agent == "picky" && i < 5: // it looks better than steady only because it skips the hard ones
			testrun.Solve(e, p, i+1)
		case e.Agent == "g1", e.Agent == "g3":
			testrun.Solve(e, p, int(e.Agent[1]-'0'))
		case e.Agent == "player" && i < 10:
			testrun.Solve(e, p, 0)
		case e.Agent == "player" && e.Repeat == 0:
			testrun.Solve(e, p, -1)
			e.ExtraShelf = true
		case e.Agent == "player":
			e.Actions, e.Hints = 10, 3
			e.HintLog = []store.Hint{{Step: 0, Kind: env.Forward}, {Step: 1, Kind: env.Forward}, {Step: 9, Kind: env.DeadEnd}}
		}
	})).Cohorts[0]
}

func TestWorkedRun(t *testing.T) {
	c := worked(t)
	if len(c.Groups) != 5 {
		t.Fatalf("%d groups played, want 5", len(c.Groups))
	}
	steady, picky, player, team, never := c.Groups[0], c.Groups[1], c.Groups[2], c.Groups[3], c.Groups[4]
	two := Slice{Level, 2, 2}
	for name, tc := range map[string]struct {
		got  Result
		want string // value, method, puzzles, left out, episodes, unsolved
	}{
		"mean par":                          {c.Get(Key{Metric: Par, Statistic: Mean}), "19.5 bootstrap 20 0 0 0"},
		"in the band":                       {c.Get(Key{Metric: InBand, Statistic: Share}), "0.75 wilson 20 0 0 0"},
		"one episode a puzzle is Wilson's":  {c.Mean(picky, SolveRate), "0.25 wilson 20 0 20 15"},
		"repeats are resampled":             {c.Mean(player, SolveRate), "0.625 bootstrap 20 0 80 30"},
		"the shelf is an aid":               {c.Mean(player, UnaidedRate), "0.5 bootstrap 20 0 80 30"},
		"under par":                         {c.Mean(player, UnderParRate), "0.125 bootstrap 20 0 80 30"},
		"excess shows what it leaves out":   {c.Mean(picky, Excess), "3 bootstrap 5 15 5 15"},
		"so does an agent that solves none": {c.Mean(never, Excess), "NaN  0 20 0 20"},
		"a pair meets on shared puzzles":    {c.Difference(picky, steady, Excess), "1 bootstrap 5 15 10 15"},
		"and either way round":              {c.Difference(steady, picky, Moves), "-1 bootstrap 5 15 10 15"},
		"solve rates meet on all":           {c.Difference(picky, steady, SolveRate), "-0.75 bootstrap 20 0 40 15"},
		"a pair weighs puzzles alike":       {c.Difference(player, steady, Excess), "-10 bootstrap 20 0 70 30"},
		"a group is one row":                {c.Mean(team, Excess), "2 bootstrap 20 0 40 0"},
		"median":                            {c.Get(Key{Agent: steady, Metric: "excess", Statistic: Median}), "9.5 bootstrap 20 0 20 0"},
		"the IQM ignores the lowest fifth":  {c.Get(Key{Agent: player, Metric: "excess", Statistic: IQM}), "0 bootstrap 20 0 50 30"},
		"paid hints":                        {c.Mean(player, PaidHints), "0.75 bootstrap 20 0 80 30"},
		"hints of a kind":                   {c.Mean(player, HintKinds[2]), "0.3333 bootstrap 10 10 30 30"},
		"early hints":                       {c.Mean(player, HintTimes[0]), "0.6667 bootstrap 10 10 30 30"},
		"late hints":                        {c.Mean(player, HintTimes[4]), "0.3333 bootstrap 10 10 30 30"},
		"by level":                          {c.MeanIn(two, steady, Excess), "14.5 bootstrap 10 0 10 0"},
		"by par":                            {c.MeanIn(Slice{Par, 10, 14}, picky, SolveRate), "1 wilson 5 0 5 0"},
		"the rise to a level":               {c.Get(Key{Agent: steady, Slice: two, Metric: "excess", Statistic: Rise}), "10 bootstrap 20 0 20 0"},
		"correlation":                       {c.Correlation(player, UnaidedRate, Par), "-0.8671 fisher 20 0 0 30"},
	} {
		r := tc.got
		if got := fmt.Sprintf("%.4g %s %d %d %d %d", r.Value, r.Interval, r.Puzzles, r.LeftOut, r.Episodes, r.Unsolved); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
	if r := c.Mean(team, Excess); r.Low != 0 || math.Abs(r.High-11.17) > 0.01 { // 2 + 12.71 ÷ 1.96 · √2
		t.Errorf("two members score 1 and 3, and the group's interval is %v", r.Estimate)
	}
	// The four episodes on each puzzle agree, so they must count as one.
	if r, plain := c.Mean(player, UnaidedRate), stats.Wilson(40, 80); r.High-r.Low < 1.6*(plain.High-plain.Low) {
		t.Errorf("%v is hardly wider than %v, which takes episodes as independent", r.Estimate, plain)
	}
	if r := c.MeanIn(Slice{Level, 1, 1}, player, SolveRate); r.Estimate != stats.Wilson(10, 10) {
		t.Errorf("ten puzzles, all solved, give %v", r.Estimate)
	}
	var ids []string
	for _, x := range slices.Concat(c.Easiest, c.Hardest) {
		ids = append(ids, x.ID)
	}
	if want := []string{"1", "2", "20", "19"}; !slices.Equal(ids, want) {
		t.Errorf("the easiest and hardest are %v, want %v", ids, want)
	}
}

func TestOnePuzzleMakesEpisodesIndependent(t *testing.T) {
	m := store.Manifest{Sets: []store.Set{{Name: "s", Count: 1}}, Agents: []store.Agent{{Name: "a", Repeats: 10}}}
	c := summarise(t, testrun.Write(t, m, func(p *store.Puzzle) { testrun.Prove(p, 5) }, func(e *store.Episode, p *store.Puzzle) {
		if e.Repeat < 4 {
			testrun.Solve(e, p, e.Repeat)
		}
	})).Cohorts[0]
	rate, excess := c.Mean(c.Groups[0], SolveRate), c.Mean(c.Groups[0], Excess)
	if rate.Estimate != stats.Wilson(4, 10) || excess.Estimate != stats.Student(6, 14, 4) {
		t.Errorf("got %v and %v", rate.Estimate, excess.Estimate)
	}
}

func TestGamesAndBoundsAreKeptApart(t *testing.T) {
	s := summarise(t, testrun.Crowded(t, 16))
	var got []string
	for _, c := range s.Cohorts[1:] {
		got = append(got, c.Game+": "+c.Census()+" by "+c.Gap().Name)
	}
	want := []string{
		"tidy: 8 puzzles (2 unsolvable, 2 distinct) by excess", "unregistered: 8 puzzles (1 distinct) by excess", "tiles: 16 puzzles (all without a proved par, 1 distinct) by over_bound",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if c := s.Cohorts[3]; c.Mean(c.Groups[2], Excess).Known() || c.Get(Key{Metric: Par, Statistic: Mean}).Known() {
		t.Error("bounded puzzles have a par or an excess")
	}
	if sweeps := s.Cohorts[0].Sweeps(); len(sweeps) != 2 || !slices.Equal(sweeps[0].Numbers(), []float64{10, 100, 1000, 10000}) || sweeps[1].Numbers() != nil {
		t.Errorf("the sweeps are %+v", sweeps)
	}
}

func TestEpisodesOutOfOrderAreRefused(t *testing.T) {
	m := store.Manifest{Sets: []store.Set{{Name: "s", Count: 3}}, Agents: []store.Agent{{Name: "a"}}}
	run := testrun.Write(t, m, func(*store.Puzzle) {}, func(e *store.Episode, p *store.Puzzle) { e.PuzzleID = rowid.Puzzle(0, "s", 2-p.Index) })
	if _, err := New(t.Context(), run); err == nil || !strings.Contains(err.Error(), "episodes.arrow is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestMemoryDoesNotGrowWithThePuzzles(t *testing.T) {
	s := &Summary{Run: new(store.Run), Groups: groupsOf([]store.Agent{{Name: "a"}, {Name: "b"}}, nil)}
	const puzzles = 150_000
	tally := s.newTally(&Cohort{Puzzles: puzzles, ByPar: []Slice{{Par, 0, 99}}})
	var heap [2]runtime.MemStats
	p, e := new(store.Puzzle), new(store.Episode)
	for i := range puzzles {
		testrun.Prove(p, i%50)
		testrun.Solve(e, p, i%7)
		for _, e.Agent = range []string{"a", "b"} {
			e.Seconds = store.Some(10 + math.Mod(float64(i)*math.Pi, 5))
			tally.episode(e, p)
		}
		tally.puzzle(p, []float64{1, 1, 1})
		if i == puzzles/3 || i == puzzles-1 {
			runtime.GC()
			runtime.ReadMemStats(&heap[i/(puzzles-1)])
		}
	}
	runtime.KeepAlive(tally)
	if grown := int64(heap[1].HeapAlloc) - int64(heap[0].HeapAlloc); grown > 750_000 { // under 8 bytes a puzzle; the sample is still filling
		t.Errorf("100,000 more puzzles took %d more bytes", grown)
	}
}

func TestTheManualNamesEveryMetricAndColumn(t *testing.T) {
	var manual, names []string
	for _, page := range []string{"data.md", "analysis.md"} {
		text, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", page))
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, strings.Split(string(text), "`")...)
	}
	for _, m := range metrics {
		names = append(names, m.Name)
	}
	run := testrun.Write(t, store.Manifest{HasSteps: true, HasLabels: true}, nil, nil)
	fields := arrowtable.Schema(columns).Fields()
	for name, digest := range run.Tables {
		schema, err := arrowtable.SchemaOf(t.Context(), filepath.Join(run.Dir, name+".arrow"), arrowtable.Digest(digest))
		if err != nil {
			t.Fatal(err)
		}
		fields = append(fields, schema.Fields()...)
	}
	for _, field := range fields {
		if about, _ := field.Metadata.GetValue("description"); about == "" {
			t.Errorf("the column %s has no description", field.Name)
		}
		names = append(names, field.Name)
	}
	for _, name := range names {
		if !slices.Contains(manual, name) {
			t.Errorf("the manual lacks %s", name)
		}
	}
}

func TestAGroupIsAsLargeAsItIsInEachSet(t *testing.T) {
	m := store.Manifest{Sets: []store.Set{{Name: "small", Count: 2}, {Name: "large", Count: 2}}}
	for i, set := range []string{"small", "small", "large", "large", "large"} {
		m.Agents = append(m.Agents, store.Agent{Name: strconv.Itoa(i), Group: "g", Sets: []string{set}})
	}
	run := testrun.Write(t, m, func(p *store.Puzzle) { testrun.Prove(p, 5) }, func(e *store.Episode, p *store.Puzzle) {
		over, _ := strconv.Atoi(e.Agent)
		testrun.Solve(e, p, over)
	})
	s, err := New(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	g, large := s.Groups[0], s.Cohorts[1]
	if got := []string{g.Label(), s.Cohorts[0].LabelOf(g), large.LabelOf(g)}; !slices.Equal(got, []string{"g (group of 2–3)", "g (group of 2)", "g (group of 3)"}) {
		t.Errorf("the labels are %q", got)
	}
	if means := large.MemberMeans(g, Excess); len(means) != 3 || means[0].Value != 2 || means[2].Value != 4 || means[2].row().Agent != "4" {
		t.Errorf("the members' means are %+v", means)
	}
}
