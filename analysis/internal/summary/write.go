package summary

import (
	"path/filepath"

	"github.com/parlab/parlab/internal/arrowtable"
)

// Write stores every result as summary.arrow and summary.csv.
func (s *Summary) Write(dir string) error {
	var results []Result
	for _, c := range s.Cohorts {
		results = append(results, c.Results...)
	}
	if _, err := arrowtable.WriteAll(filepath.Join(dir, "summary.arrow"), columns, results); err != nil {
		return err
	}
	return arrowtable.WriteCSV(filepath.Join(dir, "summary.csv"), columns, results)
}

var columns = []arrowtable.Column[Result]{
	arrowtable.Field("set", "The set of puzzles.", func(r *Result) *string { return &r.Cohort.Set.Name }),
	arrowtable.Field("game", "The game; a set that mixes games has rows for each.", func(r *Result) *string { return &r.Cohort.Game }),
	derived("agent", "The agent or group; null in rows about the puzzles themselves.", func(r *Result) (string, bool) { return r.Agent.name() }),
	derived("versus", "In a difference, the agent that is subtracted.", func(r *Result) (string, bool) { return r.Versus.name() }),
	derived("simulated", "Whether either is a simulated player.", func(r *Result) (bool, bool) { return r.Agent.Simulated() || r.Versus.Simulated(), true }),
	arrowtable.NonZero("slice", "The column that narrows the puzzles: par, lower_bound, length or level; null for all.", func(r *Result) *string { return &r.Slice.By }),
	derived("slice_low", "The least value of that column.", func(r *Result) (int, bool) { return r.Slice.From, r.Slice.By != "" }),
	derived("slice_high", "The greatest value of that column.", func(r *Result) (int, bool) { return r.Slice.To, r.Slice.By != "" }),
	arrowtable.Field("metric", "What is measured.", func(r *Result) *string { return &r.Metric }),
	arrowtable.Field("statistic", "One of mean, median, iqm, difference, rise, spearman and share.", func(r *Result) *string { return (*string)(&r.Statistic) }),
	arrowtable.NonZero("measure", "In a correlation, the column of puzzles that the metric is ranked against.", func(r *Result) *string { return &r.Measure }),
	arrowtable.Number("estimate", "The statistic's value; null if no episode gave one.", func(r *Result) *float64 { return &r.Value }),
	arrowtable.Number("low", "The low end of its 95% interval.", func(r *Result) *float64 { return &r.Low }),
	arrowtable.Number("high", "The high end of its 95% interval.", func(r *Result) *float64 { return &r.High }),
	arrowtable.NonZero("interval", "The interval's method: bootstrap, wilson, t or fisher.", func(r *Result) *string { return &r.Interval }),
	arrowtable.Field("puzzles", "The puzzles that the value rests on.", func(r *Result) *int { return &r.Puzzles }),
	arrowtable.Field("left_out", "The puzzles that gave no value, such as those never solved.", func(r *Result) *int { return &r.LeftOut }),
	arrowtable.NonZero("episodes", "The episodes that the value rests on; null in rows that rest on puzzles alone, or on nothing.", func(r *Result) *int { return &r.Episodes }),
	derived("unsolved", "The unsolved episodes of the row's agents on the row's puzzles, counted in the value or not.", func(r *Result) (int, bool) { return r.Unsolved, r.Agent != nil }),
}

// derived returns a column that is only written.
func derived[T arrowtable.Value](name, about string, get func(*Result) (T, bool)) arrowtable.Column[Result] {
	return arrowtable.Cell(name, about, get, nil)
}

func (e *Entrant) name() (name string, ok bool) {
	if e == nil {
		return "", false
	}
	return e.Name, true
}
