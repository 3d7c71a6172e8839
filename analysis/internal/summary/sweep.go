package summary

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/parlab/parlab/analysis/store"
)

// A Sweep is the entrants that one entry of the spec became, along the one of
// its parameters that takes the most values.
type Sweep struct {
	Name, Parameter string
	Values          []string
	// Lines has one entry for each setting of the other parameters.
	Lines [][]SweepPoint
}

// A SweepPoint is an entrant, and the index of its value.
type SweepPoint struct {
	Entrant *Entrant
	Value   int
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
	swept := map[string][]*Entrant{}
	for _, e := range c.Entrants {
		if name := e.Members[0].Sweep; name != "" {
			swept[name] = append(swept[name], e)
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
func (e *Entrant) settings() []store.Setting {
	return slices.DeleteFunc(slices.Clone(e.Members[0].Swept), func(s store.Setting) bool {
		return slices.ContainsFunc(e.Members, func(a store.Agent) bool { return !slices.Contains(a.Swept, s) })
	})
}

func along(name, parameter string, entrants []*Entrant) Sweep {
	s := Sweep{Name: name, Parameter: parameter}
	lines := map[string]int{}
	for _, e := range entrants {
		settings := e.settings()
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
		s.Lines[lines[others]] = append(s.Lines[lines[others]], SweepPoint{e, slices.Index(s.Values, value)})
	}
	return s
}
