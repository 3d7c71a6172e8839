package store_test

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/rowid"
)

func manifest() *store.Manifest {
	return &store.Manifest{
		Program: "0.1.0", Identity: "sample", Spec: "seed = 1\n", Seed: 1, HasSteps: true, HasLabels: true,
		Sets:     []store.Set{{Name: "rooms", Games: []string{"tidy"}, Count: 3, Advertised: env.Band{Low: 20, High: 26}}},
		Agents:   []store.Agent{{Name: "新人", Kind: "player", Simulated: true, Repeats: 1, Rules: env.Rules{Hints: true, MaxHints: 2}}},
		Measures: []env.Measure{{Name: "states", About: "Rooms.", Whole: true}, {Name: "dead_share", About: "A share."}},
	}
}

// rows returns the i-th row of each table. Odd rows have every cell that may be null so.
func rows(i int) (store.Puzzle, store.Episode, store.Step) {
	p := store.Puzzle{
		PuzzleID: rowid.Puzzle(1, "rooms", i), Set: "rooms", Index: i, ID: strconv.Itoa(i + 1), Game: "tidy",
		Puzzle: "ABB/BAAA/B/-", Status: env.Unsolvable, Measures: []float64{math.NaN(), math.NaN()},
	}
	e := store.Episode{EpisodeID: rowid.Episode(1, "rooms", i, "新人", 0), PuzzleID: p.PuzzleID, Set: "rooms", Agent: "新人", Outcome: store.Quit}
	s := store.Step{EpisodeID: e.EpisodeID, Step: i, State: p.Puzzle, Action: "1>3", Reward: -1.5, Truncated: true}
	if i%2 == 1 {
		return p, e, s
	}
	p.Level, p.Status, p.Par, p.LowerBound, p.Length = 1, env.Optimal, store.Some(0), store.Some(1), store.Some(2)
	p.Route, p.Error, p.Stars = store.Some(""), "none", env.StarTimes{Two: 9.5, Three: 4}
	p.Measures, p.MeasuresNote = []float64{float64(i), 0.25}, "a note"
	e.Repeat, e.Outcome, e.Moves, e.Route, e.Excess = 1, store.Solved, 2, "1>3 2>1", store.Some(-1)
	e.Actions, e.Taps, e.Hints, e.Undos, e.Restarts, e.Effort = 3, 4, 2, 6, 7, 1<<40
	e.HintLog = []store.Hint{{Step: 0, Kind: env.Forward}, {Step: 12, Kind: env.DeadEnd}}
	e.ExtraShelf, e.Seconds, e.Stars = true, store.Some(0.5), store.Some(3)
	s.Legal, s.Terminated, s.Truncated, s.DistanceStatus = true, true, false, env.Optimal
	s.Distance, s.Regret, s.BestActions = store.Some(3), store.Some(0), store.Some("1>3 2>4")
	return p, e, s
}

func write(t testing.TB, dir string, count, batchRows int) *store.Run {
	t.Helper()
	m := manifest()
	must(t, m.WriteTables(dir, batchRows, func(w *store.Writer) error {
		for i := range count {
			p, e, s := rows(i)
			must(t, errors.Join(w.Puzzle(&p), w.Episode(&e), w.Step(&s)))
		}
		return nil
	}))
	must(t, m.Write(dir))
	run, err := store.Open(dir)
	must(t, err)
	return run
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

func checkTable[R any](t *testing.T, table iter.Seq2[*R, error], count int, want func(int) R) {
	t.Helper()
	i := 0
	for row, err := range table {
		must(t, err)
		if got, want := fmt.Sprintf("%+v", *row), fmt.Sprintf("%+v", want(i)); got != want {
			t.Fatalf("row %d is\n%s, want\n%s", i, got, want)
		}
		i++
	}
	if i != count {
		t.Errorf("read %d rows, want %d", i, count)
	}
}

func checkRun(t *testing.T, run *store.Run, count int) {
	t.Helper()
	checkTable(t, run.Puzzles(t.Context()), count, func(i int) store.Puzzle { p, _, _ := rows(i); return p })
	checkTable(t, run.Episodes(t.Context()), count, func(i int) store.Episode { _, e, _ := rows(i); return e })
	checkTable(t, run.Steps(t.Context()), count, func(i int) store.Step { _, _, s := rows(i); return s })
	got := run.Manifest
	got.Tables = nil
	if !reflect.DeepEqual(&got, manifest()) {
		t.Errorf("the manifest is\n%+v, want\n%+v", got, manifest())
	}
}

func TestRowsSurvive(t *testing.T) {
	for _, count := range []int{0, 1, 19, 20, 21, 101} {
		checkRun(t, write(t, t.TempDir(), count, 20), count)
	}
}

func TestPiecesGiveTheSameBytesAsTheirRows(t *testing.T) {
	const count = 45
	want := write(t, t.TempDir(), count, 20).Tables
	for pieceRows, loose := range map[int]bool{1: true, 7: true, 33: true, 20: false} {
		m := manifest()
		must(t, m.WriteTables(t.TempDir(), 20, func(tables *store.Writer) (err error) {
			var access store.BatchAccess
			w := access.NewWriter(m, func(table int, piece arrowtable.Piece) error { return access.Builders(tables)[table].AddPiece(piece) })
			for _, b := range access.Builders(w) {
				b.BatchRows, b.Loose = pieceRows, loose
			}
			for i := range count {
				p, e, s := rows(i)
				err = errors.Join(err, w.Puzzle(&p), w.Episode(&e), w.Step(&s))
			}
			for _, b := range access.Builders(w) {
				err = errors.Join(err, b.EndBatch())
			}
			return err
		}))
		if !maps.Equal(m.Tables, want) {
			t.Errorf("pieces of %d rows give the tables %v, want %v", pieceRows, m.Tables, want)
		}
	}
}

// The sample was written by format 1, from the first three rows.
func TestStoredSampleOpens(t *testing.T) {
	run, err := store.Open(filepath.Join("testdata", "format-1"))
	must(t, err)
	checkRun(t, run, 3)
}

func TestDamageIsNamed(t *testing.T) {
	dir := write(t, t.TempDir(), 3, 0).Dir
	readAll := func() error {
		run, err := store.Open(dir)
		if err != nil {
			return err
		}
		return errors.Join(failure(run.Puzzles(t.Context())), failure(run.Episodes(t.Context())), failure(run.Steps(t.Context())))
	}
	for name, stride := range map[string]int{"manifest.json": 7, "puzzles.arrow": 397, "episodes.arrow": 397, "steps.arrow": 397} {
		path := filepath.Join(dir, name)
		whole, err := os.ReadFile(path)
		must(t, err)
		for at := 0; at < len(whole); at += stride {
			flipped := slices.Clone(whole)
			flipped[at] ^= 1 << (at % 8)
			for _, damaged := range [][]byte{flipped, whole[:at]} {
				must(t, os.WriteFile(path, damaged, 0o666))
				if err := readAll(); !errors.Is(err, env.ErrBadInput) || !strings.Contains(err.Error(), name) {
					t.Fatalf("%s, damaged at byte %d, gives %v", name, at, err)
				}
			}
		}
		must(t, os.WriteFile(path, whole, 0o666))
	}
	must(t, readAll())
}

func failure[R any](table iter.Seq2[*R, error]) (last error) {
	for _, last = range table { //nolint:revive // only the last item can be an error
	}
	return last
}

func TestFoldersThatHoldNoFinishedRun(t *testing.T) {
	unfinished, newer := t.TempDir(), t.TempDir()
	must(t, manifest().Write(unfinished))
	must(t, os.WriteFile(filepath.Join(newer, "manifest.json"), []byte(`{"format_version": 2, "sets": 7}`), 0o666))
	for dir, want := range map[string]string{t.TempDir(): "holds no run", unfinished: "not finished", newer: "newer"} {
		if _, err := store.Open(dir); !errors.Is(err, env.ErrBadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func TestChosenColumns(t *testing.T) {
	run := write(t, t.TempDir(), 1, 0)
	checkTable(t, run.Episodes(t.Context(), "moves"), 1, func(int) store.Episode { return store.Episode{Moves: 2} })
	if err := failure(run.Episodes(t.Context(), "move")); err == nil || !strings.Contains(err.Error(), `"moves"?`) {
		t.Errorf("a misspelt column gives %v", err)
	}
}

func TestCopyingRowsGivesTheSameBytes(t *testing.T) {
	const count = 16_400 // more than one batch
	direct, small := write(t, t.TempDir(), count, 0), write(t, t.TempDir(), count, 999)
	copied := manifest()
	must(t, copied.WriteTables(t.TempDir(), 0, func(w *store.Writer) error {
		copyRows(t, small.Steps(t.Context()), w.Step)
		copyRows(t, small.Episodes(t.Context()), w.Episode)
		copyRows(t, small.Puzzles(t.Context()), w.Puzzle)
		return nil
	}))
	if !reflect.DeepEqual(direct.Tables, copied.Tables) {
		t.Errorf("the rows give %v, and their copies %v", direct.Tables, copied.Tables)
	}
}

func copyRows[R any](t *testing.T, from iter.Seq2[*R, error], add func(*R) error) {
	for row, err := range from {
		must(t, err)
		must(t, add(row))
	}
}
