// Package learning is the record of one training: it stores the learning curve,
// and draws it from the record alone.
package learning

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/parlab/parlab/internal/arrowtable"
	"github.com/parlab/parlab/internal/humanize"
	"github.com/parlab/parlab/internal/sealed"
	"github.com/parlab/parlab/internal/stats"
)

// A Record tells how well the model played puzzles
// that it was not trained on, as the updates went by.
type Record struct {
	// Program is the version of parlab, and Spec the full spec, as TOML.
	Program string `json:"program_version"`
	Spec    string `json:"spec"`
	Seed    uint64 `json:"seed"`
	// Preset dealt the test puzzles.
	Preset string `json:"preset"`
	// Seconds is how long training and testing took.
	Seconds float64 `json:"seconds"`
	Curve   []Point `json:"-"`
}

// A Point is one test of the model with one width of beam. Low and High
// are the ends of 95% intervals. What is not defined is NaN.
type Point struct {
	Updates, Beam, Puzzles, Solved         int
	SolveRate, SolveRateLow, SolveRateHigh float64
	// Excess is the mean of moves less par, and OverPar the same as a share of
	// mean par, over the solved puzzles whose par is proved.
	Excess, ExcessLow, ExcessHigh, OverPar float64
	// Moves is the mean over all solved puzzles.
	Moves float64
}

// A Play is how one test puzzle went. Par is zero unless it is proved.
type Play struct {
	Solved     bool
	Moves, Par int
}

const (
	format     = 1
	recordFile = "training.json"
	curveName  = "learning-curve"
)

// Files returns the files that [Record.Write] makes, with forward slashes.
func Files() []string {
	return []string{recordFile, curveName + ".arrow", curveName + ".csv", "plots/" + curveName + ".png", "plots/" + curveName + ".svg"}
}

// Add appends one test to the curve.
func (r *Record) Add(updates, beam int, plays []Play) {
	var solved, moves, proved, par, excess, squares float64
	for _, play := range plays {
		if !play.Solved {
			continue
		}
		solved, moves = solved+1, moves+float64(play.Moves)
		if over := float64(play.Moves - play.Par); play.Par > 0 {
			proved, par, excess, squares = proved+1, par+float64(play.Par), excess+over, squares+over*over
		}
	}
	rate, mean := stats.Wilson(solved, float64(len(plays))), stats.Student(excess, squares, proved)
	r.Curve = append(r.Curve, Point{
		Updates: updates, Beam: beam, Puzzles: len(plays), Solved: int(solved),
		SolveRate: rate.Value, SolveRateLow: rate.Low, SolveRateHigh: rate.High,
		Excess: mean.Value, ExcessLow: max(mean.Low, 0), ExcessHigh: mean.High, OverPar: excess / par,
		Moves: moves / solved,
	})
}

func columns() []arrowtable.Column[Point] {
	type row = Point
	return []arrowtable.Column[row]{
		arrowtable.Field("updates", "The updates made before this test.", func(p *row) *int { return &p.Updates }),
		arrowtable.Field("beam", "The width of the beam; 1 is greedy play.", func(p *row) *int { return &p.Beam }),
		arrowtable.Field("puzzles", "The test puzzles, which training never updates on.", func(p *row) *int { return &p.Puzzles }),
		arrowtable.Field("solved", "How many of them were solved.", func(p *row) *int { return &p.Solved }),
		arrowtable.Number("solve_rate", "The share that was solved.", func(p *row) *float64 { return &p.SolveRate }),
		arrowtable.Number("solve_rate_low", "The low end of its 95% Wilson interval.", func(p *row) *float64 { return &p.SolveRateLow }),
		arrowtable.Number("solve_rate_high", "The high end of that interval.", func(p *row) *float64 { return &p.SolveRateHigh }),
		arrowtable.Number("moves", "Mean moves of the solved puzzles; null if there is none.", func(p *row) *float64 { return &p.Moves }),
		arrowtable.Number("excess", "Mean moves less par, over the solved puzzles with par proved; null if there is none.", func(p *row) *float64 { return &p.Excess }),
		arrowtable.Number("excess_low", "The low end of its 95% t interval.", func(p *row) *float64 { return &p.ExcessLow }),
		arrowtable.Number("excess_high", "The high end of that interval.", func(p *row) *float64 { return &p.ExcessHigh }),
		arrowtable.Number("over_par", "The excess as a share of those puzzles' mean par.", func(p *row) *float64 { return &p.OverPar }),
	}
}

// A stored is the stored form of a Record, which vouches for its table.
type stored struct {
	*Record
	Table arrowtable.Digest `json:"learning_curve"`
}

// Write stores the curve in dir, as tables and as a plot. The file that
// [Read] looks for comes last.
func (r *Record) Write(ctx context.Context, dir string) error {
	digest, err := arrowtable.WriteAll(filepath.Join(dir, curveName+".arrow"), columns(), r.Curve)
	if err != nil {
		return err
	}
	if err := arrowtable.WriteCSV(filepath.Join(dir, curveName+".csv"), columns(), r.Curve); err != nil {
		return err
	}
	if err := r.Draw(ctx, dir); err != nil {
		return err
	}
	return sealed.Write(filepath.Join(dir, recordFile), format, stored{r, digest})
}

// Read reads the folder of a finished training. For any other folder,
// its error matches fs.ErrNotExist.
func Read(ctx context.Context, dir string) (*Record, error) {
	record := stored{Record: new(Record)}
	if err := sealed.Read(filepath.Join(dir, recordFile), format, &record); err != nil {
		return nil, err
	}
	for point, err := range arrowtable.Read(ctx, filepath.Join(dir, curveName+".arrow"), record.Table, columns()) {
		if err != nil {
			return nil, err
		}
		record.Curve = append(record.Curve, *point)
	}
	return record.Record, nil
}

// Summary returns the first and the last tests as a table for the terminal.
func (r *Record) Summary() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "updates\tbeam\tsolved\tmoves\texcess\tover par\t")
	for _, p := range r.Curve {
		if p.Updates == r.Curve[0].Updates || p.Updates == r.Curve[len(r.Curve)-1].Updates {
			fmt.Fprintf(w, "%d\t%d\t%d/%d\t%s\t%s\t%s\t\n", p.Updates, p.Beam, p.Solved, p.Puzzles,
				humanize.Number(p.Moves, 2), humanize.Number(p.Excess, 2), humanize.Percent(p.OverPar))
		}
	}
	_ = w.Flush() // a builder takes everything
	return text.String()
}
