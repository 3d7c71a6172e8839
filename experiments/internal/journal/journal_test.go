package journal

import (
	"context"
	"errors"
	"maps"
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
		_, err := j.Load(int64(unit), func(rows []byte) error { states[unit] += string(rows); return nil })
		if err != nil {
			return states, j.Damaged, err
		}
	}
	return states, j.Damaged, nil
}

// The sample holds rows for each of the units 2, 0 and 1, in that order. Those of 0 are in two parts and a record.
func sample(t testing.TB) []byte {
	path := filepath.Join(t.TempDir(), "work.journal")
	j, err := Open(context.Background(), path, "sample")
	if err != nil {
		t.Fatal(err)
	}
	first, errFirst := j.SavePart([]byte("a "))
	errLast := j.Save(2, 3, nil, []byte("last"))
	second, errSecond := j.SavePart([]byte("long "))
	err = errors.Join(errFirst, errLast, errSecond, j.Save(0, 1, []Part{first, second}, []byte("one")), j.Save(1, 2, nil, []byte("middle")), j.Close())
	if err != nil || Progress(path) != 3 {
		t.Fatalf("%d units are saved, %v", Progress(path), err)
	}
	data, _ := os.ReadFile(path)
	return data
}

func TestAnEarlierReleasesProgressIsRead(t *testing.T) {
	if units := Progress("testdata/v1.journal"); units != 3 {
		t.Errorf("it holds %d units, want 3", units)
	}
}

func TestNoFlipOrCutIsMisread(t *testing.T) {
	data, want := sample(t), [3]string{"a long one", "middle", "last"}
	if got, damaged, err := recovered(t, data); got != want || damaged || err != nil {
		t.Fatalf("the sample gives %q, %v, %v", got, damaged, err)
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
	titled := func(format int64, label string) []byte {
		return append(newHead(title, format, [][]byte{[]byte(label)}).bytes(), label...)
	}
	newer, foreign := titled(format+1, "sample"), titled(format, "another")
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

func TestWhatIsMissingLiesBetweenTheRecords(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.journal")
	j, err := Open(t.Context(), path, "sample")
	if err == nil {
		err = errors.Join(j.Save(7, 8, nil, nil), j.Save(2, 4, nil, nil), j.Save(4, 5, nil, nil), j.Save(10, 11, nil, nil), j.Close())
	}
	if err == nil {
		j, err = Open(t.Context(), path, "sample")
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = j.Close() }()
	if got, want := maps.Collect(j.Missing(0, 10)), map[int64]int64{0: 2, 5: 7, 8: 10}; !maps.Equal(got, want) {
		t.Errorf("missing are %v, want %v", got, want)
	}
}
