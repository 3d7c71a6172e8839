// Package testenv gives tests the files that are kept outside the repository,
// and the record of what the project has promised.
package testenv

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// Root returns the folder that holds go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the working folder")
	return ""
}

// Shared returns a path inside the folder "shared" beside the checkout, which
// holds public benchmarks and users' sample files. Where that is absent the test
// is skipped, or fails if it runs in CI.
func Shared(t testing.TB, path ...string) string {
	t.Helper()
	full := filepath.Join(append([]string{filepath.Dir(Root(t)), "shared"}, path...)...)
	if _, err := os.Stat(full); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI needs the shared files: %v", err)
		}
		t.Skipf("skipped without the shared files: %v", err)
	}
	return full
}

// A Known is a puzzle with its published par.
type Known struct {
	ID, Puzzle string
	Par        int
}

// Benchmark reads a file such as "korf100.csv" from the shared data.
func Benchmark(t testing.TB, name string) []Known {
	t.Helper()
	file, err := os.Open(Shared(t, "data", name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var known []Known
	for _, row := range rows[1:] {
		par, err := strconv.Atoi(row[2])
		if err != nil {
			t.Fatalf("%s, puzzle %s: %v", name, row[0], err)
		}
		known = append(known, Known{ID: row[0], Puzzle: row[1], Par: par})
	}
	return known
}
