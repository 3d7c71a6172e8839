package tune

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/experiments/internal/catalogue"
	"github.com/parlab/parlab/experiments/internal/fromspec"
	"github.com/parlab/parlab/internal/usererr"
)

// calibrate makes the tuner's agent the one whose results, through a rising
// map, best predict the observed ones, and makes that map its toReal.
func (t *tuner) calibrate(ctx context.Context) (*store.Fit, error) {
	puzzles, err := t.proveObserved(ctx)
	if err != nil {
		return nil, err
	}
	t.evidence, t.observed = slices.Clone(t.spec.observed), map[uint64]*observation{}
	byPar := make([]point, len(puzzles))
	for i, p := range puzzles {
		o := &t.evidence[i]
		if par := float64(len(p.Route)); o.IncludesPar {
			o.Value, o.Low, o.High = o.Value-par, o.Low-par, o.High-par
		}
		t.observed[t.game.Identity(p.Start)] = o
		byPar[i] = o.at(t.metric.hardness(float64(len(p.Route))))
	}
	simulated := make([][]point, len(t.spec.agents))
	for a, agent := range t.spec.agents {
		if simulated[a], err = t.replayObserved(ctx, agent, puzzles); err != nil {
			return nil, err
		}
	}
	best := bestFit(simulated, t.metric)
	rising := fitRising(simulated[best])
	if len(rising.knots) == 1 { // no rise was seen: keep the agent's order, at the observed mean
		rising.slope = 1
	}
	t.agent, t.toReal = t.spec.agents[best], func(value float64) float64 { return t.metric.clamp(rising.at(value)) }
	fit := t.judge(simulated, byPar)
	fit.SimulatedLog = t.evidence[0].Simulated
	for _, p := range simulated[best] {
		fit.Observed, fit.Simulated, fit.Mapped = append(fit.Observed, p.y), append(fit.Simulated, p.x), append(fit.Mapped, t.toReal(p.x))
	}
	for _, agent := range t.spec.agents {
		fit.Tried = append(fit.Tried, agent.Name())
	}
	return fit, nil
}

func (t *tuner) proveObserved(ctx context.Context) ([]env.Puzzle, error) {
	var entries []*puzzlefile.Entry
	for _, o := range t.spec.observed {
		entries = append(entries, o.entry)
	}
	puzzles, err := catalogue.Prove(ctx, t.workers, "observed level", entries)
	for i := 0; err == nil && i < len(puzzles); i++ {
		if flaw := t.flaw(puzzles[i]); flaw != "" {
			err = t.spec.table.Errorf("observed", "the results for %s cannot be used: %s; remove its rows", usererr.Quote(puzzles[i].Start.String()), flaw)
		}
	}
	return puzzles, err
}

// replayObserved returns the observations at the agent's own results.
func (t *tuner) replayObserved(ctx context.Context, agent fromspec.Agent, puzzles []env.Puzzle) ([]point, error) {
	label := fmt.Sprintf("playing the observed levels as %s", agent.Name())
	tallies, err := t.playEach(ctx, agent.Plan, calibrating, label, puzzles, 2*t.budget.side)
	if err != nil {
		return nil, err
	}
	points := make([]point, len(puzzles))
	for i, p := range puzzles {
		points[i] = t.evidence[i].at(tallies[i].estimate(t.metric, p).Value)
		if math.IsNaN(points[i].x) {
			return nil, t.spec.table.Errorf("observed", "%s never solves %s, so it has no %s there; use another agent or metric",
				agent.Name(), usererr.Quote(p.Start.String()), t.metric.name)
		}
	}
	return points, nil
}

// judge compares the whole method, the choice of an agent included, with par
// alone on held-out levels. It also sets the tuner's mapErrors and mapNoise.
func (t *tuner) judge(simulated [][]point, byPar []point) *store.Fit {
	model := heldOut(len(byPar), func(keep func([]point) []point) func(int) float64 {
		kept := make([][]point, len(simulated))
		for a := range kept {
			kept[a] = keep(simulated[a])
		}
		return predictor(simulated[bestFit(kept, t.metric)], t.metric)(keep)
	})
	par := heldOut(len(byPar), predictor(byPar, t.metric))
	fit := &store.Fit{Error: meanError(model, byPar), ParError: meanError(par, byPar), HeldOut: model, ParHeldOut: par}
	var gains, weights []float64
	for i, p := range byPar {
		gains = append(gains, math.Abs(par[i]-p.y)-math.Abs(model[i]-p.y))
		weights = append(weights, p.weight)
		predicted := t.tolerance.place(model[i])
		t.mapErrors = append(t.mapErrors, point{predicted, t.tolerance.place(p.y) - predicted, p.weight})
		noise := math.Sqrt(t.noiseOf(&t.evidence[i], model[i])) / t.tolerance.at(model[i])
		t.mapNoise = append(t.mapNoise, point{predicted, noise, p.weight})
	}
	fit.Better = clearlyPositive(gains, weights)
	return fit
}

// doubtAt returns the margin that holds 95% of the map's errors near a place.
// It is taken from the nearest quarter of them, since a rate near 0 or 1 is
// predicted far better than one between.
func doubtAt(errors []point, place float64) float64 {
	const fewest = 15
	if len(errors) == 0 {
		return 0
	}
	nearest := ranking(errors, func(e point) float64 { return math.Abs(e.x - place) })[:min(max(len(errors)/4, fewest), len(errors))]
	var squares, weight float64
	for _, i := range nearest {
		squares, weight = squares+errors[i].weight*errors[i].y*errors[i].y, weight+errors[i].weight
	}
	return critical(len(nearest)) * math.Sqrt(squares/weight)
}

// A trainer fits a model to the points that keep leaves, and returns its
// prediction for the point of any index.
type trainer func(keep func([]point) []point) func(i int) float64

func predictor(points []point, m *metric) trainer {
	return func(keep func([]point) []point) func(int) float64 {
		rising := fitRising(keep(points))
		return func(i int) float64 { return m.clamp(rising.at(points[i].x)) }
	}
}

// heldOut predicts each of n points from the other folds. The folds interleave,
// so each spans a file that is sorted by difficulty.
func heldOut(n int, train trainer) []float64 {
	folds := min(n, 10)
	predicted := make([]float64, n)
	for fold := range folds {
		predict := train(func(points []point) (kept []point) {
			for i, p := range points {
				if i%folds != fold {
					kept = append(kept, p)
				}
			}
			return kept
		})
		for i := fold; i < n; i += folds {
			predicted[i] = predict(i)
		}
	}
	return predicted
}

// bestFit returns the agent whose points have the least held-out error.
func bestFit(agents [][]point, m *metric) int {
	errors := make([]float64, len(agents))
	for a, points := range agents {
		errors[a] = meanError(heldOut(len(points), predictor(points, m)), points)
	}
	return floats.MinIdx(errors)
}

func meanError(predicted []float64, points []point) float64 {
	var sum, weight float64
	for i, p := range points {
		sum, weight = sum+p.weight*math.Abs(predicted[i]-p.y), weight+p.weight
	}
	return sum / weight
}

// clearlyPositive reports whether the 95% interval of the weighted mean lies above zero.
func clearlyPositive(values, weights []float64) bool {
	mean, total, n := stat.Mean(values, weights), floats.Sum(weights), float64(len(values))
	variance := 0.0
	for i, value := range values {
		share := weights[i] / total * (value - mean)
		variance += share * share * n / (n - 1)
	}
	return mean > critical(len(values))*math.Sqrt(variance)
}

// critical returns the multiplier of a standard error, from n samples, for a 95% interval.
func critical(n int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
}
