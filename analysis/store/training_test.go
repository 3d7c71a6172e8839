package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/store"
)

func TestTrainingIsReadFromAStoredFolderUnlessDamaged(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/training-v1")); err != nil {
		t.Fatal(err)
	}
	l, err := store.ReadTraining(t.Context(), dir)
	if err != nil || l.Preset != "tiles-3x3" || len(l.Curve) != 2 || l.Curve[1].Updates != 32768 || l.Curve[1].Solved != 5 {
		t.Fatalf("Read = %+v, %v", l, err)
	}
	if err := os.Truncate(filepath.Join(dir, "learning-curve.arrow"), 100); err != nil {
		t.Fatal(err)
	}
	if _, err := store.ReadTraining(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("with the table cut short: %v", err)
	}
}
