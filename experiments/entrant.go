package experiments

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/parlab/parlab/agents"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/specfile"
	"github.com/parlab/parlab/internal/usererr"
)

// agentKeys are the keys of an [[agents]] table besides its kind's options.
type agentKeys struct {
	Name    string   `toml:"name"`
	Group   string   `toml:"group"`
	Sets    []string `toml:"sets"`
	Repeats int      `toml:"repeats" range:"1,10000000"`
}

// An entrant is one named agent of a study, after sweeps are expanded.
type entrant struct {
	store.Agent
	plan *agents.Plan
}

func (s *Study) readAgents() error {
	for _, table := range s.settings.Agents {
		keys := agentKeys{Repeats: 1}
		list, err := table.Agents(&keys)
		if err != nil {
			return err
		}
		_, errName := nameOf(table, "name", keys.Name, "")
		_, errGroup := nameOf(table, "group", keys.Group, "")
		sets, errSets := s.setsNamed(table, keys.Sets)
		if err := cmp.Or(errName, errGroup, errSets); err != nil {
			return err
		}
		for _, agent := range list {
			if err := s.enter(table, newEntrant(agent, keys), sets); err != nil {
				return err
			}
		}
	}
	return nil
}

// newEntrant names the agent from its own table alone, and alike whether a value
// stands by itself or in a list: more agents must not rename those that were there.
func newEntrant(agent specfile.Agent, keys agentKeys) *entrant {
	plan := agent.Plan
	e := &entrant{plan: plan, Agent: store.Agent{
		Name: agent.Name(), Kind: agent.Kind.Name, Group: keys.Group, Skill: plan.Skill, Simulated: plan.Simulated,
		Repeats: keys.Repeats, Sets: keys.Sets, Options: plan.Values,
	}}
	if keys.Name != "" {
		e.Name = agent.Label(keys.Name, agent.Swept)
	}
	for _, option := range agent.Swept {
		e.Sweep = cmp.Or(keys.Name, agent.Label(agent.Kind.Name, agent.Fixed))
		e.Swept = append(e.Swept, store.Setting{Parameter: option, Value: fmt.Sprint(plan.Values[option])})
	}
	return e
}

func (s *Study) setsNamed(table specfile.Table, names []string) ([]*set, error) {
	if !table.Has("sets") {
		return s.sets, nil
	}
	if len(names) == 0 {
		return nil, table.Errorf("sets", "sets is empty, so the agent would not play; name some, or leave the key out for all")
	}
	var known []string
	for _, set := range s.sets {
		known = append(known, set.Name)
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, table.At("sets", usererr.Unknown("set", name, known))
		}
	}
	return slices.DeleteFunc(slices.Clone(s.sets), func(set *set) bool { return !slices.Contains(names, set.Name) }), nil
}

func (s *Study) enter(table specfile.Table, e *entrant, sets []*set) error {
	if len(s.entrants) == maxAgents {
		return table.Errorf("", "the spec has more than %d agents, which is the limit; shorten its sweeps", maxAgents)
	}
	if slices.ContainsFunc(s.entrants, func(other *entrant) bool { return other.Name == e.Name }) {
		return table.Errorf("name", "two agents are named %s; give each a name of its own, and sweep no value twice", usererr.Quote(e.Name))
	}
	e.plan.Rules.Tables = s.settings.Tables
	e.Rules = e.plan.Rules
	s.entrants = append(s.entrants, e)
	checked := map[*env.Game]bool{}
	for _, set := range sets {
		if err := e.check(set, checked); err != nil {
			return table.Errorf("sets", "%s cannot play the set %s: %w", usererr.Quote(e.Name), usererr.Quote(set.Name), err)
		}
		set.entrants, set.ends = append(set.entrants, e), append(set.ends, set.episodes()+int64(e.Repeats))
	}
	return nil
}

// check finds before any work what would stop the agent from playing the set.
func (e *entrant) check(set *set, checked map[*env.Game]bool) error {
	for _, game := range set.games {
		if !checked[game] {
			if err := e.plan.Check(game); err != nil {
				return err
			}
			checked[game] = true
		}
	}
	if e.plan.Fits == nil {
		return nil
	}
	for game, state := range set.shapes() {
		if err := e.plan.Fits(game, state); err != nil {
			return err
		}
	}
	return nil
}
