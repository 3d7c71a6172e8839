package tidy

import (
	"slices"
	"testing"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

func TestApply(t *testing.T) {
	for _, tc := range []struct{ name, room, move, want string }{
		{"a group goes as one", "ABB/BAAA/B/-", "1>3", "A/BAAA/BBB/-"},
		{"anything goes on an empty shelf", "ABB/BAAA/B/-", "2>4", "ABB/B/B/AAA"},
		{"what does not fit stays", "BAAA/BBA/B", "1>2", "BAA/BBAA/B"},
		{"a useless move is legal", "AAA/A/-", "1>3", "-/A/AAA"},
		{"kinds must match", "ABB/BAAA/B/-", "2>3", ""},
		{"a full shelf takes nothing", "BAAA/BBA/B", "2>1", ""},
		{"a finished shelf stays", "AAAA/B/BBB/-", "1>4", ""},
		{"an empty shelf gives nothing", "AAA/A/-/-", "3>4", ""},
		{"a shelf is not its own target", "AAA/A/-", "1>1", ""},
		{"there is no shelf beyond the last", "AAA/A/-", "1>4", ""},
		{"nor far beyond it", "AAA/A/-", "1>400", ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			r := mustParse(t, tc.room)
			move, err := parseMove(r, tc.move)
			want, cost := tc.want, 1
			if want == "" {
				want, cost = tc.room, 0
			}
			got := r.Apply(move)
			if err != nil || got != cost || *r != *mustParse(t, want) {
				t.Errorf("%s in %s gives %s at cost %d, %v; want %s at cost %d", tc.move, tc.room, r, got, err, want, cost)
			}
		})
	}
}

func TestRulesAgreeWithThePlainOnes(t *testing.T) {
	rng := seed.Seed(7).Rand()
	for range 1000 {
		z := size{1 + rng.IntN(12), 1 + rng.IntN(3), minCapacity + rng.IntN(7)}
		r := z.strewn(rng)
		wander(r, rng.IntN(30), rng)
		p := plainOf(r)
		var legal []env.Action
		for from := range r.Shelves() {
			for to := range r.Shelves() {
				next := *r
				want, isLegal := p.move(from, to)
				if next.Apply(Move(from, to)) == 1 != isLegal || next != *want.room(t) {
					t.Fatalf("%d>%d in %s gives %s; want %v", from+1, to+1, r, &next, want.shelves)
				}
				if isLegal {
					legal = append(legal, Move(from, to))
				}
			}
		}
		if !slices.Equal(r.Moves(nil), legal) || r.Solved() != p.solved() || r.Stuck() != (len(legal) == 0 && !p.solved()) {
			t.Fatalf("%s: moves %v, solved %v, stuck %v; want moves %v", r, r.Moves(nil), r.Solved(), r.Stuck(), legal)
		}
	}
}

func TestScore(t *testing.T) {
	for room, want := range map[string]int{"AAAA/-": 0, "AA/AA": 1, "ABB/BAAA/B/-": 3, "ACCB/BCCA/BABA/-": 8} {
		if got := mustParse(t, room).score(); got != want {
			t.Errorf("%s scores %d; want %d", room, got, want)
		}
	}
}

func TestTheExtraShelfStopsAtTheLimit(t *testing.T) {
	r := goal(26, maxShelves-27, 4)
	for range 2 {
		game.Assist(r)
		if r.Shelves() != maxShelves || *mustParse(t, r.String()) != *r {
			t.Fatalf("got %s", r)
		}
	}
}

func TestSpacePadsSmallerRooms(t *testing.T) {
	small := mustParse(t, "AB/BA/-")
	sp, err := newSpace([]env.State{small, mustParse(t, "ABC/ABC/ABC/-")}, false)
	if err != nil {
		t.Fatal(err)
	}
	obs, mask := make([]uint8, 12), slices.Repeat([]bool{true}, 16)
	sp.Observe(small, obs)
	if want := []uint8{1, 2, 4, 2, 1, 4, 0, 0, 4, 4, 4, 4}; !slices.Equal(obs, want) || sp.High() != 4 {
		t.Errorf("observed %v up to %d; want %v up to 4", obs, sp.High(), want)
	}
	sp.Mask(small, mask)
	for number, legal := range mask {
		if legal != (number == 0*4+2 || number == 1*4+2) || sp.Moves()[number] != Move(number/4, number%4) {
			t.Errorf("action %d is %s, legal %v", number, formatMove(nil, sp.Moves()[number]), legal)
		}
	}
	for _, large := range []string{"AB/BA/-/-/-", "AAAA/-", "AB/CD/AB/CD"} {
		if sp.Fits(mustParse(t, large)) == nil {
			t.Errorf("%s fits", large)
		}
	}
}

func TestDraw(t *testing.T) {
	const want = "mug jar   .\njar mug   .\n  1   2   3\n"
	if got := draw(mustParse(t, "jar mug/mug jar/-")).String(); got != want {
		t.Errorf("got\n%s", got)
	}
}
