package experiments_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments"
	"github.com/parlab/parlab/internal/progress"
)

const (
	puppets        = "steps = true\n[[puzzles]]\npreset = 'tidy-5'\ncount = 300\n[[agents]]\nkind = 'puppet'\nmax_steps = 12\nrepeats = 2\n"
	puppetEpisodes = 600
)

// interrupt runs the study until n episodes have begun, and returns the journal's path.
func interrupt(t *testing.T, study *experiments.Study, dir string, n int64) string {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var begun atomic.Int64
	pull(t, func(agents.Seat) {
		if begun.Add(1) == n {
			cancel()
		}
	})
	_, err := study.Run(ctx, dir, experiments.Options{Shard: alone, Workers: 1})
	wantError(t, err, "same command again")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("%v is not a cancellation", err)
	}
	onBegin = nil
	return filepath.Join(shardDir(dir, alone), "work.journal")
}

func TestAnInterruptionLosesOnlyTheEpisodeInHand(t *testing.T) {
	study, dir, want := parse(t, puppets), t.TempDir(), tablesOf(t, puppets)
	interrupt(t, study, dir, 202) // the second episode on a puzzle
	if run, shards, err := experiments.ReadStatus(t.Context(), dir); err != nil || run.Saved != 201 || shards[0].State != experiments.Stopped {
		t.Errorf("the status is %+v, %+v, %v", run, shards, err)
	}
	var played atomic.Int64
	pull(t, func(agents.Seat) { played.Add(1) })
	sameBytes(t, runShard(t, study, dir, alone, 2), want)
	if played.Load() != puppetEpisodes-201 {
		t.Errorf("going on played %d episodes, want %d", played.Load(), puppetEpisodes-201)
	}
}

// The command line says "interrupted" for the context's own error alone.
func TestAnInterruptedEstimateBlamesNoAgent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pull(t, func(agents.Seat) { cancel() })
	_, err := parse(t, daily+"[[agents]]\nkind = 'puppet'").Estimate(ctx)
	if err != context.Canceled { //nolint:errorlint // it must not be wrapped
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestASlowPieceIsSavedAsItGoes(t *testing.T) {
	dir, began := t.TempDir(), 0
	pull(t, func(agents.Seat) {
		began++
		switch began {
		case 1:
			time.Sleep(1100 * time.Millisecond)
		case 2:
			if run, _, err := experiments.ReadStatus(t.Context(), dir); err != nil || run.Saved != 1 {
				t.Errorf("after one slow episode of a piece, %d are saved (%v)", run.Saved, err)
			}
		}
	})
	runShard(t, parse(t, puppets), dir, alone, 1)
}

func TestADamagedJournalIsNamedAndItsWorkRedone(t *testing.T) {
	study, want := parse(t, puppets), tablesOf(t, puppets)
	for name, at := range map[string]func(int) int{
		"title": func(int) int { return 40 }, "first head": func(int) int { return 100 }, "middle": middle, "end": func(n int) int { return n - 1 },
	} {
		t.Run(name, func(t *testing.T) {
			dir, notes := t.TempDir(), new(strings.Builder)
			flip(t, interrupt(t, study, dir, 400), at)
			_, err := study.Run(progress.To(t.Context(), notes), dir, experiments.Options{Shard: alone})
			must(t, err)
			sameBytes(t, open(t, shardDir(dir, alone)), want)
			if !strings.Contains(notes.String(), "work.journal is damaged") {
				t.Errorf("the notes are %q", notes)
			}
		})
	}
}

func TestDamagedResultsAreNamedAndNeedForce(t *testing.T) {
	study, dir, want := parse(t, puppets), t.TempDir(), tablesOf(t, puppets)
	_, err := study.Run(t.Context(), dir, experiments.Options{})
	must(t, err)
	for _, name := range []string{"manifest.json", "puzzles.arrow", "episodes.arrow", "steps.arrow"} {
		flip(t, filepath.Join(dir, name), middle)
		_, err := study.Run(t.Context(), dir, experiments.Options{})
		wantError(t, err, name+" is damaged", "force = true")
		flip(t, filepath.Join(dir, name), middle)
	}
	flip(t, filepath.Join(dir, "steps.arrow"), middle)
	_, err = study.Run(t.Context(), dir, experiments.Options{Force: true})
	must(t, err)
	sameBytes(t, open(t, dir), want)

	write(t, filepath.Join(dir, "plots", "mine.png"), "")
	study.Seed++
	_, err = study.Run(t.Context(), dir, experiments.Options{Force: true, Shard: alone})
	must(t, err)
	left, err := filepath.Glob(filepath.Join(dir, "*", "*.*g"))
	if _, stale := os.Stat(filepath.Join(dir, "report.html")); err != nil || stale == nil || len(left) != 1 || filepath.Base(left[0]) != "mine.png" {
		t.Errorf("another run, forced, left the report or the plots %v", left)
	}
}

func TestAPanicTellsHowToSeeItAgain(t *testing.T) {
	study, dir := parse(t, puppets), t.TempDir()
	var unlucky atomic.Int64
	pull(t, func(seat agents.Seat) {
		if seat.Rand.IntN(100) == 0 {
			unlucky.Add(1)
			panic("strings cut")
		}
	})
	_, err := study.Run(t.Context(), dir, experiments.Options{Shard: alone, Workers: 1})
	wantError(t, err, "panic: strings cut", `"puppet max_steps=12"`, "with seed 1")
	if _, shards, _ := experiments.ReadStatus(t.Context(), dir); shards[0].State != experiments.Failed || shards[0].Log == "" {
		t.Errorf("the shard stands at %+v", shards[0])
	}

	told := regexp.MustCompile(`puzzle: (.+)\nepisode seed: (\d+)`).FindStringSubmatch(err.Error())
	game, _ := env.FindGame("tidy")
	start, err := game.Parse(told[1])
	must(t, err)
	episodeSeed, err := strconv.ParseUint(told[2], 10, 64)
	must(t, err)
	plan, _ := new(puppet).Plan("")
	defer func() {
		if recover() == nil || unlucky.Load() != 2 {
			t.Error("that puzzle and seed did not panic again")
		}
	}()
	_, _ = plan.NewDriver().Play(t.Context(), env.Puzzle{Game: game, Start: start}, episodeSeed, 0)
}

func TestASecondProcessIsKeptOut(t *testing.T) {
	study, dir := parse(t, puppets), t.TempDir()
	var tried atomic.Bool
	half := func(i int) experiments.Shard { return experiments.Shard{Index: i, Count: 2} }
	pull(t, func(agents.Seat) {
		if tried.Swap(true) {
			return
		}
		for shard, allowed := range map[experiments.Shard]bool{{}: false, half(1): false, half(2): true} {
			if _, err := study.Run(t.Context(), dir, experiments.Options{Shard: shard}); (err == nil) != allowed {
				t.Errorf("beside shard 1/2, shard %v gave %v", shard, err)
			}
		}
		if _, shards, err := experiments.ReadStatus(t.Context(), dir); err != nil || shards[0].State != experiments.Running {
			t.Errorf("the status is %+v, %v", shards, err)
		}
	})
	runShard(t, study, dir, half(1), 1)
}
