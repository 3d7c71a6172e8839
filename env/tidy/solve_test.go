package tidy

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/testenv"
)

var rounds = flag.Int("rounds", 1, "multiplies the rooms that are checked against the plain searches")

// checkSolution fails unless the solution is a proof of par, where -1 means unsolvable.
func checkSolution(t *testing.T, r *Room, got env.Solution, par int) {
	t.Helper()
	if par < 0 {
		if got.Status != env.Unsolvable || got.Route != nil || got.LowerBound != 0 {
			t.Fatalf("%s: got %+v; want unsolvable", r, got)
		}
		return
	}
	if got.Status != env.Optimal || len(got.Route) != par || got.LowerBound != par {
		t.Fatalf("%s: got %s, %d moves, lower bound %d; want par %d", r, got.Status, len(got.Route), got.LowerBound, par)
	}
	checkRoute(t, r, got.Route)
}

func checkRoute(t *testing.T, r *Room, route []env.Action) {
	t.Helper()
	if end, _, err := game.Replay(r, route); err != nil || !end.Solved() {
		t.Fatalf("%s: the route %s ends in %s, %v", r, formatRoute(route), end, err)
	}
}

func mustSolve(t testing.TB, r *Room, limits env.Search) env.Solution {
	solution, err := solve(context.Background(), r, limits)
	if err != nil {
		t.Fatal(err)
	}
	return solution
}

func TestKnownAnswers(t *testing.T) {
	for _, tc := range []struct {
		name, room string
		par        int
	}{
		{"three joins", "ABB/BAAA/B/-", 3},
		{"a parked group costs a move", "ABB/B/B/AAA", 3},
		{"two kinds wait for each other", "ACCB/BCCA/BABA/-/-/-", 9},
		{"a daily room", "CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-/-", 24},
		{"only a split reaches par", "BBDC/CCAA/BBDA/ADDC/-", 10},
		{"solved", "AAAA/-/BBBB", 0},
		{"stuck", "ABAB/BABA", -1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := mustParse(t, tc.room)
			checkSolution(t, r, mustSolve(t, r, env.Search{}), tc.par)
		})
	}
}

func TestPeoplesLevels(t *testing.T) {
	for _, known := range testenv.Benchmark(t, "tidy-levels.csv") {
		r := mustParse(t, known.Puzzle)
		checkSolution(t, r, mustSolve(t, r, env.Search{}), known.Par)
	}
}

// Every room that play can reach is solved, so splits and dead ends of all sorts are met.
func TestEveryReachableRoomAgreesWithPlainSearch(t *testing.T) {
	for z, starts := range map[size]int{
		{6, 1, 2}: 30, {5, 2, 2}: 10, {6, 1, 3}: 60, {5, 2, 3}: 6, {4, 1, 4}: 200, {6, 1, 4}: 100, {4, 2, 4}: 6,
		{7, 2, 4}: 2, {4, 3, 4}: 1, {4, 1, 5}: 100, {4, 2, 5}: 3, {3, 1, 6}: 100, {5, 1, 6}: 60, {4, 2, 6}: 2,
		{3, 1, 7}: 60, {3, 2, 7}: 2, {3, 1, 8}: 60, {4, 1, 8}: 40, {3, 2, 8}: 2,
	} {
		t.Run(fmt.Sprint(z), func(t *testing.T) {
			rng := seed.Seed(1).Name(t.Name()).Rand()
			for i := range starts * *rounds {
				start := z.dealt(rng)
				if i%2 == 1 {
					start = z.strewn(rng)
				}
				g := explorePlainly(plainOf(start))
				for j, p := range g.rooms {
					r := p.room(t)
					checkSolution(t, r, mustSolve(t, r, env.Search{}), g.left[j])
					if g.left[j] >= 0 && r.score() > g.left[j] {
						t.Fatalf("%s: the score %d is over par %d", r, r.score(), g.left[j])
					}
				}
			}
		})
	}
}

func TestFreshDealsAgreeWithBreadthFirst(t *testing.T) {
	for z, deals := range map[size]int{
		{4, 1, 4}: 2000, {7, 1, 4}: 1000, {4, 2, 4}: 500, {5, 2, 4}: 200, {7, 2, 4}: 60, {9, 2, 4}: 6, {12, 2, 4}: 2, {6, 2, 6}: 6,
	} {
		rng := seed.Seed(2).Name(fmt.Sprint(z)).Rand()
		for range deals * *rounds {
			r := z.dealt(rng)
			checkSolution(t, r, mustSolve(t, r, env.Search{}), breadthFirst(r))
		}
	}
}

func TestBudgetsNeverOverclaim(t *testing.T) {
	rng := seed.Seed(3).Rand()
	seen := map[env.Status]int{}
	for i := range 200 {
		r := size{10, 2, 4 + i%3}.dealt(rng)
		truth := mustSolve(t, r, env.Search{})
		for _, limits := range []env.Search{{Nodes: 1}, {Nodes: 40}, {Nodes: 300}, {Nodes: 300, Bounded: true}, {Bounded: true}} {
			got := mustSolve(t, r, limits)
			seen[got.Status]++
			if limits.Nodes > 0 && got.Effort > limits.Nodes {
				t.Fatalf("%s: %d nodes spent of %d", r, got.Effort, limits.Nodes)
			}
			if got.HasRoute() {
				checkRoute(t, r, got.Route)
			}
			proved := got.Status == env.Optimal || got.Status == env.Unsolvable
			if proved && (got.Status != truth.Status || len(got.Route) != len(truth.Route)) ||
				truth.HasRoute() && got.LowerBound > len(truth.Route) {
				t.Fatalf("%s within %+v: got %+v; the truth is %+v", r, limits, got, truth)
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("the answers were %v; want all four", seen)
	}
}

func TestSolvesDoNotAffectEachOther(t *testing.T) {
	rng := seed.Seed(4).Rand()
	r := size{12, 2, 4}.dealt(rng)
	want := mustSolve(t, r, env.Search{})
	for i := range 30 {
		mustSolve(t, size{5 + i/2, 2, 4}.dealt(rng), env.Search{})
		if got := mustSolve(t, r, env.Search{}); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, then %+v", want, got)
		}
	}
}

func TestAHugeRoomEndsWithItsBudget(t *testing.T) {
	r := size{26, 4, 8}.deals(1)[0]
	got := mustSolve(t, r, env.Search{Bounded: true})
	if got.Status != env.Bounded || got.LowerBound < r.score() {
		t.Fatalf("got %s with the lower bound %d; want a bounded route", got.Status, got.LowerBound)
	}
	checkRoute(t, r, got.Route)
	if late := mustSolve(t, r, env.Search{Time: time.Nanosecond}); late.Effort > 1024 {
		t.Errorf("%d nodes were searched after the time was up", late.Effort)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := solve(ctx, r, env.Search{}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a cancelled search returned %v", err)
	}
}
