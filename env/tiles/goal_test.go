package tiles

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/tiles/internal/beam"
	"github.com/parlab/parlab/internal/seed"
)

func presetWith(t testing.TB, name, marks string) *env.Preset {
	t.Helper()
	preset, err := env.FindPreset(name)
	if err == nil {
		preset, err = preset.With(env.Settings{env.VariantOption: marks})
	}
	if err != nil {
		t.Fatal(err)
	}
	return preset
}

// anyGoal returns a solved board whose goal is in no order, with the gap on that cell.
func anyGoal(rows, columns, gap int, rng *rand.Rand) Board {
	b := goals[rows][columns]
	cells := b.tiles()
	rng.Shuffle(len(cells)-1, func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
	cells[gap], cells[len(cells)-1] = 0, cells[gap]
	b.aimAt(b.cells)
	return b.solved()
}

func TestKnownAnswersOfOblongsAndGoals(t *testing.T) {
	for text, want := range map[string]int{
		"4 5 0/1 2 3": 21, "0 7 2 1/4 3 6 5": 36,
		"8 1 2/7 4 3/0 6 5 @goal=spiral": 6, "8 1 2/7 4 3/0 6 5 @goal=1,2,3,8,0,4,7,6,5": 6,
		"1 2 3 4/12 13 14 5/11 0 15 6/10 9 8 7 @goal=spiral": 0, "1 2 3 4/10 11 0 5/9 8 7 6 @goal=spiral": 0,
	} {
		if par, proved := mustSolve(t, mustParse(t, text), env.Search{}).Par(); !proved || par != want {
			t.Errorf("%s has par %d, proved %t; want %d", text, par, proved, want)
		}
	}
}

func TestEveryShapeAndGoalAgreesWithAPlainSearch(t *testing.T) {
	rng := seed.Seed(3).Rand()
	for _, z := range []struct{ rows, columns, depth int }{
		{2, 2, 99}, {2, 3, 99}, {3, 2, 99}, {2, 4, 99}, {4, 2, 99}, {3, 3, 16}, {3, 4, 13}, {4, 4, 11}, {4, 7, 9}, {8, 8, 8},
	} {
		cells := z.rows * z.columns
		for _, gap := range []int{cells - 1, 0, z.columns - 1, cells - 2, (z.columns + 1) % cells} {
			solved := anyGoal(z.rows, z.columns, gap, rng)
			distances := distancesFrom(solved, z.depth)
			for range 15 {
				b := solved
				b.walk(rng.IntN(z.depth+1), rng)
				if par, proved := mustSolve(t, &b, env.Search{}).Par(); !proved || par != distances[b] || b.manhattan() > par || b.Solved() != (par == 0) {
					t.Fatalf("%s has par %d, proved %t; want %d", &b, par, proved, distances[b])
				}
				if *mustParse(t, b.String()) != b {
					t.Fatalf("%s is read back as %s", &b, mustParse(t, b.String()))
				}
				mirrored := b
				if mirrored.mirror(); len(mustSolve(t, &mirrored, env.Search{}).Route) != distances[b] {
					t.Fatalf("%s and its mirror image %s differ in par", &b, &mirrored)
				}
				i, j := slices.Index(b.tiles(), 1), slices.Index(b.tiles(), 2)
				if b.cells[i], b.cells[j] = 2, 1; b.solvable() {
					t.Fatalf("%s is one swap from a solvable board, and called solvable", &b)
				}
			}
		}
	}
}

func TestMostParIsTheFarthestBoard(t *testing.T) {
	rng := seed.Seed(4).Rand()
	for _, z := range [][2]int{{2, 2}, {2, 3}, {4, 2}, {3, 3}} {
		for gap := range z[0] * z[1] {
			solved, most := anyGoal(z[0], z[1], gap, rng), 0
			if v := solved.view(); v.flips != 0 {
				continue
			}
			for _, distance := range distancesFrom(solved, 99) {
				most = max(most, distance)
			}
			if dealt := solved.mostPar(); dealt > most || dealt < most-1 || gap == solved.size()-1 && dealt != most {
				t.Errorf("the farthest board from %s takes %d slides, and not %d", &solved, most, solved.mostPar())
			}
		}
	}
}

func TestTheMethodAndTheBeamSolveEveryShapeForAnyGoal(t *testing.T) {
	rng := seed.Seed(5).Rand()
	for rows, columns := range eachShape {
		var byMethod, byBeam int
		for i := range 16 {
			solved := goals[rows][columns]
			if i%2 == 0 {
				solved = anyGoal(rows, columns, rng.IntN(rows*columns), rng)
			}
			b := shuffled(solved, rng)
			along, made := *b, 0
			for stage := along.stage(env.TipSet(i/2%4), nil); len(stage) > 0 && made < game.MaxSteps(b); stage = along.stage(env.TipSet(i/2%4), nil) {
				end, _, err := game.Replay(&along, stage)
				if err != nil {
					t.Fatal(err)
				}
				along, made = *end.(*Board), made+len(stage)
			}
			if !along.Solved() {
				t.Fatalf("from %s, the method ends at %s after %d slides", b, &along, made)
			}
			if i < 4 {
				route, _ := b.shortRoute(t.Context(), beam.Effort{Width: firstWidth})
				if end, _, err := game.Replay(b, route); err != nil || !end.Solved() {
					t.Fatalf("from %s, the beam ends at %s: %v", b, end, err)
				}
				byMethod, byBeam = byMethod+made, byBeam+len(route)
			}
		}
		if byBeam > byMethod {
			t.Errorf("on %d×%d the beam takes %d slides, and the method %d", rows, columns, byBeam, byMethod)
		}
	}
}

func TestPresetsDealForTheirGoal(t *testing.T) {
	for _, tc := range []struct {
		preset, marks, mark string
		par                 env.Band
	}{
		{"tiles-easy", "goal=spiral", " @goal=spiral", env.Band{}},
		{"tiles-3x4", "goal=spiral", " @goal=spiral", env.Band{Low: 12, High: 12}},
		{"tiles-2x3", "goal=0,1,2,3,4,5", " @goal=0,1,2,3,4,5", env.Band{Low: 9, High: 9}},
	} {
		p, err := presetWith(t, tc.preset, tc.marks).Generate(t.Context(), 1, 0, env.Order{Par: tc.par})
		if err != nil {
			t.Fatal(err)
		}
		if end, _, err := game.Replay(p.Start, p.Route); err != nil || !end.Solved() || !strings.HasSuffix(p.Start.String(), tc.mark) || plainPar(*p.Start.(*Board)) != len(p.Route) {
			t.Errorf("%s with %s deals %s with the route %v", tc.preset, tc.marks, p.Start, p.Route)
		}
	}
}

func TestAGoalIsPartOfABoardsIdentity(t *testing.T) {
	seen := map[uint64]string{}
	for _, text := range []string{"1 2 3/4 5 0", "1 2/3 4/5 0", "1 2 3/4 5 0 @goal=spiral", "1 2 3/4 5 0 @goal=0,1,2,3,4,5"} {
		identity := game.Identity(mustParse(t, text))
		if seen[identity] != "" {
			t.Errorf("%s and %s are taken for twins", text, seen[identity])
		}
		seen[identity] = text
	}
	if b := mustParse(t, "1 2 3/4 5 0 @goal=1,2,3,4,5,0"); *b != goals[2][3] {
		t.Errorf("the usual goal, spelt out, gives %s", b)
	}
}

func TestBadGoalsAreRefusedByTheirCause(t *testing.T) {
	for marks, want := range map[string]string{
		"@goal":             "goal=spiral",
		"@goal=snail":       `the goal has "snail"`,
		"@goal=1,2,3,0":     "has 4 cells, and a 2×3 board has 6",
		"@goal=1,2,3,4,4,0": "in the goal, the board has tile 4 twice",
	} {
		if _, err := Parse("1 2 3/4 5 0 " + marks); !errors.Is(err, env.ErrBadInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v; want %q", marks, err, want)
		}
	}
}
