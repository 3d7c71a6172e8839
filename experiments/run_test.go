package experiments_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments"
	"github.com/parlab/parlab/internal/testenv"
)

// mixed has every shape of set: sliced, whole, unplayed, and with a bad line.
const mixed = `
steps = true
[[puzzles]]
preset = "tidy-5"
count = 300
[[puzzles]]
file = "testdata/mixed.csv"
[[puzzles]]
name = "unplayed"
preset = "tidy-endless"
count = 12
[[agents]]
kind = "puppet"
max_steps = 20
repeats = 3
sets = ["tidy-5", "mixed"]
[[agents]]
kind = "player"
skill = "novice"
repeats = 20
sets = "mixed"
`

func TestWorkersAndShardsChangeNoByte(t *testing.T) {
	t.Run("shards share each block", workersAndShardsChangeNoByte)
	experiments.LimitBlocks(t, 16)
	t.Run("shards hold blocks whole", workersAndShardsChangeNoByte)
}

func TestIdleWorkersShareASlowBlock(t *testing.T) {
	study := parse(t, "steps = true\n[[puzzles]]\npreset = 'tidy-4'\ncount = 300\n[[agents]]\nkind = 'puppet'\nmax_steps = 5\nrepeats = 2")
	want := runShard(t, study, t.TempDir(), alone, 1)
	var begun atomic.Int64
	others := make(chan struct{})
	pull(t, func(agents.Seat) { // the first episode lasts until all other puzzles are begun
		switch begun.Add(1) {
		case 1:
			<-others
		case 599:
			close(others)
		}
	})
	sameBytes(t, runShard(t, study, t.TempDir(), alone, 3), want)
}

func TestEpisodesLongerThanABatchKeepEveryStep(t *testing.T) {
	study := parse(t, "steps = true\n[[puzzles]]\npreset = 'tiles-easy'\ncount = 1\n[[agents]]\nkind = 'random'\nmax_steps = 150000\nrepeats = 2")
	loose := runShard(t, study, t.TempDir(), alone, 2)
	experiments.LimitBlocks(t, 1)
	sealed := runShard(t, study, t.TempDir(), alone, 2)
	if got, want := collect(t, sealed.Steps(t.Context())), collect(t, loose.Steps(t.Context())); len(got) != 300_000 || !slices.Equal(got, want) {
		t.Errorf("%d steps in blocks differ from the %d without", len(got), len(want))
	}
}

func workersAndShardsChangeNoByte(t *testing.T) {
	study := parse(t, mixed)
	want := runShard(t, study, t.TempDir(), alone, 1)
	sameBytes(t, runShard(t, study, t.TempDir(), alone, 5), want)

	var played atomic.Int64
	pull(t, func(agents.Seat) { played.Add(1) })
	dir := t.TempDir()
	for _, i := range []int{4, 2, 7, 1, 3, 6, 5} {
		runShard(t, study, dir, experiments.Shard{Index: i, Count: 7}, 2)
	}
	if n := played.Load(); n != (300+4)*3 {
		t.Errorf("the shards played %d of the puppet's episodes, want each of %d once", n, (300+4)*3)
	}
	summary, err := experiments.Merge(t.Context(), dir)
	must(t, err)
	sameBytes(t, open(t, dir), want)
	if !strings.Contains(summary, "report.html") {
		t.Errorf("the summary does not lead to the report:\n%s", summary)
	}
}

func TestMoreAgentsAndPuzzlesChangeNoRow(t *testing.T) {
	const spec = "steps = true\n%s[[puzzles]]\npreset = 'tidy-5'\ncount = %d\n%s[[agents]]\nkind = 'random'\nmax_steps = %s\nrepeats = %d\n"
	rows := func(run *store.Run) (all []string) {
		for _, row := range collect(t, run.Puzzles(t.Context(), "puzzle_id", "puzzle", "route")) {
			all = append(all, fmt.Sprint(row))
		}
		for _, row := range collect(t, run.Episodes(t.Context())) {
			all = append(all, fmt.Sprint(row))
		}
		for _, row := range collect(t, run.Steps(t.Context())) {
			all = append(all, fmt.Sprint(row))
		}
		return all
	}
	small := rows(tablesOf(t, fmt.Sprintf(spec, "", 3, "", "9", 2)))
	large := rows(tablesOf(t, fmt.Sprintf(spec, "[[puzzles]]\npreset = 'tidy-6'\ncount = 2\n", 5, "[[agents]]\nkind = 'exact'\n", "[5, 9]", 3)))
	for _, row := range small {
		if !slices.Contains(large, row) {
			t.Fatalf("the larger study lacks the row %s", row)
		}
	}
}

func TestFilePuzzlesKeepWhatTheFileSays(t *testing.T) {
	run := tablesOf(t, "[[puzzles]]\nfile = 'testdata/mixed.csv'\n[[agents]]\nkind = 'exact'")
	var got []string
	for _, p := range collect(t, run.Puzzles(t.Context())) {
		got = append(got, fmt.Sprintf("%s %d %s %v %s %v", p.ID, p.Level, p.Status, p.Par, p.Route.Value, p.Stars))
	}
	for _, e := range collect(t, run.Episodes(t.Context())) {
		got = append(got, fmt.Sprint(e.Outcome, e.Excess))
	}
	want := []string{
		"first 1 optimal {3 true} 1>3 2>1 2>3 {0 0}",
		"typo 2 invalid {0 false}  {0 0}",
		"timed 3 optimal {2 true} LL {9 4}",
		"parity 4 unsolvable {0 false}  {0 0}",
		"done 5 optimal {0 true}  {0 0}",
		"solved{0 true}", "solved{0 true}", "quit{0 false}", "solved{0 true}",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestTheDefaultBudgetProvesThePublishedPars(t *testing.T) {
	for _, name := range []string{"korf100.csv", "tidy-levels.csv"} {
		run := tablesOf(t, fmt.Sprintf("[[puzzles]]\nfile = %q", testenv.Shared(t, "data", name)))
		got := collect(t, run.Puzzles(t.Context()))
		for i, want := range testenv.Benchmark(t, name) {
			if got[i].ID != want.ID || got[i].Par != store.Some(want.Par) {
				t.Errorf("%s: puzzle %s has par %v, want %s with %d", name, got[i].ID, got[i].Par, want.ID, want.Par)
			}
		}
	}
}

func TestSetsObeyTheirKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	const set = "[[puzzles]]\npreset = 'tidy-endless'\ncount = 20\nlevel = 2\ncapacity = 3\npar = [9, 10]\n"
	var seen []string
	for _, p := range collect(t, tablesOf(t, set).Puzzles(t.Context())) {
		seen = append(seen, p.Puzzle)
		if p.Level != 2 || p.Par.Value < 9 || p.Par.Value > 10 || strings.Count(p.Puzzle, "A") != 3 {
			t.Errorf("%s has level %d and par %d", p.Puzzle, p.Level, p.Par.Value)
		}
	}
	write(t, "seen.txt", strings.Join(seen, "\n"))
	for _, p := range collect(t, tablesOf(t, set+"exclude = 'seen.txt'").Puzzles(t.Context())) {
		if slices.Contains(seen, p.Puzzle) {
			t.Errorf("%s was excluded", p.Puzzle)
		}
	}
	write(t, "turned.txt", "1 0 2/3 4 5/6 7 8\nBBA/AAAB/B/-\n1 0 2/3 4 5/6 7 8\n")
	turned := collect(t, tablesOf(t, "[[puzzles]]\nfile = 'turned.txt'\ngoal = 'gap-first'\ntop_first = true\ncount = 2").Puzzles(t.Context()))
	if len(turned) != 2 || turned[0].Par.Value != 1 || turned[1].Puzzle != "ABB/BAAA/B/-" {
		t.Errorf("the turned file gave %+v", turned)
	}
}

func TestAChangedInputIsAnotherRun(t *testing.T) {
	t.Chdir(t.TempDir())
	const spec = "[[puzzles]]\nfile = 'rooms.txt'\n"
	run := func(text string, seed uint64, force bool) error {
		study := parse(t, text)
		study.Seed = seed
		_, err := study.Run(t.Context(), "out", experiments.Options{Shard: alone, Force: force})
		return err
	}
	write(t, "rooms.txt", "ABB/BAAA/B/-\n")
	must(t, run(spec, 1, false))
	must(t, run("# A comment changes nothing.\n"+spec, 1, false))
	wantError(t, run(spec, 2, false), "another run", "force = true")
	wantError(t, run(spec+"nodes = 5", 1, false), "another run")
	write(t, "rooms.txt", "BAA/ABBB/A/-\n")
	wantError(t, run(spec, 1, false), "another run")
	must(t, run(spec, 1, true))
	if got := collect(t, open(t, shardDir("out", alone)).Puzzles(t.Context())); got[0].Puzzle != "BAA/ABBB/A/-" {
		t.Errorf("after --force the table holds %s", got[0].Puzzle)
	}
}

func TestMergeNamesEveryShardThatIsAmiss(t *testing.T) {
	study, dir, elsewhere := parse(t, "[[puzzles]]\npreset = 'tidy-5'\n[[agents]]\nkind = 'exact'"), t.TempDir(), t.TempDir()
	shard := func(i int) experiments.Shard { return experiments.Shard{Index: i, Count: 6} }
	for _, i := range []int{1, 3, 5} {
		runShard(t, study, dir, shard(i), 1)
	}
	flip(t, filepath.Join(shardDir(dir, shard(3)), "episodes.arrow"), middle)
	older := open(t, shardDir(dir, shard(5)))
	older.Program = "0.0.1"
	must(t, older.Write(older.Dir))
	must(t, os.CopyFS(shardDir(dir, shard(6)), os.DirFS(shardDir(dir, shard(1)))))
	study.Seed++
	runShard(t, study, elsewhere, shard(4), 1)
	must(t, os.Rename(shardDir(elsewhere, shard(4)), shardDir(dir, shard(4))))

	_, err := experiments.Merge(t.Context(), dir)
	wantError(t, err, "shard 2/6 is missing", "episodes.arrow is damaged", "shard-4-of-6 was made from another spec",
		`shard-5-of-6 was made by parlab "0.0.1"`, "shard-6-of-6 holds another shard")
	if strings.Contains(err.Error(), "shard 1/6") || !errors.Is(err, env.ErrBadInput) {
		t.Errorf("the error blames the sound shard, or is not bad input: %v", err)
	}
	states := func() (list []experiments.State) {
		_, shards, err := experiments.ReadStatus(t.Context(), dir)
		must(t, err)
		for _, s := range shards {
			list = append(list, s.State)
		}
		return list
	}
	if got := fmt.Sprint(states()); got != "[done waiting failed failed failed failed]" {
		t.Errorf("the shards stand at %s", got)
	}
	study.Seed--
	for i := range 6 {
		runShard(t, study, dir, shard(i+1), 1)
	}
	if got := fmt.Sprint(states()); got != "[done done done done done done]" {
		t.Errorf("run again, the shards stand at %s", got)
	}
}

func TestAnEstimateOfAWholeSetIsItsSize(t *testing.T) {
	const spec = "steps = true\n[[puzzles]]\npreset = 'tidy-5'\ncount = 2\n[[agents]]\nkind = 'exact'\nrepeats = 4"
	sets, err := parse(t, spec).Estimate(t.Context())
	must(t, err)
	run, e := tablesOf(t, spec), sets[0]
	if e.Puzzles != 2 || e.Episodes != 8 || e.Steps != run.Tables["steps"].Rows || e.Bytes <= 0 {
		t.Errorf("estimated %+v of %v", e, run.Tables)
	}
	sets, err = parse(t, spec+"000").Estimate(t.Context())
	must(t, err)
	if sets[0].Steps != 1000*e.Steps {
		t.Errorf("a thousand times the repeats give %d steps, from %d", sets[0].Steps, e.Steps)
	}
}

// BenchmarkDailyRooms is the runner at its most exposed: cheap episodes, with every step stored.
func BenchmarkDailyRooms(b *testing.B) {
	study := parse(b, fmt.Sprintf("steps = true\n[[puzzles]]\npreset = 'tidy-daily'\ncount = %d\n[[agents]]\nkind = 'exact'", b.N))
	b.ReportAllocs()
	_, err := study.Run(b.Context(), b.TempDir(), experiments.Options{Shard: alone})
	must(b, err)
}

// The sample holds two shards that release 0.1.0 made. The checksums are those of
// the tables that it wrote for the whole run, in which one column was described otherwise.
func TestShardsOfAnEarlierReleaseAreMerged(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/shards-v1")))
	_, err := experiments.Merge(t.Context(), dir)
	must(t, err)
	run := open(t, dir)
	episodes, err := os.ReadFile(filepath.Join(dir, "episodes.arrow"))
	must(t, err)
	episodes = bytes.ReplaceAll(episodes, []byte("Hints taken, whether they were free or were paid for."), []byte("Hints taken. The first is free and the rest are paid."))
	if run.Tables["puzzles"].SHA256 != "c30703e0147238497ed870eca9ccdc2de7201e6aa60824c5c16e97d406048cb1" ||
		fmt.Sprintf("%x", sha256.Sum256(episodes)) != "579dd7b37685951a715151ef7223f3133c2b844e5c3e0639800af6aad7b02ae9" {
		t.Errorf("the tables are %v", run.Tables)
	}
	if set := run.Sets[0]; set.Capacity != 3 || set.Settings["capacity"] != 3 {
		t.Errorf("the set is %+v", set)
	}
}

func TestAnotherBuildsUnfinishedRunIsLeftAsItIs(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/shards-v1")))
	m, err := store.ReadManifest(dir)
	must(t, err)
	_, err = parse(t, m.Spec).Run(t.Context(), dir, experiments.Options{})
	wantError(t, err, "a different build of the program")
	_, shards, err := experiments.ReadStatus(t.Context(), dir)
	if err != nil || len(shards) != 2 || shards[0].State != experiments.Done || shards[1].State != experiments.Done {
		t.Errorf("the shards are now %+v, %v", shards, err)
	}
}
