package tune

import (
	"context"
	"fmt"
	"slices"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/experiments/internal/fromspec"
	"github.com/parlab/parlab/internal/seed"
	"github.com/parlab/parlab/internal/version"
)

// A tuner is one job under way.
type tuner struct {
	simulator
	spec      *Spec
	game      *env.Game
	tolerance tolerance
	budget    budget

	agent fromspec.Agent
	// toReal maps the agent's results to the targets' units. Its errors on
	// held-out levels are points (prediction, miss) on the tolerance's scale.
	toReal    func(float64) float64
	mapErrors []point
	mapNoise  []point // likewise, the standard errors of those levels' own results
	// evidence holds the observed levels in the metric's units, and observed finds them by identity.
	evidence []observation
	observed map[uint64]*observation

	// earlier is the pack whose levels are kept, and pins are those that it does not meet already.
	earlier earlierPack
	pins    []pin

	dealing seed.Seed
	field   []*candidate
	taken   env.Barred
	tried   int         // candidates in all, the search's included
	leftOut [][2]string // ids of the designer's levels, and reasons
	// refusedOrders say why presets dealt nothing in a par band.
	refusedOrders []string

	layout
	targets []float64 // by row
	players []player
}

func newTuner(spec *Spec, workers int) *tuner {
	stream := seed.Seed(spec.Seed).Name("tune")
	return &tuner{
		simulator: simulator{metric: spec.metric, seed: stream, workers: workers}, dealing: stream.Name("deal"),
		spec: spec, game: spec.game, tolerance: spec.tolerance, budget: newBudget(spec.Effort, spec.metric),
		agent: spec.agents[0], toReal: func(value float64) float64 { return value },
	}
}

func (t *tuner) tune(ctx context.Context) (_ *store.Pack, err error) {
	pack := &store.Pack{
		Spec: t.spec.file.Text, Seed: t.spec.Seed, Effort: t.spec.Effort,
		Release: version.Number, Game: t.game.Name, Metric: t.metric.name, Meaning: t.metric.about,
	}
	if t.spec.observes() {
		if pack.Fit, err = t.calibrate(ctx); err != nil {
			return nil, err
		}
	}
	if err := t.choosePlayers(); err != nil {
		return nil, err
	}
	if err := t.gather(ctx); err != nil {
		return nil, err
	}
	if err := t.choose(ctx); err != nil {
		return nil, err
	}
	if err := t.assess(ctx, pack); err != nil {
		return nil, err
	}
	pack.Agent, pack.Simulated, pack.SeesSolver = t.agent.Name(), t.agent.Plan.Simulated, t.agent.Plan.SeesSolution
	pack.Candidates, pack.Episodes, pack.LeftOut = t.tried, t.played, t.omitted()
	t.listMoves(pack)
	return pack, nil
}

// assess fills in the pack's levels, and all that stands beside them.
func (t *tuner) assess(ctx context.Context, pack *store.Pack) (err error) {
	if err := t.measure(ctx, "measuring the pack afresh", t.rows); err != nil {
		return err
	}
	byPar := t.parAlone(ctx)
	if err := t.measure(ctx, "measuring what par alone gives", byPar); err != nil {
		return err
	}
	pack.Levels, pack.ParAlone, pack.Curves = t.describe(t.rows), t.describe(byPar), t.curves()
	pack.Relative = t.metric.needsClock && slices.Min(t.targets) >= 1
	pack.Miss, pack.ParAloneMiss = meanMiss(pack.Levels, pack.Relative), meanMiss(pack.ParAlone, pack.Relative)
	pack.Advice, err = t.advise(ctx, pack.Levels)
	pack.Advice = slices.Concat(pack.Advice, t.ruleAdvice(pack.Levels), t.starAdvice())
	return err
}

// omitted returns the designer's levels that are not in the pack.
func (t *tuner) omitted() [][2]string {
	omitted := t.leftOut
	for _, c := range without(t.field, t.rows) {
		if c.own == nil {
			continue
		}
		reason := "the agent never solves it"
		if c.stages == 0 {
			reason = "no level was free"
		} else if c.place != beyond {
			reason = fmt.Sprintf("no free level suits its %s of about %v", t.metric.about, brief(t.tolerance.value(c.place)))
		}
		omitted = append(omitted, [2]string{c.own.ID, reason})
	}
	return omitted
}
