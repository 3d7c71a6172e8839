package export

import (
	"maps"
	"testing"

	"github.com/parlab/parlab/internal/seed"
)

func TestALedgerOfManyFilesAgreesWithAMap(t *testing.T) {
	l, err := newStateCounter(6)
	if err != nil {
		t.Fatal(err)
	}
	defer l.close()
	rng := seed.Seed(1).Rand()
	firsts, want := map[uint64]int64{}, map[int64]tally{}
	for row := range int64(50_000) {
		identity, s := seed.Mix(rng.Uint64N(20_000)), side(rng.IntN(len(sides)))
		if _, seen := firsts[identity]; !seen {
			firsts[identity] = row
		}
		sum := want[firsts[identity]]
		sum.first, sum.trained = firsts[identity], sum.trained || s == train
		if s == test {
			sum.tests++
		}
		want[sum.first] = sum
		if err := l.add(identity, row, s); err != nil {
			t.Fatal(err)
		}
	}
	got := map[int64]tally{}
	if err := l.tallies(t.Context(), func(sum tally) { got[sum.first] = sum }); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %d tallies, %v; want %d, and the same", len(got), err, len(want))
	}
}
