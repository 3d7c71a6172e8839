//go:build linux || darwin

package experiments_test

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments"
)

const sleepers = puppets + "sleep = 100\n"

// The sleepers' blocks are small, so that they save often.
const smallBlock = 16

// TestMain lets the test binary stand in for the program: it runs sleepers into
// $STUDY_DIR, as $STUDY_SHARD, with files of at most $STUDY_FILE_SIZE bytes.
func TestMain(m *testing.M) {
	dir := os.Getenv("STUDY_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	experiments.SetBlocks(smallBlock)
	var size uint64
	if _, err := fmt.Sscan(os.Getenv("STUDY_FILE_SIZE"), &size); err == nil {
		_ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size})
	}
	shard, _ := experiments.ParseShard(os.Getenv("STUDY_SHARD"))
	study, err := experiments.Parse(sleepers)
	fmt.Println("ready")
	if err == nil {
		_, err = study.Run(context.Background(), dir, experiments.Options{Shard: shard, Workers: 3})
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func child(dir string, variables ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(append(os.Environ(), "STUDY_DIR="+dir), variables...)
	return cmd
}

// saved counts the episodes that are safe in dir, where a run may be starting.
func saved(t *testing.T, dir string) int64 {
	t.Helper()
	run, _, err := experiments.ReadStatus(t.Context(), dir)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	return run.Saved
}

// wholeOrAbsent checks that any table in dir is the finished one.
func wholeOrAbsent(t *testing.T, dir string, want *store.Run) {
	t.Helper()
	for name, table := range want.Tables {
		if data, err := os.ReadFile(filepath.Join(dir, name+".arrow")); err == nil && fmt.Sprintf("%x", sha256.Sum256(data)) != table.SHA256 {
			t.Fatalf("%s.arrow is there, but is not the finished table", name)
		}
	}
}

func TestFiftyKillsLoseNothingThatWasSaved(t *testing.T) {
	experiments.LimitBlocks(t, smallBlock)
	study, want := parse(t, sleepers), tablesOf(t, sleepers)
	rng := rand.New(rand.NewPCG(8, 50))
	dir, before, midway := t.TempDir(), int64(0), 0
	for range 50 {
		cmd := child(dir)
		out, err := cmd.StdoutPipe()
		must(t, err)
		must(t, cmd.Start())
		t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() }) // should a check below end the test
		lines := bufio.NewScanner(out)
		lines.Scan()
		// Most kills wait for some progress, so that they fall all over the run however busy the machine is.
		goal, waits := min(before+rng.Int64N(150), puppetEpisodes), rng.IntN(4) > 0
		for deadline := time.Now().Add(time.Minute); waits && time.Now().Before(deadline); {
			time.Sleep(2 * time.Millisecond)
			_, unfinished := store.Open(dir)
			waits = saved(t, dir) < goal || before == puppetEpisodes && unfinished != nil
		}
		time.Sleep(time.Duration(rng.Int64N(int64(5 * time.Millisecond))))
		_ = cmd.Process.Kill()
		if lines.Scan() {
			t.Fatalf("the run failed: %s", lines.Text())
		}
		_ = cmd.Wait()

		wholeOrAbsent(t, dir, want)
		now := saved(t, dir)
		if now < before {
			t.Fatalf("%d episodes were saved, and after another kill %d", before, now)
		}
		before = now
		if 0 < now && now < puppetEpisodes {
			midway++
		}
		if _, err := store.Open(dir); err == nil {
			sameBytes(t, open(t, dir), want)
			dir, before = t.TempDir(), 0
		}
	}
	if midway < 10 {
		t.Errorf("only %d kills fell within the play", midway)
	}
	_, err := study.Run(t.Context(), dir, experiments.Options{})
	must(t, err)
	sameBytes(t, open(t, dir), want)
	for _, pattern := range []string{".*draft", "parts"} {
		if left, _ := filepath.Glob(filepath.Join(dir, pattern)); left != nil {
			t.Errorf("the finished folder still has %v", left)
		}
	}
}

func TestAFileSizeLimitKeepsWhatWasFinished(t *testing.T) {
	experiments.LimitBlocks(t, smallBlock)
	study, want, dir := parse(t, sleepers), tablesOf(t, sleepers), t.TempDir()
	var kept []int64
	for _, size := range []string{"100", "1000", "20000", "60000"} {
		out, err := child(dir, "STUDY_SHARD=1/1", "STUDY_FILE_SIZE="+size).CombinedOutput()
		if err == nil || !strings.Contains(string(out), "file too large; check that the folder") {
			t.Fatalf("with files of %s bytes: %v, %s", size, err, out)
		}
		wholeOrAbsent(t, shardDir(dir, alone), want)
		kept = append(kept, saved(t, dir))
	}
	if kept[2] == 0 || kept[3] <= kept[2] {
		t.Errorf("the episodes kept are %v; want more with more room", kept)
	}
	sameBytes(t, runShard(t, study, dir, alone, 2), want)
}
