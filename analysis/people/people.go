// Package people reads the logs of a game's players, and tells how hard each
// level is for everyone who began, though weak players leave early.
//
// A row of a log is one attempt, or a count of them. Logs stream: memory grows
// with the pairs of a player and a level, and not with the rows. A player's id is
// hashed as it is read, and is kept nowhere.
//
// A rate's interval adds 15% of the correction for leavers as the model's own error. A player
// counts as still playing if seen within a break that only 5% of the log's breaks outlast.
// Spikes and walls are tested at a false discovery rate of 5% over all levels, and must be so far
// out that under one ordinary level would be; four times the neighbours' odds always is.
package people

import (
	"cmp"
	"context"
	"io/fs"
	"math"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/stats"
	"github.com/parlab/parlab/internal/usererr"
)

// The metrics that are rates.
const (
	winRate     = "win_rate"
	unaidedRate = "unaided_rate"
)

// Options say what a log cannot. The zero value reads columns by their usual names.
type Options struct {
	// Metric is "win_rate", as it is when empty, or "unaided_rate".
	Metric string
	// Columns names the column of a role. An empty name leaves the role out.
	Columns map[string]string
	// Scenario names the one of a campaign's scenarios whose levels are summed up. By default it is the first.
	Scenario string
	// Open replaces os.Open. A file of Parquet or Arrow must be an io.ReaderAt.
	Open func(name string) (fs.File, error)
	// Workers is the most cores to use. Zero takes all.
	Workers int
}

// Read sums up the files as one log. Rows that cannot be right are left out, and
// named in its Faults. Recordings are logs too, if their game is registered.
func (o Options) Read(ctx context.Context, files ...string) (*store.Log, error) {
	o.Metric = cmp.Or(o.Metric, winRate)
	if !isRate(o.Metric) {
		return nil, usererr.Unknown("metric", o.Metric, []string{winRate, unaidedRate})
	}
	t, err := (&reader{Options: o}).readAll(ctx, files)
	if err != nil {
		return nil, err
	}
	t.putInOrder()
	rates, err := t.rates(ctx, o.Workers)
	if err != nil {
		return nil, err
	}
	log := &store.Log{Metric: o.Metric, Files: t.files, Faults: t.faults.list, Campaign: t.campaign.conclude(), Levels: make([]store.LogLevel, len(t.levels))}
	for i, l := range t.levels {
		nan := math.NaN()
		log.Levels[i] = store.LogLevel{
			Level: l.name, Players: int(l.statedPlayers), Attempts: int(l.attempts),
			RawRate: l.successes / l.attempts, Rate: rates[i].Value, Low: rates[i].Low, High: rates[i].High,
			Hints: l.hints.value(), Moves: l.moves.value(), Seconds: l.seconds.value(),
			LeaveRate: nan, FirstTryRate: nan, SimRate: nan, SimLow: nan, SimHigh: nan,
		}
	}
	t.followPlayers(log)
	flag(log.Levels, rates)
	return log, nil
}

func isRate(metric string) bool { return metric == winRate || metric == unaidedRate }

// A Mention is how a row names its level.
type Mention struct {
	// Column is "puzzle", "level_id", "id" or "level", and Text its cell.
	Column, Text string
	// Level is the cell of the column "level", if there is one besides.
	Level string
	// Recorded tells that Text is the puzzle of a recording, in parlab's own notation.
	Recorded bool
}

// An Observation is one level's value of a metric, with its 95% interval.
type Observation struct {
	Level            string
	Value, Low, High float64
	Attempts         float64
	// IncludesPar tells that an excess is still the moves, as the log gave no excess.
	IncludesPar bool
	// Simulated tells that the log is a campaign's, and not people's.
	Simulated bool
}

// Observe reads the files as the observed results of a tuning, and returns the
// levels that have a value. The metric may also be "hints", "excess" or "seconds",
// which are plain means. Here a column named "players" counts attempts, and a
// puzzle or an id comes before a level's number. identify names each level that is
// mentioned; mentions with one name are one level.
func (o Options) Observe(ctx context.Context, identify func(Mention) (string, error), files ...string) ([]Observation, error) {
	t, err := (&reader{Options: o, identify: identify}).readAll(ctx, files)
	if err != nil {
		return nil, err
	}
	var rates []rate
	if isRate(o.Metric) {
		t.putInOrder()
		if rates, err = t.rates(ctx, o.Workers); err != nil {
			return nil, err
		}
	}
	var observations []Observation
	for i, l := range t.levels {
		seen := Observation{Level: l.name, Attempts: l.attempts, Simulated: len(t.campaign.scenarios) > 0}
		var e stats.Estimate
		if rates != nil {
			e = rates[i].Estimate
		} else {
			m := map[string]mean{"hints": l.hints, "seconds": l.seconds, "excess": l.excess}[o.Metric]
			if seen.IncludesPar = o.Metric == "excess" && m.attempts == 0; seen.IncludesPar {
				m = l.moves
			}
			e, seen.Attempts = m.estimate(), m.attempts
		}
		if seen.Value, seen.Low, seen.High = e.Value, e.Low, e.High; seen.Attempts > 0 {
			observations = append(observations, seen)
		}
	}
	return observations, nil
}
