package analysis

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/parlab/parlab/analysis/internal/sealed"
	"github.com/parlab/parlab/analysis/internal/summary"
	"github.com/parlab/parlab/analysis/internal/table"
	"github.com/parlab/parlab/internal/stats"
)

// A Learning is the record of one training: how well the model played puzzles
// that it was not trained on, as the updates went by.
type Learning struct {
	// Program is the version of parlab, and Spec the full spec, as TOML.
	Program string `json:"program_version"`
	Spec    string `json:"spec"`
	Seed    uint64 `json:"seed"`
	// Preset dealt the test puzzles.
	Preset string `json:"preset"`
	// Seconds is how long training and testing took.
	Seconds float64         `json:"seconds"`
	Curve   []LearningPoint `json:"-"`
}

// A LearningPoint is one test of the model with one width of beam. Low and High
// are the ends of 95% intervals. What is not defined is NaN.
type LearningPoint struct {
	Updates, Beam, Puzzles, Solved         int
	SolveRate, SolveRateLow, SolveRateHigh float64
	// Excess is the mean of moves less par, and OverPar the same as a share of
	// mean par, over the solved puzzles whose par is proved.
	Excess, ExcessLow, ExcessHigh, OverPar float64
	// Moves is the mean over all solved puzzles.
	Moves float64
}

// A LearningPlay is how one test puzzle went. Par is zero unless it is proved.
type LearningPlay struct {
	Solved     bool
	Moves, Par int
}

const (
	learningFormat   = 1
	learningManifest = "training.json"
	learningName     = "learning-curve"
)

// LearningFiles returns the files that [Learning.Write] makes, with forward slashes.
func LearningFiles() []string {
	return []string{learningManifest, learningName + ".arrow", learningName + ".csv", "plots/" + learningName + ".png", "plots/" + learningName + ".svg"}
}

// Add appends one test to the curve.
func (l *Learning) Add(updates, beam int, plays []LearningPlay) {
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
	l.Curve = append(l.Curve, LearningPoint{
		Updates: updates, Beam: beam, Puzzles: len(plays), Solved: int(solved),
		SolveRate: rate.Value, SolveRateLow: rate.Low, SolveRateHigh: rate.High,
		Excess: mean.Value, ExcessLow: max(mean.Low, 0), ExcessHigh: mean.High, OverPar: excess / par,
		Moves: moves / solved,
	})
}

func learningColumns() []table.Column[LearningPoint] {
	type row = LearningPoint
	return []table.Column[row]{
		table.Field("updates", "The updates made before this test.", func(p *row) *int { return &p.Updates }),
		table.Field("beam", "The width of the beam; 1 is greedy play.", func(p *row) *int { return &p.Beam }),
		table.Field("puzzles", "The test puzzles, which training never updates on.", func(p *row) *int { return &p.Puzzles }),
		table.Field("solved", "How many of them were solved.", func(p *row) *int { return &p.Solved }),
		table.Number("solve_rate", "The share that was solved.", func(p *row) *float64 { return &p.SolveRate }),
		table.Number("solve_rate_low", "The low end of its 95% Wilson interval.", func(p *row) *float64 { return &p.SolveRateLow }),
		table.Number("solve_rate_high", "The high end of that interval.", func(p *row) *float64 { return &p.SolveRateHigh }),
		table.Number("moves", "Mean moves of the solved puzzles; null if there is none.", func(p *row) *float64 { return &p.Moves }),
		table.Number("excess", "Mean moves less par, over the solved puzzles with par proved; null if there is none.", func(p *row) *float64 { return &p.Excess }),
		table.Number("excess_low", "The low end of its 95% t interval.", func(p *row) *float64 { return &p.ExcessLow }),
		table.Number("excess_high", "The high end of that interval.", func(p *row) *float64 { return &p.ExcessHigh }),
		table.Number("over_par", "The excess as a share of those puzzles' mean par.", func(p *row) *float64 { return &p.OverPar }),
	}
}

// A learningRecord is the stored form of a Learning, which vouches for its table.
type learningRecord struct {
	*Learning
	Table table.Digest `json:"learning_curve"`
}

// Write stores the curve in dir, as tables and as a plot. The file that
// [ReadLearning] looks for comes last.
func (l *Learning) Write(ctx context.Context, dir string) error {
	digest, err := table.WriteAll(filepath.Join(dir, learningName+".arrow"), learningColumns(), l.Curve)
	if err != nil {
		return err
	}
	if err := table.WriteCSV(filepath.Join(dir, learningName+".csv"), learningColumns(), l.Curve); err != nil {
		return err
	}
	if err := l.Draw(ctx, dir); err != nil {
		return err
	}
	return sealed.Write(filepath.Join(dir, learningManifest), learningFormat, learningRecord{l, digest})
}

// ReadLearning reads the folder of a finished training. For any other folder,
// its error matches fs.ErrNotExist.
func ReadLearning(ctx context.Context, dir string) (*Learning, error) {
	record := learningRecord{Learning: new(Learning)}
	if err := sealed.Read(filepath.Join(dir, learningManifest), learningFormat, &record); err != nil {
		return nil, err
	}
	for point, err := range table.Read(ctx, filepath.Join(dir, learningName+".arrow"), record.Table, learningColumns()) {
		if err != nil {
			return nil, err
		}
		record.Curve = append(record.Curve, *point)
	}
	return record.Learning, nil
}

// Summary returns the first and the last tests as a table for the terminal.
func (l *Learning) Summary() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "updates\tbeam\tsolved\tmoves\texcess\tover par\t")
	for _, p := range l.Curve {
		if p.Updates == l.Curve[0].Updates || p.Updates == l.Curve[len(l.Curve)-1].Updates {
			fmt.Fprintf(w, "%d\t%d\t%d/%d\t%s\t%s\t%s\t\n", p.Updates, p.Beam, p.Solved, p.Puzzles,
				summary.Number(p.Moves, 2), summary.Number(p.Excess, 2), summary.Percent(p.OverPar))
		}
	}
	_ = w.Flush() // a builder takes everything
	return text.String()
}
