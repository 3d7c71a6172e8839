package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/internal/usererr"
)

// recovered opens a journal with those bytes, and returns the rows that each of its first three units holds.
func recovered(t *testing.T, data []byte) (states [3]string, damaged bool, err error) {
	path := filepath.Join(t.TempDir(), "work.journal")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	j, err := Open(t.Context(), path, "sample")
	if err != nil {
		return states, false, err
	}
	defer func() { _ = j.Close() }()
	for unit := range states {
		rows, _, err := j.Load(int64(unit), nil)
		if err != nil {
			return states, j.Damaged, err
		}
		states[unit] = string(rows)
	}
	return states, j.Damaged, nil
}

// The sample holds one step for each of the units 2, 0 and 1, in that order.
func sample(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/v1.journal")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNoFlipOrCutIsMisread(t *testing.T) {
	data := sample(t)
	want, damaged, err := recovered(t, data)
	for unit, row := range want {
		if damaged || err != nil || !strings.Contains(row, fmt.Sprintf("ABB/BAAA/B/-\x031>3%c", unit)) {
			t.Fatalf("the stored sample gives %q, %v, %v", want, damaged, err)
		}
	}
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for how, changed := range map[string][]byte{"flipped": flipped, "cut": data[:i]} {
			got, damaged, err := recovered(t, changed)
			if err != nil || damaged != (how == "flipped") || got == want {
				t.Fatalf("%s at byte %d: %q, damaged %t, %v", how, i, got, damaged, err)
			}
			for unit := range got {
				if got[unit] != "" && got[unit] != want[unit] {
					t.Fatalf("%s at byte %d, unit %d reads %s", how, i, unit, got[unit])
				}
			}
		}
	}
}

func TestNewerAndForeignJournalsAreRefused(t *testing.T) {
	_, newer := withHead(title, format+1, append(make([]byte, headSize), "sample"...))
	_, foreign := withHead(title, format, append(make([]byte, headSize), "another"...))
	for want, data := range map[string][]byte{"newer": newer, "another run": foreign} {
		if _, _, err := recovered(t, data); !errors.Is(err, usererr.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input with %q", err, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, _, err := recovered(t, data); err != nil && !errors.Is(err, usererr.ErrInput) {
			t.Errorf("a record that was accepted cannot be read: %v", err)
		}
	})
}

func TestSavedRowsAreLoadedAfterReopening(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.journal")
	j, err := Open(t.Context(), path, "sample")
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(j.Save(2, 3, []byte("last")), j.Save(0, 2, []byte("first")), j.Close()); err != nil {
		t.Fatal(err)
	}
	data, _ := os.ReadFile(path)
	if got, damaged, err := recovered(t, data); got != [3]string{"first", "", "last"} || damaged || err != nil || Progress(path) != 3 {
		t.Errorf("got %q, %t, %v, and %d units", got, damaged, err, Progress(path))
	}
}
