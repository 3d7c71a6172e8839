package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/usererr"
)

// printed is a Sink that keeps each row as text.
type printed []string

func (p *printed) add(row any) error                { *p = append(*p, fmt.Sprintf("%+v", row)); return nil }
func (p *printed) Puzzle(row *store.Puzzle) error   { return p.add(row) }
func (p *printed) Episode(row *store.Episode) error { return p.add(row) }
func (p *printed) Step(row *store.Step) error       { return p.add(row) }

// fill gives every field a value of its own, so that one which the coder lacks shows.
func fill(v reflect.Value, n *int) {
	switch *n++; v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(field, n)
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), n)
		fill(v.Index(1), n)
	case reflect.String:
		v.SetString(fmt.Sprint("é", *n))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Float64:
		v.SetFloat(-float64(*n) / 7)
	default:
		v.SetInt(int64(20-*n) << 30)
	}
}

func TestEveryFieldSurvives(t *testing.T) {
	var (
		rows      Rows
		got, want printed
	)
	for _, full := range []bool{true, false} { // an empty row must not inherit from a full one
		var all struct {
			P store.Puzzle
			E store.Episode
			S store.Step
		}
		if full {
			fill(reflect.ValueOf(&all).Elem(), new(int))
		}
		_, _, _ = want.Puzzle(&all.P), want.Episode(&all.E), want.Step(&all.S)
		rows.Puzzle(&all.P)
		rows.Episode(&all.E)
		rows.Step(&all.S)
		rows.Took(1.25)
	}
	if seconds, err := rows.Replay(&got); err != nil || seconds != 2.5 || !slices.Equal(got, want) {
		t.Errorf("got %v, %v and\n%s\nwant\n%s", seconds, err, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// recovered opens a journal with those bytes, and returns the state that each of its first three units holds.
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
		var rows Rows
		if _, err := j.Load(int64(unit), &rows); err != nil {
			return states, j.Damaged, err
		}
		var text printed
		if _, err := rows.Replay(&text); err != nil {
			return states, j.Damaged, err
		}
		states[unit] = strings.Join(text, "")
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
		if damaged || err != nil || !strings.Contains(row, fmt.Sprintf("Step:%d State:ABB/BAAA/B/- Action:1>3", unit)) {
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
	_, newer := seal(title, format+1, append(make([]byte, headSize), "sample"...))
	_, foreign := seal(title, format, append(make([]byte, headSize), "another"...))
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

func FuzzReplay(f *testing.F) {
	var rows Rows
	rows.Puzzle(&store.Puzzle{Measures: []float64{1}})
	rows.Episode(&store.Episode{HintLog: []store.Hint{{Kind: "forward"}}})
	f.Add(rows.data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := (&Rows{data: data}).Replay(new(printed)); err != nil && !errors.Is(err, errDamaged) {
			t.Error(err)
		}
	})
}
