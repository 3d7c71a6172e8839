// Package comparison joins runs on the puzzles that they share.
//
// Ids tell nothing, since equal ids can be different puzzles. Two puzzles are the same if their
// game and text are, and the text spells out any variant. A puzzle that a run has twice counts
// once, with the episodes of both.
package comparison

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/progress"
	"github.com/parlab/parlab/internal/rowid"
	"github.com/parlab/parlab/internal/usererr"
	"github.com/parlab/parlab/internal/version"
)

// mostRows limits the puzzles and episodes of all the runs, which are held in memory.
const mostRows = 5_000_000

// Joined is the shared puzzles, in the first run's order and sets, with every run's episodes.
type Joined struct {
	manifest store.Manifest
	puzzles  []*puzzle
	index    map[content]*puzzle
}

type content struct{ game, text string }

type puzzle struct {
	store.Puzzle
	// runs is how many runs in a row have it, from the first.
	runs     int
	episodes map[int][]store.Episode // by the agent's place in the manifest
}

// Join reads the runs.
func Join(ctx context.Context, runs []*store.Run) (_ *Joined, err error) {
	names, err := namesOf(runs)
	if err != nil {
		return nil, err
	}
	var rows int64
	for _, run := range runs {
		rows += run.Tables["puzzles"].Rows + run.Tables["episodes"].Rows
	}
	if rows > mostRows {
		return nil, usererr.Errorf("the runs have %s of puzzles and episodes, and the limit is %s; compare fewer, or join their exports",
			humanize.Count(int(rows), "row"), humanize.Number(mostRows, 0))
	}
	defer progress.Start(ctx, "joining the runs", -1).Done()
	j := &Joined{index: map[content]*puzzle{}, manifest: store.Manifest{Program: version.Number, Commit: version.Commit(), Measures: runs[0].Measures}}
	ids := make([]map[string]*puzzle, len(runs))
	for i, run := range runs {
		if ids[i], err = j.meet(ctx, i, names[i], run); err != nil {
			return nil, err
		}
	}
	if j.keepShared(runs[0].Sets, len(runs)); len(j.puzzles) == 0 {
		return nil, usererr.Errorf("the runs share no puzzle; give them the same file of puzzles, or the same preset, set name and seed")
	}
	for i, run := range runs {
		if err := j.gather(ctx, names[i], run, ids[i]); err != nil {
			return nil, err
		}
	}
	if j.manifest.Build, err = version.Build(); err != nil {
		return nil, err
	}
	j.manifest.Identity, err = job.Identity(j.manifest)
	j.manifest.Date = version.Now()
	return j, err
}

// namesOf names each run by as much of the end of its path as tells them all apart.
func namesOf(runs []*store.Run) ([]string, error) {
	var paths []string
	for _, run := range runs {
		path, err := filepath.Abs(run.Dir)
		if err != nil {
			return nil, err
		}
		if path = filepath.ToSlash(path); slices.Contains(paths, path) {
			return nil, usererr.Errorf("%s is named twice; name each run once", run.Dir)
		}
		paths = append(paths, path)
	}
	for n := 1; ; n++ {
		var names []string
		for _, path := range paths {
			parts := strings.Split(path, "/")
			names = append(names, strings.Join(parts[max(len(parts)-n, 0):], "/"))
		}
		if len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			return names, nil
		}
	}
}

// meet reads the puzzles of the i-th run, and returns by id those that all runs so far have.
func (j *Joined) meet(ctx context.Context, i int, name string, run *store.Run) (map[string]*puzzle, error) {
	ids, seen := map[string]*puzzle{}, map[content]bool{}
	for row, err := range run.Puzzles(ctx) {
		if err != nil {
			return nil, err
		}
		if row.Error != "" {
			continue
		}
		key := content{row.Game, row.Puzzle}
		p := j.index[key]
		if seen[key] = true; p == nil && i == 0 {
			p = &puzzle{Puzzle: *row, episodes: map[int][]store.Episode{}}
			p.Measures = slices.Clone(row.Measures)
			j.index[key], j.puzzles = p, append(j.puzzles, p)
		}
		if p == nil || p.runs < i {
			continue
		}
		if !p.learn(row) {
			return nil, usererr.Errorf("%s and an earlier run disagree on the par of %s, so one was made by a faulty solver; run them again", run.Dir, usererr.Quote(row.Puzzle))
		}
		p.runs, ids[row.PuzzleID] = i+1, p
	}
	j.manifest.Compared = append(j.manifest.Compared, store.Compared{Name: name, Program: run.Program, Spec: run.Spec, Seed: run.Seed, Puzzles: len(seen)})
	return ids, nil
}

// learn takes a proof from another row of the puzzle, and reports whether the two can both be true.
func (p *puzzle) learn(other *store.Puzzle) bool {
	proved := func(row *store.Puzzle) bool { return row.Status == env.Optimal || row.Status == env.Unsolvable }
	if proved(other) && !proved(&p.Puzzle) {
		p.Status, p.Par, p.LowerBound, p.Route, p.Length = other.Status, other.Par, other.LowerBound, other.Route, other.Length
	}
	return !proved(other) || p.Par == other.Par
}

// keepShared drops the puzzles that some run lacks, and gives the others their new places.
func (j *Joined) keepShared(sets []store.Set, runs int) {
	j.puzzles = slices.DeleteFunc(j.puzzles, func(p *puzzle) bool { return p.runs < runs })
	rest := j.puzzles
	for _, set := range sets {
		for set.Count = 0; len(rest) > 0 && rest[0].Set == set.Name; set.Count, rest = set.Count+1, rest[1:] {
			rest[0].Index, rest[0].PuzzleID = set.Count, rowid.Puzzle(0, set.Name, set.Count)
		}
		if set.Count > 0 {
			j.manifest.Sets = append(j.manifest.Sets, set)
		}
	}
}

// gather adds a run's episodes of the shared puzzles, and the agents that played any.
func (j *Joined) gather(ctx context.Context, name string, run *store.Run, ids map[string]*puzzle) error {
	places := map[string]int{}
	for _, a := range run.Agents {
		places[a.Name] = len(j.manifest.Agents)
		for _, label := range []*string{&a.Name, &a.Group, &a.Sweep} {
			if *label != "" {
				*label = name + ": " + *label
			}
		}
		a.Repeats, a.Sets = 0, nil
		j.manifest.Agents = append(j.manifest.Agents, a)
	}
	for row, err := range run.Episodes(ctx) {
		if err != nil {
			return err
		}
		p := ids[row.PuzzleID]
		if p == nil || p.runs < len(j.manifest.Compared) {
			continue
		}
		place := places[row.Agent]
		agent := &j.manifest.Agents[place]
		p.episodes[place] = append(p.episodes[place], p.adopt(*row, agent.Name, len(p.episodes[place])))
		if agent.Repeats = max(agent.Repeats, len(p.episodes[place])); !slices.Contains(agent.Sets, p.Set) {
			agent.Sets = append(agent.Sets, p.Set)
		}
	}
	return nil
}

// adopt returns the episode as that repeat of the agent on p.
func (p *puzzle) adopt(e store.Episode, agent string, repeat int) store.Episode {
	e.EpisodeID, e.PuzzleID, e.Set, e.Agent, e.Repeat = rowid.Episode(0, p.Set, p.Index, agent, repeat), p.PuzzleID, p.Set, agent, repeat
	if e.Outcome == store.Solved && p.Par.Valid {
		e.Excess = store.Some(e.Moves - p.Par.Value)
	}
	e.HintLog = slices.Clone(e.HintLog)
	return e
}

// Store writes the tables and the manifest into dir.
func (j *Joined) Store(dir string) error {
	m := j.manifest
	m.Agents = slices.DeleteFunc(slices.Clone(m.Agents), func(a store.Agent) bool { return a.Repeats == 0 })
	err := m.WriteTables(dir, 0, func(tables *store.Writer) (err error) {
		for _, p := range j.puzzles {
			err = cmp.Or(err, tables.Puzzle(&p.Puzzle))
			for _, place := range slices.Sorted(maps.Keys(p.episodes)) {
				for i := range p.episodes[place] {
					err = cmp.Or(err, tables.Episode(&p.episodes[place][i]))
				}
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	return m.Write(dir)
}
