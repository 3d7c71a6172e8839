package tidy

import (
	"slices"
	"testing"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/seed"
)

func TestScramblesAreWithinTheirDepth(t *testing.T) {
	rng := seed.Seed(9).Rand()
	for _, z := range []size{daily, {4, 1, 2}, {5, 2, 6}} {
		r := goal(z.kinds, z.spare, z.capacity)
		for i := range 300 {
			depth := 1 + i%30
			scramble(r, depth, rng)
			if par, proved := mustSolve(t, r, env.Search{}).Par(); !proved || par > depth || par == 0 || *mustParse(t, r.String()) != *r {
				t.Fatalf("depth %d gave %s, of par %d, proved %v", depth, r, par, proved)
			}
		}
	}
}

func TestMutateSwapsTwoItems(t *testing.T) {
	rng := seed.Seed(10).Rand()
	r := size{3, 2, 4}.deals(1)[0]
	for range 1000 {
		before := *r
		mutate(r, rng)
		changed := 0
		for i := range r.Shelves() * r.Capacity() {
			if r.At(i/4, i%4) != before.At(i/4, i%4) {
				changed++
			}
		}
		if changed != 2 || r.finished != 0 || *mustParse(t, r.String()) != *r {
			t.Fatalf("%s became %s", &before, r)
		}
	}
}

// Among small rooms twins are common, and trying every renaming tells which they are.
func TestFingerprintIsSharedByTwinsAlone(t *testing.T) {
	renamings := [][]shelf{{}}
	for kind := range shelf(4) {
		var longer [][]shelf
		for _, names := range renamings {
			for at := range len(names) + 1 {
				longer = append(longer, slices.Insert(slices.Clone(names), at, kind+1))
			}
		}
		renamings = longer
	}
	classOf, printOf := map[uint64]uint64{}, map[uint64]uint64{}
	rooms := slices.Concat(size{4, 1, 2}.deals(500), size{4, 2, 2}.deals(500), size{4, 1, 3}.deals(5000))
	for _, r := range rooms {
		class := ^uint64(0)
		for _, names := range renamings {
			twin := *r
			for i := range r.Shelves() {
				var s shelf
				for place := range r.Height(i) {
					s = s.with(names[r.At(i, place)-1])
				}
				twin.put(r.Shelves()-1-i, s)
			}
			class = min(class, twin.Key())
		}
		got := fingerprint(r)
		if other, seen := classOf[got]; seen && other != class {
			t.Fatalf("%s shares its fingerprint with a room that is no twin", r)
		}
		if other, seen := printOf[class]; seen && other != got {
			t.Fatalf("%s has a twin with another fingerprint", r)
		}
		classOf[got], printOf[class] = class, got
	}
	if len(classOf) > len(rooms)/2 {
		t.Errorf("%d classes among %d rooms: too few twins to tell", len(classOf), len(rooms))
	}
}
