package tune

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
)

func trueMiss(t *testing.T, levels []store.Level) (miss float64) {
	for _, l := range levels {
		miss += math.Abs(trueRate(t, l.Puzzle)-l.Target) / float64(len(levels))
	}
	return miss
}

func ids(levels []store.Level) (ids []string) {
	for _, l := range levels {
		ids = append(ids, l.ID)
	}
	return ids
}

func TestPackMeetsItsCurve(t *testing.T) {
	pack := tuned(t, anyLocks+"curve = [[1, 0.95], [50, 0.35]]"+byPicker)
	miss, byPar := trueMiss(t, pack.Levels), trueMiss(t, pack.ParAlone)
	if len(pack.Levels) != 50 || miss > 0.012 || miss > byPar/3 {
		t.Errorf("%d levels truly miss by %.4f, and par alone by %.4f", len(pack.Levels), miss, byPar)
	}
	for _, l := range pack.Levels {
		if e := l.Estimate; !l.Reached || max(e.High-e.Value, e.Value-e.Low) > 0.03 {
			t.Errorf("level %d has %+v for a target of %v", l.Level, *e, l.Target)
		}
	}
}

// Estimates that shared episodes with the choice would lean towards their
// targets, and so look nearer to them than the truth is.
func TestEstimatesAreHonest(t *testing.T) {
	pack := tuned(t, anyLocks+"curve = [[1, 0.5], [600, 0.5]]\neffort = 0.05"+byPicker)
	covered := 0.0
	for _, l := range pack.Levels {
		covered += indicator(l.Estimate.Low <= trueRate(t, l.Puzzle) && trueRate(t, l.Puzzle) <= l.Estimate.High) / 600
	}
	if truth := trueMiss(t, pack.Levels); covered < 0.92 || covered > 0.98 || pack.Miss < truth {
		t.Errorf("%.3f of the intervals hold the truth; the miss is reported as %.3f and is %.3f", covered, pack.Miss, truth)
	}
}

func TestSearchGoesWhereDealsDoNot(t *testing.T) {
	pack := tuned(t, "presets = 'safe-easy'\ncurve = [[1, 0.9], [10, 0.3]]"+byPicker)
	if last := pack.Levels[9]; trueMiss(t, pack.Levels) > 0.02 || last.Origin != originChanged || !last.Reached {
		t.Errorf("the pack truly misses by %.3f, and ends with %+v", trueMiss(t, pack.Levels), last)
	}
}

func TestTargetsOutOfReachAreMarked(t *testing.T) {
	pack := tuned(t, "presets = 'lock-easy'\ncurve = [[1, 0.9], [5, 0.1]]"+byPicker)
	for i, l := range pack.Levels {
		if l.Reached != (i < 2) || i >= 2 && trueRate(t, l.Puzzle) > 0.74 {
			t.Errorf("level %d has the target %v and %s, and Reached is %v", l.Level, l.Target, l.Puzzle, l.Reached)
		}
	}
	var low, high float64
	if _, err := fmt.Sscanf(strings.TrimSuffix(pack.Advice[0], "."), "Among the candidates, the share solved unaided runs from %f to %f", &low, &high); err != nil ||
		math.Abs(low-0.7) > 0.04 || math.Abs(high-1) > 0.04 || !strings.HasPrefix(pack.Advice[1], "Levels 3-5: the target is harder") {
		t.Errorf("advice for rates from 0.7 to 1: %q", pack.Advice)
	}
}

func TestOwnLevelsComeFirst(t *testing.T) {
	pack := tuned(t, "presets = 'safe-any'\nfile = 'f.csv'\ncurve = [[1, 0.9], [5, 0.5]]"+byPicker,
		"f.csv", "id,puzzle\nhard,safe51000\nbrutal,safe10000\neasy,safe88500\ntwin,safe88500\n")
	if got := ids(pack.Levels); got[0] != "easy" || got[4] != "hard" || pack.Levels[2].Origin != originDealt {
		t.Errorf("the levels are %v", got)
	}
	if out := pack.LeftOut; len(out) != 2 || out[0] != [2]string{"twin", "a repeat of another level"} || out[1][0] != "brutal" {
		t.Errorf("left out: %q", out)
	}
}

func TestKeepAllPlacesEveryOwnLevelWhereItMissesLeast(t *testing.T) {
	pack := tuned(t, "presets = 'safe-any'\nfile = 'f.csv'\nkeep_all = true\ncurve = [[1, 0.9], [5, 0.5]]"+byPicker,
		"f.csv", "id,puzzle\nbrutal,safe10000\ntrivial,safe100000\n")
	if got := ids(pack.Levels); got[0] != "trivial" || got[4] != "brutal" || trueMiss(t, pack.Levels[1:4]) > 0.025 {
		t.Errorf("the levels are %v", got)
	}
}

func TestAFileAloneIsPutInOrderAndNeverChanged(t *testing.T) {
	pack := tuned(t, "file = 'f.csv'\nshape = 'ramp'\nfrom = 1\nto = 0"+byPicker, "f.csv", "safe50000\nsafe70000\nsafe40000\nsafe60000\n")
	if got := ids(pack.Levels); !slices.Equal(got, []string{"2", "4", "1", "3"}) {
		t.Errorf("the order is %v", got)
	}
}

func TestSizesNeverShrinkRoundPins(t *testing.T) {
	pack := tuned(t, `presets = 'safe-any'
		levels = 30
		shape = 'sawtooth'
		from = 0.9
		to = 0.3
		effort = 0.5
		never_shrink = true
		pins = [{level = 10, puzzle = 'safe80001'}, {level = 20, puzzle = 'safe2'}]`+byPicker)
	var sizes []int
	for _, l := range pack.Levels {
		sizes = append(sizes, int(math.Round(trueRate(t, l.Puzzle)*lockOdds))%4)
	}
	if !slices.IsSorted(sizes) || pack.Levels[9].Puzzle != "safe80001" || pack.Levels[19].Puzzle != "safe2" {
		t.Errorf("the sizes are %v, with %s at 10 and %s at 20", sizes, pack.Levels[9].Puzzle, pack.Levels[19].Puzzle)
	}
	if miss := trueMiss(t, slices.Delete(pack.Levels, 19, 20)); miss > 0.025 || !strings.Contains(strings.Join(pack.Advice, " "), "Level 20: the pinned puzzle misses") {
		t.Errorf("the rest miss by %.3f, and the advice is %q", miss, pack.Advice)
	}
}

func TestPoolsOfDailies(t *testing.T) {
	pack := tuned(t, anyLocks+"curve = [[1, 0.9], [7, 0.3]]\nrepeat = 7\nlevels = 60\npool = 2\nstart_date = 2028-01-03\neffort = 0.2"+byPicker)
	monday := pack.Levels[2*56 : 2*57]
	if len(pack.Levels) != 120 || monday[0].Level != 57 || monday[1].Level != 57 || monday[1].Target != 0.9 || pack.Levels[2*57].Date != "2028-02-29" {
		t.Errorf("of %d rows, the ninth Monday's are %+v", len(pack.Levels), monday)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids(pack.Levels)))); len(distinct) != 120 || trueMiss(t, pack.Levels) > 0.03 {
		t.Errorf("%d different levels miss by %.3f", len(distinct), trueMiss(t, pack.Levels))
	}
}

// The picker's times are uniform up to 100 seconds, solved or not.
func TestStarsGoToTheirShares(t *testing.T) {
	pack := tuned(t, "presets = 'safe-any'\ncurve = [[1, 0.9], [2, 0.7], [3, 0.3]]\ntwo_star_share = 0.5\nthree_star_share = 0.1"+byPicker)
	for _, l := range pack.Levels {
		rate := trueRate(t, l.Puzzle)
		if two, three := rate*l.Stars.Two/100, rate*l.Stars.Three/100; math.Abs(two-min(0.5, rate)) > 0.035 || math.Abs(three-0.1) > 0.025 {
			t.Errorf("level %d gives two stars to %.3f and three to %.3f", l.Level, two, three)
		}
	}
	if len(pack.Advice) != 1 || !strings.HasPrefix(pack.Advice[0], "Level 3: fewer solve it") {
		t.Errorf("the advice is %q", pack.Advice)
	}
}

func TestParIsReachedBeyondTheDealsAndWithinTheBand(t *testing.T) {
	pack := tuned(t, "presets = 'tiles-easy'\nmetric = 'par'\ncurve = [[1, 12], [3, 32], [4, 40]]\npar = '10-33'\nagent = {kind = 'exact'}")
	var pars []int
	for _, l := range pack.Levels {
		pars = append(pars, *l.Par)
	}
	if !slices.Equal(pars, []int{12, 22, 32, 33}) || pack.Levels[3].Reached || !strings.Contains(strings.Join(pack.Advice, " "), "widen the par band") {
		t.Errorf("the pars are %v, and the advice is %q", pars, pack.Advice)
	}
}

func TestShippedLevelsAndTheirTwinsStayOut(t *testing.T) {
	const keys = "presets = 'tidy-5'\ncurve = [[1, 0.9], [4, 0.6]]\neffort = 0.01\n"
	first, shipped := tuned(t, keys), ""
	for _, l := range first.Levels {
		shelves := strings.Split(strings.NewReplacer("A", "B", "B", "A").Replace(l.Puzzle), "/")
		slices.Reverse(shelves)
		shipped += strings.Join(shelves, "/") + "\n"
	}
	for _, id := range ids(tuned(t, keys+"exclude = 's.txt'", "s.txt", shipped).Levels) {
		if slices.Contains(ids(first.Levels), id) {
			t.Errorf("%s is shipped twice", id)
		}
	}
}

func TestMetrics(t *testing.T) {
	results := []agents.Result{
		{Outcome: agents.Solved, Counts: env.Counts{Moves: 12}, Seconds: 10},
		{Outcome: agents.Solved, Counts: env.Counts{Moves: 15, Hints: 1}, Seconds: 20},
		{Outcome: agents.Solved, Counts: env.Counts{Moves: 9, Assisted: true}, Seconds: 30},
		{Outcome: agents.Quit, Counts: env.Counts{Moves: 2, Hints: 5}, Seconds: 100},
	}
	puzzle := env.Puzzle{Solution: env.Solution{Route: make([]env.Action, 10)}}
	want := map[string]float64{"unaided_rate": 0.25, "win_rate": 0.75, "hints": 1.5, "excess": 2, "seconds": 40, "par": 10}
	for _, m := range metrics {
		var sum tally
		for _, r := range results {
			sum.add(r, m, len(puzzle.Route))
		}
		if got := sum.estimate(m, puzzle).Value; got != want[m.name] {
			t.Errorf("%s = %v; want %v", m.name, got, want[m.name])
		}
	}
}

func TestALevelThatIsNeverSolvedHasNoExcess(t *testing.T) {
	pack := tuned(t, "file = 'f.csv'\nmetric = 'excess'\ncurve = [[1, 0], [2, 5]]"+byPicker, "f.csv", "safe0\nsafe50000\n")
	if last := pack.Levels[1]; !pack.Levels[0].Reached || last.Puzzle != "safe0" || last.Estimate != nil || last.Reached {
		t.Errorf("the levels are %+v", pack.Levels)
	}
}

func TestAPackOfPinsAlone(t *testing.T) {
	pack := tuned(t, "presets = 'safe-any'\ncurve = [[1, 0.5]]\npins = [{level = 1, puzzle = 'safe90000'}]"+byPicker)
	if l := pack.Levels[0]; l.Puzzle != "safe90000" || l.Reached {
		t.Errorf("the level is %+v", l)
	}
}

func TestWorkersChangeNothingAndTheSeedDoes(t *testing.T) {
	spec, err := parseIn(t, "presets = 'tidy-5'\ncurve = [[1, 0.9], [4, 0]]\neffort = 0.02")
	if err != nil {
		t.Fatal(err)
	}
	with := func(workers int) *store.Pack {
		pack, err := newTuner(spec, workers).tune(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return pack
	}
	alone := with(1)
	if !reflect.DeepEqual(alone, with(5)) || !slices.ContainsFunc(alone.Levels, func(l store.Level) bool { return l.Origin == originChanged }) {
		t.Error("five workers make another pack, or no search was put to the test")
	}
	spec.Seed++
	if slices.Equal(ids(alone.Levels), ids(with(1).Levels)) {
		t.Error("another seed makes the same pack")
	}
}

func TestAPanicNamesItsEpisode(t *testing.T) {
	_, err := tryTuning(t, anyLocks+"curve = [[1, 1]]"+byPicker+"panics = true")
	if err == nil || !strings.Contains(err.Error(), "while the agent played lock") || !strings.Contains(err.Error(), "seed") {
		t.Errorf("the error is %v", err)
	}
}

func TestCancelling(t *testing.T) {
	spec, err := Load("tidy-curve")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := spec.Run(ctx, t.TempDir(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestLevelsThatPlayAlikeAreOrderedByPar(t *testing.T) {
	const levels = "id,puzzle\nseven,ABAB/BABA/-/-\none,A/AAA\nthree,ABB/BAAA/B/-\n"
	for curve, want := range map[string][]string{
		"curve = [[1, 0.95], [3, 0.5]]":              {"one", "three", "seven"},
		"curve = [[1, 0.5], [3, 0.95]]":              {"seven", "three", "one"},
		"curve = [[1, 0], [3, 1]]\nmetric = 'hints'": {"one", "three", "seven"},
	} {
		pack := tuned(t, "file = 'f.csv'\neffort = 0.01\n"+curve+"\n[tune.agent]\nkind = 'exact'", "f.csv", levels)
		if got := ids(pack.Levels); !slices.Equal(got, want) {
			t.Errorf("%s gives %v", curve, got)
		}
		for _, l := range pack.Levels {
			if l.Estimate.Low == l.Estimate.High {
				t.Errorf("%s: 40 equal episodes give %+v", curve, *l.Estimate)
			}
		}
	}
}

func TestAMissOfExactlyTheToleranceIsReached(t *testing.T) {
	pack := tuned(t, "file = 'f.txt'\ncurve = [[1, 0.95]]\neffort = 0.1\n[tune.agent]\nkind = 'exact'", "f.txt", "A/AAA\n")
	if l := pack.Levels[0]; !l.Reached {
		t.Errorf("%+v does not reach %v", *l.Estimate, l.Target)
	}
}
