package experiments

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/internal/cut"
	"github.com/parlab/parlab/internal/version"
)

// manifest describes the study's run, before any of it is done.
func (s *Study) manifest() (*store.Manifest, error) {
	m := &store.Manifest{
		Program: version.Number, Seed: s.Seed, HasSteps: s.settings.Steps, HasLabels: s.settings.Labels,
		Inputs: map[string]string{},
	}
	var keys []setKeys
	for _, set := range s.sets {
		m.Sets, keys = append(m.Sets, set.describe()), append(keys, set.setKeys)
		maps.Copy(m.Inputs, set.inputs)
	}
	for _, e := range s.entrants {
		m.Agents = append(m.Agents, e.Agent)
		for _, file := range e.plan.Files {
			m.Inputs[file.Path] = file.SHA256
		}
	}
	m.Measures, _ = s.measures()
	// The identity covers what the spec means, not how it is laid out or commented.
	meaning, err := json.Marshal([]any{m, s.settings, keys})
	sum := sha256.Sum256(meaning)
	m.Identity, m.Spec = hex.EncodeToString(sum[:]), s.file.Text
	return m, err
}

func (s *set) describe() store.Set {
	d := store.Set{Name: s.Name, Count: s.Count, Preset: s.Preset, Capacity: s.Capacity, File: s.File}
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
			if len(agent.Sets) == 0 || slices.Contains(agent.Sets, set.Name) {
				sets[i].Episodes += int64(agent.Repeats)
			}
		}
	}
	return cut.New(sets)
}
