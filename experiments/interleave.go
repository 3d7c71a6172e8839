package experiments

import (
	"context"
	"slices"
	"sort"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/rowid"
	"github.com/parlab/parlab/internal/usererr"
)

// interleave walks the run piece by piece, and takes each one's rows from the stretch
// whose shard was dealt it. The stretches are neighbours, in order.
func interleave(ctx context.Context, m *store.Manifest, shards int, stretches []stretch, tables *blockWriter, bar progress.Bar) error {
	sources := make([]*source, len(stretches))
	for i, s := range stretches {
		sources[i] = newSource(ctx, s.tables)
		defer sources[i].close()
	}
	layout, current := layOut(m), unitMatcher{run: m}
	for piece, shard := range layout.Deal(shards) {
		if shard < stretches[0].from || shard >= stretches[len(stretches)-1].to {
			continue
		}
		from := sources[sort.Search(len(stretches), func(i int) bool { return shard < stretches[i].to })]
		err := tables.write(piece, func() error {
			if piece.IsBlock() {
				return from.copyBlock(tables)
			}
			for unit := piece.From; unit < piece.To && from.err == nil; unit++ {
				at := layout.Locate(unit)
				if at.Episode == 0 {
					copyRow(from, from.puzzles, tables.Puzzle)
				}
				from.copyEpisode(&current, at, tables.Writer)
			}
			return from.err
		})
		if err != nil {
			return err
		}
		bar.Add(piece.To - piece.From)
	}
	for _, s := range sources {
		if s.nextEpisode() != nil {
			return usererr.Errorf("%s has episodes that are not of its share of the run; remove it, and run that shard again", s.Dir)
		} else if s.err != nil {
			return s.err
		}
	}
	return nil
}

// A unitMatcher tells whether a source's next episode is that of a unit. A unit has
// none if its puzzle is invalid, or if a recording has run out of lines. Either way
// the agent's later repeats have none too, so the puzzle and the agent decide.
type unitMatcher struct {
	run *store.Manifest
	// The rest describes the latest puzzle. agents play it, and ends[i] counts its
	// episodes up to the i-th's last.
	set, puzzle int
	puzzleID    string
	agents      []string
	ends        []int64
}

func (u *unitMatcher) matches(at cut.Place, row *store.Episode) bool {
	set, fresh := u.run.Sets[at.Set].Name, u.puzzleID == "" || at.Set != u.set
	if fresh {
		u.agents, u.ends = nil, nil
		var end int64
		for _, agent := range u.run.Agents {
			if agent.Plays(set) {
				end += int64(agent.Repeats)
				u.agents, u.ends = append(u.agents, agent.Name), append(u.ends, end)
			}
		}
	}
	if fresh || at.Puzzle != u.puzzle {
		u.set, u.puzzle, u.puzzleID = at.Set, at.Puzzle, rowid.Puzzle(u.run.Seed, set, at.Puzzle)
	}
	i, _ := slices.BinarySearch(u.ends, at.Episode+1)
	return !at.Unplayed && row.PuzzleID == u.puzzleID && row.Agent == u.agents[i]
}
