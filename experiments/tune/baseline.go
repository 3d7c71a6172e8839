package tune

import (
	"context"
	"slices"
)

// parAlone returns the rows that par would give: the same candidates sorted by
// par, each slot taking the one at its target's quantile, or the nearest that
// is free. The quantile is the share of candidates that the race found easier
// than the target. That favours par, since a designer would have to guess it.
func (t *tuner) parAlone(ctx context.Context) []*candidate {
	hardness := make([]float64, len(t.field))
	ranks := make([]*candidate, len(t.field))
	for i, c := range t.field {
		hardness[i], ranks[i] = t.metric.hardness(c.place), &candidate{place: float64(i)}
	}
	slices.Sort(hardness)
	wanted := make([]slot, len(t.slots))
	for i, s := range t.slots {
		easier, _ := slices.BinarySearch(hardness, t.metric.hardness(s.place))
		wanted[i].place = float64(easier)
	}
	byPar := ranking(t.field, func(c *candidate) float64 { return float64(len(c.Route)) })
	picks, _ := match(ctx, wanted, ranks)
	rows := slices.Clone(t.rows) // with the pinned levels
	for i, rank := range picks {
		rows[t.slots[i].row] = t.field[byPar[int(rank.place)]]
	}
	return rows
}
