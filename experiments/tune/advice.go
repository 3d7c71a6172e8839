package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/humanize"
)

// advise says why levels were not reached and what to change, in sentences.
func (t *tuner) advise(ctx context.Context, levels []store.Level) ([]string, error) {
	if !slices.ContainsFunc(levels, func(l store.Level) bool { return !l.Reached }) {
		return nil, nil
	}
	values, err := t.extremes(ctx)
	if err != nil {
		return nil, err
	}
	for _, level := range levels {
		if level.Estimate != nil {
			values = append(values, level.Estimate.Value)
		}
	}
	if len(values) == 0 {
		return []string{fmt.Sprintf("The agent solves too few candidates to measure %s. Use a stronger agent.", t.metric.name)}, nil
	}
	low, high := slices.Min(values), slices.Max(values)
	var pinned, kept, tooHard, tooEasy, inside []int
	for row, l := range levels {
		switch outside := l.Target - min(max(l.Target, low), high); {
		case l.Reached:
		case l.Origin == originPinned:
			pinned = append(pinned, l.Level)
		case t.rows[row].kept != nil:
			kept = append(kept, l.Level)
		case t.metric.hardness(outside) > 0:
			tooHard = append(tooHard, l.Level)
		case outside != 0:
			tooEasy = append(tooEasy, l.Level)
		default:
			inside = append(inside, l.Level)
		}
	}
	var advice []string
	if len(t.slots) > 0 {
		advice = []string{fmt.Sprintf("Among the candidates, the %s runs from %v to %v.", t.metric.about, brief(low), brief(high))}
	}
	say := func(levels []int, cause string, remedies ...string) {
		if len(levels) > 0 {
			advice = append(advice, fmt.Sprintf("%s: %s. To mend that, %s.", humanize.Levels(levels), cause, orList(remedies)))
		}
	}
	say(tooHard, "the target is harder than any candidate", t.remedies(t.extend("harder", "weaker")...)...)
	say(tooEasy, "the target is easier than any candidate", t.remedies(t.extend("easier", "stronger")...)...)
	say(inside, "the target is in that range, but no free candidate was found near it", t.remedies(t.fill()...)...)
	say(pinned, "the pinned puzzle misses its target", "move the pin", "change the curve there")
	say(kept, "the kept puzzle misses its target", "replace it", "change the curve there")
	return advice, nil
}

// extend returns the remedies for a target out of range.
func (t *tuner) extend(levels, agent string) []string {
	remedies := []string{"move the curve into that range", "add " + levels + " presets or levels"}
	if t.metric.of != nil && !t.spec.observes() {
		remedies = append(remedies, "tune for a "+agent+" agent")
	}
	if t.spec.Effort < 1 && t.spec.deals() {
		remedies = append(remedies, "raise effort")
	}
	return remedies
}

// fill returns the remedies for a target that is in range.
func (t *tuner) fill() []string {
	remedies := []string{"raise effort", "add presets"}
	if !t.spec.deals() {
		remedies = []string{"give the curve the range and shape that your levels have", "add presets to fill the gaps"}
	}
	return append(remedies, "ask for fewer levels", "widen tolerance")
}

// remedies adds to those given the constraints that may be in the way.
func (t *tuner) remedies(remedies ...string) []string {
	if t.spec.keys.Par.Band != (env.Band{}) {
		remedies = append(remedies, "widen the par band")
	}
	if len(t.spec.ranges) > 0 {
		remedies = append(remedies, "loosen the ranges")
	}
	if t.maxRun > 0 {
		remedies = append(remedies, "raise max_run")
	}
	if t.spec.keys.KeepAll {
		remedies = append(remedies, "drop keep_all")
	}
	if t.spec.keys.NeverShrink {
		remedies = append(remedies, "drop never_shrink")
	}
	return remedies
}

// extremes races the candidates at either end of the field, and returns the
// winners' values from fresh episodes.
func (t *tuner) extremes(ctx context.Context) (values []float64, err error) {
	var ends []*candidate
	for _, place := range []float64{-beyond, beyond} {
		subraces := []subrace{{place, only(t.field, func(c *candidate) bool { return c.stages > 0 && c.place != beyond })}}
		subraces[0].candidates = subraces[0].nearest(t.budget.children)
		if err := t.runSubraces(ctx, subraces, len(t.budget.stages)-2); err != nil {
			return nil, err
		}
		ends = append(ends, subraces[0].nearest(1)...)
	}
	tallies, err := t.playEach(ctx, t.agent.Plan, verifying, "measuring the ends of the range", puzzlesOf(ends), t.budget.fresh)
	for i, c := range ends {
		known, _ := t.weigh(c, tallies[i].estimate(t.metric, c.Puzzle))
		if e := t.stored(known); e != nil {
			values = append(values, e.Value)
		}
	}
	return values, err
}

// brief rounds x to three significant digits.
func brief(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64) // it reads what was just written
	return x
}

func orList(items []string) string {
	return strings.Join(items[:len(items)-1], ", ") + ", or " + items[len(items)-1]
}

func puzzlesOf(candidates []*candidate) []env.Puzzle {
	puzzles := make([]env.Puzzle, len(candidates))
	for i, c := range candidates {
		puzzles[i] = c.Puzzle
	}
	return puzzles
}

// ruleAdvice names the levels that break a rule of the spec because they were pinned or
// kept, and the bosses that are no harder than a level which leads up to them.
func (t *tuner) ruleAdvice(levels []store.Level) (advice []string) {
	broken := slices.DeleteFunc(slices.Clone(t.rules), func(r rule) bool { return r.holdsOfSizes(t.rows) })
	for row, c := range t.rows {
		if barred, _ := t.spec.barring(c.Puzzle); c.origin == originEdited && barred.has(t.spec.zoneOf(t.levelOf(row)).index) {
			broken = append(broken, rule{inZone, row, row})
		}
	}
	for _, r := range [][2]string{
		{inZone, "the par, size or variant is not what the spec asks for there"}, {neverShrink, "smaller than the level before, despite never_shrink"},
		{bossSize, "the boss is smaller than a level before it"}, {variety, "the run of one size is longer than max_run"},
	} {
		if at := t.levelsBreaking(broken, r[0]); len(at) > 0 {
			advice = append(advice, fmt.Sprintf("%s: %s. To mend that, replace the levels that were kept or pinned there.", humanize.Levels(at), r[1]))
		}
	}
	var soft []int
	hardest := math.Inf(-1) // since the last boss
	for i, l := range levels {
		if !l.Boss && i > 0 && levels[i-1].Boss {
			hardest = math.Inf(-1)
		}
		switch {
		case l.Estimate == nil:
		case !l.Boss:
			hardest = max(hardest, t.metric.hardness(l.Estimate.Value))
		case t.metric.hardness(l.Estimate.Value) <= hardest:
			soft = append(soft, l.Level)
		}
	}
	if len(soft) > 0 {
		advice = append(advice, humanize.Levels(soft)+": the boss is no harder than a level since the last one. To mend that, raise boss, or add harder presets.")
	}
	return advice
}
