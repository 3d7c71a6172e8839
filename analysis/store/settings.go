package store

import "github.com/parlab/parlab/env"

// reconcile fills each of a record's two forms of its rules from the other. The
// capacity has a field of its own, and is all that release 0.1.0 stored.
func reconcile(rules *env.Settings, capacity *int) {
	const name = "capacity"
	if *capacity > 0 {
		*rules = rules.With(name, *capacity)
	}
	*capacity, _ = (*rules)[name].(int)
}

func (m *Manifest) reconcile() {
	for i := range m.Sets {
		reconcile(&m.Sets[i].Settings, &m.Sets[i].Capacity)
	}
}

func (p *Pack) reconcile() {
	for _, levels := range [][]Level{p.Levels, p.ParAlone} {
		for i := range levels {
			reconcile(&levels[i].Settings, &levels[i].Capacity)
		}
	}
}
