package experiments

import (
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/internal/job"
	"github.com/parlab/parlab/internal/version"
)

// blockEpisodes makes batches large enough to compress well. It is a variable so that tests can lower it.
var blockEpisodes int64 = 2048

// manifest describes the study's run, before any of it is done.
func (s *Study) manifest() (*store.Manifest, error) {
	build, err := version.Build()
	if err != nil {
		return nil, err
	}
	m := &store.Manifest{
		Program: version.Number, Build: build, Seed: s.Seed, HasSteps: s.settings.Steps, HasLabels: s.settings.Labels,
		Inputs: s.file.Checksums(), BlockEpisodes: blockEpisodes,
	}
	var keys []any
	for _, set := range s.sets {
		m.Sets, keys = append(m.Sets, set.describe()), append(keys, set.setKeys, set.puzzles)
	}
	for _, a := range s.agents {
		m.Agents = append(m.Agents, a.Agent)
		m.Agents[len(m.Agents)-1].Builds = []string{build}
	}
	m.Measures, _ = s.measures()
	// The identity covers what the spec means, not how it is laid out or commented.
	m.Identity, err = job.Identity(m, s.settings, keys)
	m.Spec, m.Commit, m.Date = s.file.Text, version.Commit(), version.Now()
	return m, err
}

func (s *set) describe() store.Set {
	d := store.Set{Name: s.Name, Count: s.Count, Preset: s.Preset, Settings: s.puzzles.Settings.OnlyRules(), File: s.File}
	for _, game := range s.games {
		d.Games = append(d.Games, game.Name)
	}
	if s.preset != nil {
		d.Advertised = s.preset.Advertised
	}
	return d
}

// measures returns the columns of all the study's games, and where each game's start.
func (s *Study) measures() (columns []env.Measure, first map[*env.Game]int) {
	first = map[*env.Game]int{}
	for _, game := range env.Games() {
		if game.Measures != nil && slices.ContainsFunc(s.sets, func(set *set) bool { return slices.Contains(set.games, game) }) {
			first[game] = len(columns)
			columns = append(columns, game.Measures.List...)
		}
	}
	return columns, first
}

// layOut cuts a run from its manifest alone, so that merge and status need no spec.
func layOut(m *store.Manifest) *cut.Run {
	sets := make([]cut.Set, len(m.Sets))
	for i, set := range m.Sets {
		sets[i].Puzzles = int64(set.Count)
		for _, agent := range m.Agents {
			if agent.Plays(set.Name) {
				sets[i].Episodes += int64(agent.Repeats)
			}
		}
	}
	return cut.New(sets, m.BlockEpisodes)
}
