package testenv

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var record = flag.Bool("record", false, "add new lines to the files in cmd/internal/checks/promised")

// Promised holds what the project has against cmd/internal/checks/promised/NAME.txt.
// The files only grow: -record adds lines, and nothing excuses one that is gone.
func Promised(t testing.TB, name string, have []string) {
	t.Helper()
	path := filepath.Join(Root(t), "cmd", "internal", "checks", "promised", name+".txt")
	text, err := os.ReadFile(path)
	if err != nil && !*record {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range promised {
		if !slices.Contains(have, line) {
			t.Errorf("this is promised in %s, and is gone or changed: %s", filepath.Base(path), line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, have))))
	if *record {
		if err := os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range all {
		if !slices.Contains(promised, line) {
			t.Errorf("this is new; if it is to be kept for ever, run 'make promises': %s", line)
		}
	}
}
