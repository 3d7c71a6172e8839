package cut_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/parlab/parlab/experiments/internal/cut"
)

func TestPiecesTileTheRunWhateverTheShards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var sets []cut.Set
		var units int64
		for range rapid.IntRange(1, 3).Draw(t, "sets") {
			s := cut.Set{Puzzles: rapid.Int64Range(1, 40_000).Draw(t, "puzzles"), Episodes: rapid.Int64Range(0, 2500).Draw(t, "episodes")}
			sets, units = append(sets, s), units+s.Puzzles*max(s.Episodes, 1)
		}
		run, shards := cut.New(sets, 2048), rapid.IntRange(1, 300).Draw(t, "shards")
		next := int64(0)
		for piece, shard := range run.Deal(shards) {
			first, last := run.Locate(piece.From), run.Locate(piece.To-1)
			switch {
			case piece.From != next || piece.To <= piece.From || piece.To-piece.From > 2048:
				t.Fatalf("%+v comes after unit %d", piece, next)
			case shard < 0 || shard >= shards || first.Set != last.Set:
				t.Fatalf("%+v, in shard %d, runs from %+v to %+v", piece, shard, first, last)
			case piece.Sliced && first.Puzzle != last.Puzzle, !piece.Sliced && first.Episode != 0:
				t.Fatalf("%+v runs from %+v to %+v", piece, first, last)
			}
			next = piece.To
		}
		if next != units {
			t.Fatalf("the pieces end at %d of %d", next, units)
		}
		if !slices.Equal(blockEnds(run, shards), blockEnds(run, 1)) {
			t.Fatalf("%d shards have other blocks than one", shards)
		}
	})
}

func blockEnds(run *cut.Run, shards int) (ends []int64) {
	for piece := range run.Deal(shards) {
		if piece.Opens {
			ends = append(ends, piece.From)
		}
		if piece.Closes {
			ends = append(ends, piece.To)
		}
	}
	return ends
}

func TestShardsAreEven(t *testing.T) {
	for _, tc := range []struct {
		name   string
		sets   []cut.Set
		shards int
		cost   func(cut.Place) float64
	}{
		{"a few puzzles cost a thousand times the rest", []cut.Set{{Puzzles: 100_000, Episodes: 2}, {Puzzles: 24, Episodes: 2}, {Puzzles: 5000, Episodes: 1}}, 8,
			func(p cut.Place) float64 { return []float64{1, 100_000, 1}[p.Set] }},
		{"a ladder goes round in step with the shards", []cut.Set{{Puzzles: 10_000, Episodes: 1}}, 10,
			func(p cut.Place) float64 { return float64(1 + p.Puzzle%10) }},
		{"one agent of two costs everything", []cut.Set{{Puzzles: 128, Episodes: 2}}, 2,
			func(p cut.Place) float64 { return float64(p.Episode) }},
		{"a large file is sorted by cost", []cut.Set{{Puzzles: 200_000, Episodes: 1}}, 7, func(p cut.Place) float64 { return float64(p.Puzzle) }},
		{"one puzzle is repeated", []cut.Set{{Puzzles: 1, Episodes: 2000}}, 16, func(cut.Place) float64 { return 1 }},
		{"every set has one puzzle", slices.Repeat([]cut.Set{{Puzzles: 1, Episodes: 1}}, 40), 8, func(cut.Place) float64 { return 1 }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			run, costs := cut.New(tc.sets, 2048), make([]float64, tc.shards)
			for piece, shard := range run.Deal(tc.shards) {
				for unit := piece.From; unit < piece.To; unit++ {
					costs[shard] += tc.cost(run.Locate(unit))
				}
			}
			if slices.Max(costs) > 1.1*slices.Min(costs) {
				t.Errorf("the shards cost %v", costs)
			}
		})
	}
}
