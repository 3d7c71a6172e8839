package summary

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/parlab/parlab/analysis/store"
)

// A Sweep is the groups that one entry of the spec became, along the one of
// its parameters that takes the most values.
type Sweep struct {
	Name, Parameter string
	Values          []string
	// Lines has one entry for each setting of the other parameters.
	Lines [][]SweepPoint
}

// A SweepPoint is a group, and the index of its value.
type SweepPoint struct {
	Group *Group
	Value int
}

// Numbers returns the sweep's values as numbers, or nil if any is not one.
func (s Sweep) Numbers() (numbers []float64) {
	for _, value := range s.Values {
		n, err := strconv.ParseFloat(value, 64)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// Sweeps returns the sweeps that played the cohort.
func (c *Cohort) Sweeps() (sweeps []Sweep) {
	var names []string
	swept := map[string][]*Group{}
	for _, g := range c.Groups {
		if name := g.Members[0].Sweep; name != "" {
			swept[name] = append(swept[name], g)
			if len(swept[name]) == 2 {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		var longest Sweep
		for _, setting := range swept[name][0].settings() {
			if s := along(name, setting.Parameter, swept[name]); len(s.Values) > len(longest.Values) {
				longest = s
			}
		}
		if len(longest.Values) > 1 {
			sweeps = append(sweeps, longest)
		}
	}
	return sweeps
}

// settings returns the swept values that all members share.
func (g *Group) settings() []store.Setting {
	return slices.DeleteFunc(slices.Clone(g.Members[0].Swept), func(s store.Setting) bool {
		return slices.ContainsFunc(g.Members, func(a store.Agent) bool { return !slices.Contains(a.Swept, s) })
	})
}

func along(name, parameter string, groups []*Group) Sweep {
	s := Sweep{Name: name, Parameter: parameter}
	lines := map[string]int{}
	for _, g := range groups {
		settings := g.settings()
		at := slices.IndexFunc(settings, func(s store.Setting) bool { return s.Parameter == parameter })
		if at < 0 {
			continue
		}
		value := settings[at].Value
		if !slices.Contains(s.Values, value) {
			s.Values = append(s.Values, value)
		}
		others := fmt.Sprintf("%q", slices.Delete(settings, at, at+1))
		if _, ok := lines[others]; !ok {
			lines[others], s.Lines = len(s.Lines), append(s.Lines, nil)
		}
		s.Lines[lines[others]] = append(s.Lines[lines[others]], SweepPoint{g, slices.Index(s.Values, value)})
	}
	return s
}
