package experiments_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/experiments"
	"github.com/parlab/parlab/internal/progress"
)

// inShards runs all of the study's shards into a new folder.
func inShards(t *testing.T, study *experiments.Study, count int) string {
	t.Helper()
	dir := t.TempDir()
	for i := range count {
		runShard(t, study, dir, experiments.Shard{Index: i + 1, Count: count}, 1)
	}
	return dir
}

// mergeTables merges, with a page in place that spares the test the report.
func mergeTables(t *testing.T, dir string) (notes string) {
	t.Helper()
	must(t, os.RemoveAll(filepath.Join(dir, ".parlab"))) // or the page would be a stranger's
	write(t, filepath.Join(dir, "report.html"), "")
	var said strings.Builder
	_, err := experiments.Merge(progress.To(t.Context(), &said), dir)
	must(t, err)
	return said.String()
}

func TestPassesChangeNoByte(t *testing.T) {
	experiments.LimitBlocks(t, 16) // so that some are whole in their shards, and some not
	study := parse(t, mixed)
	want, shards := runShard(t, study, t.TempDir(), alone, 2), inShards(t, study, 13)
	for _, tc := range []struct {
		name   string
		limit  uint64
		passes int
	}{
		{"two at once", 20, 3},
		{"three at once", 44, 2},
		{"all but one at once", 80, 1},
		{"all at once", 1024, 0},
	} {
		t.Run(tc.name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, os.CopyFS(dir, os.DirFS(shards)))
			killed := filepath.Join(dir, "parts", "merging-99")
			must(t, os.Mkdir(killed, 0o777))
			write(t, filepath.Join(killed, "puzzles.arrow"), "")
			write(t, filepath.Join(killed, ".steps.arrow.0123abcd.parlab-draft"), "")

			experiments.LimitOpenFiles(t, tc.limit)
			if notes := mergeTables(t, dir); strings.Count(notes, "into fewer") != tc.passes {
				t.Errorf("want %d passes before the last, in:\n%s", tc.passes, notes)
			}
			sameBytes(t, open(t, dir), want)
			if left, _ := filepath.Glob(filepath.Join(dir, "parts", "*")); len(left) != 13 {
				t.Errorf("want only the shards, but there are %v", left)
			}
		})
	}
}
