package experiments_test

import (
	"context"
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
	"github.com/parlab/parlab/experiments"
)

const (
	smallStudy = `
steps = true
puzzles = [{name = "rooms", preset = "tidy-3", count = 6, unique = true}, {name = "more", preset = "tidy-4", count = 2}]
agents = [{kind = "puppet", name = "a", repeats = 2, max_steps = 9}, {kind = "puppet", name = "b", max_steps = 9, sets = ["more"]}]`
	grownStudy = `
steps = true
puzzles = [{preset = "tiles-3x3", count = 3}, {name = "rooms", preset = "tidy-3", count = 8, unique = true}, {name = "more", preset = "tidy-4", count = 2}]
agents = [{kind = "puppet", name = "a", repeats = 3, max_steps = 9}, {kind = "exact"}, {kind = "puppet", name = "b", max_steps = 9}]`
	// The puppets play (3+8+2)·4 episodes in all, and had played (6+2)·2 + 2.
	grownEpisodes = 52 - 18
)

var extend = experiments.Options{Extend: true}

func finished(t *testing.T, spec string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	_, err := parse(t, spec).Run(t.Context(), dir, extend)
	must(t, err)
	return dir
}

func TestAnExtensionPlaysOnlyWhatIsNewAndEndsAsAFreshRun(t *testing.T) {
	experiments.LimitBlocks(t, 32)
	dir, fresh := finished(t, smallStudy), finished(t, grownStudy)
	old := open(t, dir)
	var played atomic.Int64
	ctx, cancel := context.WithCancel(t.Context())
	pull(t, func(agents.Seat) {
		if played.Add(1) == 20 {
			cancel()
		}
	})
	if _, err := parse(t, grownStudy).Run(ctx, dir, experiments.Options{Extend: true, Workers: 1}); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted extension gives %v", err)
	}
	sameBytes(t, open(t, dir), old)
	for range 2 {
		_, err := parse(t, grownStudy).Run(t.Context(), dir, extend)
		must(t, err)
	}
	if got := played.Load(); got != grownEpisodes+1 { // and the one that was interrupted
		t.Errorf("%d episodes were played; want %d", got, grownEpisodes+1)
	}
	run := open(t, dir)
	sameBytes(t, run, open(t, fresh))
	if got, want := filesIn(t, dir), filesIn(t, fresh); !slices.Equal(got, want) || run.Date.IsZero() || run.Commit == "" {
		t.Errorf("the folder has %v, of %v at %q; want %v", got, run.Date, run.Commit, want)
	}
}

func filesIn(t *testing.T, dir string) (names []string) {
	must(t, filepath.WalkDir(dir, func(path string, _ os.DirEntry, err error) error {
		names = append(names, strings.TrimPrefix(path, dir))
		return err
	}))
	return names
}

func TestAnExtensionGoesOnAfterAKillWhileItsTablesMoveIn(t *testing.T) {
	dir, fresh := finished(t, smallStudy), finished(t, grownStudy)
	joined := filepath.Join(dir, "parts", "extension-joined")
	must(t, os.MkdirAll(joined, 0o777))
	for name, to := range map[string]string{"steps.arrow": dir, "episodes.arrow": joined, "puzzles.arrow": joined, "manifest.json": joined} {
		data, err := os.ReadFile(filepath.Join(fresh, name))
		must(t, err)
		write(t, filepath.Join(to, name), string(data))
	}
	_, err := parse(t, grownStudy).Run(t.Context(), dir, extend)
	must(t, err)
	sameBytes(t, open(t, dir), open(t, fresh))
}

func TestARefusedFolderSaysWhatDiffers(t *testing.T) {
	dir := finished(t, smallStudy)
	before := open(t, dir)
	for _, c := range [][3]string{
		{"steps = true", "seed = 2\nsteps = true", "seed was 1, and is 2"},
		{"steps = true", "", "steps was true, and is false"},
		{"count = 6", "count = 5", `count of the set "rooms" was 6, and is 5`},
		{"count = 2", `count = 2, par = "9-12"`, `par of the set "more" was left out, and is "9-12"`},
		{`name = "rooms"`, `name = "hall"`, `the set "rooms" is gone`},
		{"repeats = 2", "repeats = 1", `repeats of the agent "a" was 2, and is 1`},
		{"max_steps = 9, sets", "max_steps = 8, sets", `max_steps of the agent "b" was 9, and is 8`},
		{`sets = ["more"]`, `sets = ["rooms"]`, `the agent "b" no longer plays the set "more"`},
		{`"puppet", name = "b"`, `"random", name = "b"`, `kind of the agent "b" was "puppet"`},
	} {
		for _, options := range []experiments.Options{{}, extend} {
			_, err := parse(t, strings.Replace(smallStudy, c[0], c[1], 1)).Run(t.Context(), dir, options)
			wantError(t, err, c[2])
		}
	}
	_, err := parse(t, strings.NewReplacer(`"a"`, `"b"`, `"b"`, `"a"`).Replace(smallStudy)).Run(t.Context(), dir, extend)
	wantError(t, err, `the agent "b" now comes before "a"`)
	_, err = parse(t, grownStudy).Run(t.Context(), dir, experiments.Options{})
	wantError(t, err, `the agent "exact" is new`, "only grown")
	sameBytes(t, open(t, dir), before)
}

func TestAnExtensionNoticesOtherFiles(t *testing.T) {
	levels := t.TempDir()
	write(t, filepath.Join(levels, "2.txt"), "ABB/BAAA/B/-")
	write(t, filepath.Join(levels, "3.txt"), "ABAB/BABA/-")
	spec := fmt.Sprintf("puzzles = [{name = 'own', file = %q}]\nagents = [{kind = 'exact'}]", levels)
	dir := finished(t, spec)
	write(t, filepath.Join(levels, "4.txt"), "AABB/BBAA/-")
	_, err := parse(t, spec).Run(t.Context(), dir, extend)
	must(t, err)
	sameBytes(t, open(t, dir), tablesIn(t, spec))
	write(t, filepath.Join(levels, "1.txt"), "ABBA/BAAB/-")
	_, err = parse(t, spec).Run(t.Context(), dir, extend)
	wantError(t, err, `puzzle 1 of the set "own" was "ABB/BAAA/B/-"`)
	write(t, filepath.Join(levels, "2.txt"), "ABBA/BAAB/-")
	_, err = parse(t, spec).Run(t.Context(), dir, extend)
	wantError(t, err, "2.txt", "has changed")
}

func tablesIn(t *testing.T, spec string) *store.Run { return open(t, finished(t, spec)) }

func TestAnotherBuildsRunIsExtendedOnlyOnRequest(t *testing.T) {
	dir := finished(t, smallStudy)
	m := open(t, dir).Manifest
	ours := m.Build
	m.Build, m.Identity, m.Agents[0].Builds, m.Agents[1].Builds = "", "of release 0.1.0", nil, nil
	must(t, m.Write(dir))
	spec := strings.Replace(smallStudy, "repeats = 2, max_steps = 9}", "repeats = 3, max_steps = 9}, {kind = 'exact'}", 1)
	_, err := parse(t, spec).Run(t.Context(), dir, extend)
	wantError(t, err, "another build", "any-build")
	_, err = parse(t, spec).Run(t.Context(), dir, experiments.Options{Extend: true, AnyBuild: true})
	must(t, err)
	for i, want := range [][]string{{m.Program, ours}, {ours}, {m.Program}} {
		if got := open(t, dir).Agents[i]; !slices.Equal(got.Builds, want) {
			t.Errorf("%s has the builds %q; want %q", got.Name, got.Builds, want)
		}
	}
}
