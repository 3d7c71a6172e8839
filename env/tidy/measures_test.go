package tidy

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

func mustMeasure(t testing.TB, r *Room, costly bool, limit int) (map[string]float64, string) {
	readings, err := measure(context.Background(), env.Puzzle{Game: game, Start: r, Solution: mustSolve(t, r, env.Search{})}, costly, limit)
	if err != nil || len(readings.Values) != len(measures.List) {
		t.Fatalf("%s: got %v, %v", r, readings, err)
	}
	values := map[string]float64{}
	for i, m := range measures.List {
		values[m.Name] = readings.Values[i]
	}
	return values, readings.Note
}

func checkMeasures(t *testing.T, r *Room, want map[string]float64) {
	t.Helper()
	got, _ := mustMeasure(t, r, true, maxStates)
	for name, value := range want {
		if math.IsNaN(got[name]) != math.IsNaN(value) || math.Abs(got[name]-value) > 1e-12 {
			t.Fatalf("%s: %s is %v; want %v", r, name, got[name], value)
		}
	}
}

func TestMeasuresWorkedOutByHand(t *testing.T) {
	null := math.NaN()
	for room, want := range map[string]map[string]float64{
		"AAAA/-":    {"states": 1, "dead_share": 0, "random_win": 1, "shortest_routes": 1, "par_move_share": null, "dead_end_depth": null},
		"ABAB/BABA": {"states": 1, "dead_share": 1, "random_win": 0, "shortest_routes": 0, "detours": null, "dead_end_depth": 0},
		"A/AAA/-":   {"states": 2, "random_win": 1, "shortest_routes": 2, "par_move_share": 0.5, "disorder": 1, "detours": 0, "kinds": 1},
	} {
		checkMeasures(t, mustParse(t, room), want)
	}
}

// measures takes the chance from one linear system, and counts routes forwards.
func (g plainGraph) measures(t *testing.T) map[string]float64 {
	n := len(g.rooms)
	want := map[string]float64{"states": float64(n), "dead_share": 0, "shortest_routes": 0, "dead_end_depth": math.NaN()}
	system, wins := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	paths := append([]float64{1}, make([]float64, n-1)...)
	for i := range n {
		system.Set(i, i, 1)
		switch {
		case g.left[i] == 0:
			wins.SetVec(i, 1)
			want["shortest_routes"] = paths[i]
		case g.left[i] < 0:
			want["dead_share"] += 1 / float64(n)
			if math.IsNaN(want["dead_end_depth"]) {
				want["dead_end_depth"] = float64(g.depth[i])
			}
			continue
		}
		for _, j := range g.next[i] {
			system.Set(i, j, system.At(i, j)-1/float64(len(g.next[i])))
			if g.depth[j] == g.depth[i]+1 {
				paths[j] += paths[i]
			}
			if i == 0 && g.left[j] == g.left[0]-1 {
				want["par_move_share"] += 1 / float64(len(g.next[0]))
			}
		}
	}
	if err := wins.SolveVec(system, wins); err != nil {
		t.Fatal(err)
	}
	want["random_win"] = wins.AtVec(0)
	return want
}

func TestMeasuresAgreeWithThePlainGraph(t *testing.T) {
	rng := seed.Seed(6).Rand()
	chancy := 0
	for i := range 600 * *rounds {
		z := []size{{4, 1, 4}, {5, 1, 4}, {3, 1, 6}, {4, 1, 5}, {3, 2, 3}, {3, 1, 8}}[i%6]
		r := z.strewn(rng)
		if g := explorePlainly(plainOf(r)); len(g.rooms) < 300 {
			want := g.measures(t)
			checkMeasures(t, r, want)
			if win := want["random_win"]; win > 0.01 && win < 0.99 {
				chancy++
			}
		}
	}
	if chancy < 50 {
		t.Errorf("only %d rooms left anything to chance", chancy)
	}
}

func TestMeasuresThatAreNotTakenAreNull(t *testing.T) {
	r := mustParse(t, "CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-/-")
	states := len(explorePlainly(plainOf(r)).rooms)
	if got, note := mustMeasure(t, r, true, states); got["states"] != float64(states) || note != "" {
		t.Errorf("at the limit: got %v, %q; want %d states", got, note, states)
	}
	for _, costly := range []bool{false, true} {
		got, note := mustMeasure(t, r, costly, states-1)
		for _, m := range measures.List {
			if math.IsNaN(got[m.Name]) != m.Costly || (note != "") != costly {
				t.Errorf("costly %v: %s is %v, with the note %q", costly, m.Name, got[m.Name], note)
			}
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := measures.Take(ctx, env.Puzzle{Game: game, Start: r}, true); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled measuring returned %v", err)
	}
}
