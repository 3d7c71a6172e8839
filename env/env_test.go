package env_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/env"
)

func reset(t testing.TB, e interface{ Reset() error }) {
	t.Helper()
	if err := e.Reset(); err != nil {
		t.Fatal(err)
	}
}

// view returns the observation and the numbers of the legal actions.
func view(e *env.Env) string {
	obs, mask := make([]uint8, e.ObservationSize()), make([]bool, len(e.Actions()))
	e.Observe(obs)
	e.Mask(mask)
	var legal []int
	for number, ok := range mask {
		if ok {
			legal = append(legal, number)
		}
	}
	return fmt.Sprintf("%v %d of %d %v", e.Space().Shape(), obs, len(mask), legal)
}

// Trained models and exported datasets depend on these. A change needs a new -vN.
func TestGoldenSpaces(t *testing.T) {
	for _, tc := range []struct {
		puzzle string
		config env.Config
		cap    int
		want   string
	}{
		{twoLeft, env.Config{Preset: "tiles-3x3"}, 270, "[3 3] [1 2 3 4 5 6 0 7 8] of 4 [1 2]"},
		{twoLeft, env.Config{Preset: "tiles-3x3", Rules: allOn}, 270, "[3 3] [1 2 3 4 5 6 0 7 8] of 11 [1 2 5 6 10]"},
		{room, env.Config{Preset: "tidy-5"}, 200, "[7 4] [1 2 2 0 2 1 1 1 2 0 0 0 0 0 0 0 6 6 6 6 6 6 6 6 6 6 6 6] of 49 [2 3 10 14 17]"},
		{room, env.Config{Pool: []env.Puzzle{puzzle(t, room)}, Rules: allOn}, 200, "[5 4] [1 2 2 0 2 1 1 1 2 0 0 0 0 0 0 0 3 3 3 3] of 29 [2 3 8 10 13 27 28]"},
	} {
		e := must(env.New(tc.config))
		if err := e.ResetTo(puzzle(t, tc.puzzle)); err != nil {
			t.Fatal(err)
		}
		if got, left := view(e), e.Episode().Screen().StepsLeft(); got != tc.want || left != tc.cap {
			t.Errorf("%s is seen as %s under a cap of %d; want %s under %d", tc.puzzle, got, left, tc.want, tc.cap)
		}
	}
}

func TestBadConfigsAreRefused(t *testing.T) {
	board, deep := []env.Puzzle{puzzle(t, twoLeft)}, env.Band{Low: 5, High: 9}
	for want, config := range map[string]env.Config{
		"needs puzzles":             {},
		`did you mean "tidy-daily"`: {Preset: "tidy-dialy"},
		"no capacity":               {Preset: "tiles-easy", Capacity: 5},
		"no level 3":                {Preset: "tidy-daily", Level: 3},
		"keep one":                  {Pool: board, Scramble: deep},
		"scrambles have no par":     {Preset: "tiles-easy", Scramble: deep, Par: deep},
		"empty or out of range":     {Preset: "tiles-easy", Par: env.Band{Low: 9, High: 5}},
		"does not fit":              {Preset: "tiles-easy", Pool: board},
		"plays one game":            {Preset: "tidy-5", Pool: board},
		"leave no puzzle":           {Pool: board, Par: deep},
		"unknown reward":            {Pool: board, Rules: env.Rules{Reward: "dense"}},
		"cap on steps":              {Pool: board, Rules: env.Rules{MaxSteps: -5}},
	} {
		if _, err := env.New(config); !errors.Is(err, env.ErrBadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("New = %v; want %q", err, want)
		}
	}
}

func TestSeedsDecideThePuzzles(t *testing.T) {
	e := must(env.New(env.Config{Preset: "tidy-endless"}))
	draw := func(seed uint64) (rooms []string) {
		for e.Seed(seed); len(rooms) < 5; rooms = append(rooms, e.Episode().State().String()) {
			reset(t, e)
		}
		return rooms
	}
	if a, b, again := draw(1), draw(2), draw(1); !slices.Equal(a, again) || a[0] == b[0] || a[0] == a[1] {
		t.Errorf("seeds 1, 2 and 1 drew %v, %v and %v", a, b, again)
	}
}

func TestExcludeBarsTwins(t *testing.T) {
	const twin = "-/Y/YXXX/XYY"
	var barred env.Barred
	barred.Add(puzzle(t, twin).Game, puzzle(t, twin).Start)
	barred.Add(puzzle(t, twoLeft).Game, puzzle(t, "1 2 3/4 5 6/7 0 8").Start)
	one := env.Band{Low: 1, High: 1}
	for _, tc := range []struct {
		config env.Config
		want   string
	}{
		{env.Config{Pool: []env.Puzzle{puzzle(t, room), puzzle(t, "A/AAA")}}, "A/AAA"},
		{env.Config{Preset: "tiles-3x3", Scramble: one}, "1 2 3/4 5 0/7 8 6"},
		{env.Config{Preset: "tiles-3x3", Par: one}, "1 2 3/4 5 0/7 8 6"},
	} {
		tc.config.Exclude = &barred
		e := must(env.New(tc.config))
		for range 20 {
			reset(t, e)
			if e.Episode().State().String() != tc.want {
				t.Fatalf("drew %s; only %s is left", e.Episode().State(), tc.want)
			}
		}
	}
}

func TestCopiesPlayOnAlike(t *testing.T) {
	for _, config := range []env.Config{
		{Preset: "tidy-5", Rules: allOn},
		{Preset: "tiles-easy", Scramble: env.Band{Low: 3, High: 9}, Rules: allOn},
	} {
		rng, e := rand.New(rand.NewPCG(1, 1)), must(env.New(config))
		reset(t, e)
		for range 30 {
			clone, restored := e.Clone(), must(env.New(config))
			if err := restored.UnmarshalBinary(must(e.MarshalBinary())); err != nil {
				t.Fatal(err)
			}
			numbers := rng.Perm(len(e.Actions()))
			var traces [3]strings.Builder
			for i, each := range []*env.Env{e, clone, restored} {
				for _, number := range numbers {
					step := each.Step(number)
					fmt.Fprint(&traces[i], step, each.Episode().Counts(), view(each))
					if step.Done() {
						reset(t, each)
					}
				}
			}
			if traces[0].String() != traces[1].String() || traces[0].String() != traces[2].String() {
				t.Fatalf("%s: an environment, its clone and its restored copy played apart", config.Preset)
			}
		}
	}
}

func TestSnapshotFormat1(t *testing.T) {
	const saved = `{"Version":1,"Game":"tiles","Start":"1 2 3/4 5 6/0 7 8","Solution":{"Status":"optimal","Route":[2,2],"LowerBound":2},` +
		`"Kept":[1],"Counts":{"Moves":1,"Actions":1},"Source":"cGNnOgAAAAAAAAABAAAAAAAAAAI="}`
	e := must(env.New(env.Config{Preset: "tiles-3x3"}))
	if err := e.UnmarshalBinary([]byte(saved)); err != nil || e.Episode().State().String() != "1 2 3/0 5 6/4 7 8" {
		t.Fatalf("restored %s, %v", e.Episode().State(), err)
	}
	for _, edit := range [][2]string{{`"Version":1`, `"Version":2`}, {"[1]", "[0]"}, {"tiles", "tidy"}, {"cGNn", "AAAA"}, {"}", ""}} {
		if err := e.UnmarshalBinary([]byte(strings.Replace(saved, edit[0], edit[1], 1))); !errors.Is(err, env.ErrBadInput) {
			t.Errorf("with %s for %s: %v; want it refused", edit[1], edit[0], err)
		}
	}
}
