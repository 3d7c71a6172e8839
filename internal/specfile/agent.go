package specfile

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/parlab/parlab/agents"
)

// MaxSweep is the most agents that one table may sweep over.
const MaxSweep = 1000

// An Agent is one choice of values from an agent's table.
type Agent struct {
	Kind *agents.Kind
	// Values holds the options that the table gives, each with a single value.
	Values map[string]any
	// Swept names, in order, those that it gives as lists, and Fixed the others.
	Swept, Fixed []string
	Plan         *agents.Plan
}

// Label returns the prefix followed by the options' values: "mcts simulations=100".
func (a Agent) Label(prefix string, options []string) string {
	for _, option := range options {
		prefix += " " + option + "=" + spell(a.Values[option])
	}
	return prefix
}

// Name returns the label made of the kind and every option given.
func (a Agent) Name() string { return a.Label(a.Kind.Name, slices.Sorted(maps.Keys(a.Values))) }

// Agents reads the table as an agent: "kind", that kind's options, and the
// caller's own keys, which fill the struct that own points to, as in Decode. An
// option with a list of values sweeps: there is one agent for each combination.
func (t Table) Agents(own any) ([]Agent, error) {
	var head struct {
		Kind string `toml:"kind"`
	}
	if _, _, err := t.decodeKnown(reflect.ValueOf(&head).Elem()); err != nil {
		return nil, err
	}
	options, known, err := t.decodeKnown(reflect.ValueOf(own).Elem())
	if err != nil {
		return nil, err
	}
	if !t.Has("kind") {
		return nil, t.Errorf("", `the agent has no kind; add a line such as kind = "player"`)
	}
	kind, err := agents.FindKind(head.Kind)
	if err != nil {
		return nil, t.At("kind", err)
	}
	for _, option := range kind.Options() {
		known = append(known, option.Name)
	}
	options = slices.DeleteFunc(options, func(key string) bool { return key == "kind" })
	for _, key := range options {
		if !slices.Contains(known, key) {
			return nil, t.unknown(kind.Name+" key", key, known)
		}
	}
	list, err := t.sweep(kind, options)
	for i := 0; err == nil && i < len(list); i++ {
		list[i].Plan, err = t.configure(list[i])
	}
	return list, err
}

// Agent reads the table as exactly one agent, with no keys besides.
func (t Table) Agent() (Agent, error) {
	list, err := t.Agents(&struct{}{})
	if err != nil {
		return Agent{}, err
	}
	if len(list) > 1 {
		return Agent{}, t.Errorf(list[0].Swept[0], "%s is a list, but only one agent plays here; give one value", list[0].Swept[0])
	}
	return list[0], nil
}

func (t Table) sweep(kind *agents.Kind, options []string) ([]Agent, error) {
	list := []Agent{{Kind: kind, Values: map[string]any{}}}
	var swept, fixed []string
	for _, option := range options {
		values, isList := t.values[option].([]any)
		if isList {
			swept = append(swept, option)
		} else {
			values, fixed = []any{t.values[option]}, append(fixed, option)
		}
		if len(values) == 0 {
			return nil, t.Errorf(option, "%s is an empty list; give at least one value", option)
		}
		if len(list)*len(values) > MaxSweep {
			return nil, t.Errorf(option, "the sweep makes more than %d agents, which is the limit; shorten its lists", MaxSweep)
		}
		var longer []Agent
		for _, agent := range list {
			for _, value := range values {
				next := Agent{Kind: kind, Values: maps.Clone(agent.Values), Swept: swept, Fixed: fixed}
				next.Values[option] = value
				longer = append(longer, next)
			}
		}
		list = longer
	}
	return list, nil
}

func (t Table) configure(a Agent) (*agents.Plan, error) {
	plan, err := a.Kind.Configure(a.Values, t.file.Dir)
	if fault, ok := errors.AsType[*agents.OptionError](err); ok {
		return nil, t.At(fault.Option, err)
	}
	return plan, t.At("", err)
}
