package tidy

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/parlab/parlab/env"
)

func TestEachTipAlonePrefersWhatItSays(t *testing.T) {
	for _, tc := range []struct {
		tip                 int
		room, better, worse string
	}{
		{tipJoin, "ABBA/BBA/A/-", "1>3", "1>4"},
		{tipKeepEmpty, "ABBA/BBA/A/-", "1>3", "1>4"},
		{tipKeepEmpty, "ABBA/BBA/A", "3>2", "1>2"},
		{tipNearTops, "CBBA/CCAA/BBAC/-", "1>4", "3>4"},
		{tipNoSingle, "BBCA/CBAA/CCBA/-", "2>4", "1>4"},
		{tipLookDown, "BBCA/CCBA/AABC/-", "1>4", "2>4"},
		{tipKeepPairs, "BBAA/BBA/A", "1>3", "1>2"},
		{tipFinish, "BBA/BBA/AA", "1>3", "1>2"},
	} {
		t.Run(method.Tips[tc.tip].Name, func(t *testing.T) {
			r, err := Parse(tc.room)
			if err != nil {
				t.Fatal(err)
			}
			moves, _ := game.ParseRoute(tc.better + " " + tc.worse)
			for _, move := range moves {
				if r.Clone().Apply(move) == 0 {
					t.Fatalf("%s is illegal in %s", game.FormatMove(r, move), r)
				}
			}
			var alone, none [2]float64
			method.Rate(r, ^env.TipSet(1<<tc.tip), moves, alone[:])
			method.Rate(r, ^env.TipSet(0), moves, none[:])
			if alone[0] <= alone[1] || none != [2]float64{} {
				t.Errorf("in %s, %s and %s rate %v by this tip, and %v by none", r, tc.better, tc.worse, alone, none)
			}
		})
	}
}

func TestNearnessAgreesWithCountingItemByItem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	r, err := Parse("CFAD/DFGA/ECAD/CBFD/EBGE/BFCB/EGAG/-/-/-")
	if err != nil {
		t.Fatal(err)
	}
	for moves, left := r.Moves(nil), 100; len(moves) > 0 && left > 0; moves, left = r.Moves(nil), left-1 {
		for kind := 1; kind <= r.Kinds(); kind++ {
			want := 0.0
			for shelf := range r.Shelves() {
				for place, above := r.Height(shelf)-1, 0; place >= 0 && r.finished>>shelf&1 == 0; place-- {
					if r.At(shelf, place) == kind {
						want += math.Ldexp(1, -above)
					} else {
						above++
					}
				}
			}
			if got := (&moveJudge{room: r}).nearness(uint8(kind)); got != want {
				t.Fatalf("in %s, kind %d has nearness %v; want %v", r, kind, got, want)
			}
		}
		r.Apply(moves[rng.IntN(len(moves))])
	}
}
