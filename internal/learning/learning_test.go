package learning_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/learning"
)

func TestRecordCountsExcessOverProvedSolvesOnly(t *testing.T) {
	var l learning.Record
	l.Add(10, 1, []learning.Play{
		{Solved: true, Moves: 11, Par: 10},
		{Solved: true, Moves: 33, Par: 30},
		{Solved: true, Moves: 46},
		{Moves: 200, Par: 20},
	})
	l.Add(10, 2, []learning.Play{{Moves: 200, Par: 20}})
	if p := l.Curve[0]; p.SolveRate != 0.75 || p.Moves != 30 || p.Excess != 2 || p.OverPar != 0.1 {
		t.Errorf("the point is %+v", p)
	}
	if p := l.Curve[1]; p.SolveRate != 0 || !math.IsNaN(p.Moves) || !math.IsNaN(p.Excess) || !math.IsNaN(p.OverPar) {
		t.Errorf("with no solve, the point is %+v", p)
	}
}

func TestRecordIsReadFromAStoredFolderUnlessDamaged(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/training-v1")); err != nil {
		t.Fatal(err)
	}
	l, err := learning.Read(t.Context(), dir)
	if err != nil || l.Preset != "tiles-3x3" || len(l.Curve) != 2 || l.Curve[1].Updates != 32768 || l.Curve[1].Solved != 5 {
		t.Fatalf("Read = %+v, %v", l, err)
	}
	if err := os.Truncate(filepath.Join(dir, "learning-curve.arrow"), 100); err != nil {
		t.Fatal(err)
	}
	if _, err := learning.Read(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("with the table cut short: %v", err)
	}
}
