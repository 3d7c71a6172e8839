package packreport

import (
	"bytes"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/store"
)

// sample has a pool of two at level 1, a level with no estimate, and a fit.
func sample() *store.Pack {
	near, far := &store.Estimate{Value: 0.9, Low: 0.87, High: 0.93}, &store.Estimate{Value: 0.5, Low: 0.46, High: 0.54}
	level := func(id string, number int, e *store.Estimate) store.Level {
		return store.Level{ID: id, Level: number, Puzzle: "A/AAA", Par: new(1), Route: "1>2", Origin: "file", Target: 0.9, Estimate: e, Reached: e == near}
	}
	five := []float64{0.1, 0.3, 0.5, 0.7, 0.8}
	return &store.Pack{
		Spec: "[tune]\n", Seed: 1, Effort: 1, Game: "tidy", Agent: "player skill=casual", Simulated: true,
		Metric: "win_rate", Meaning: "share solved", Candidates: 9, Episodes: 1200, Miss: 0.2, ParAloneMiss: 0.4,
		Levels:   []store.Level{level("<script>alert(1)</script>", 1, near), level("b", 1, far), level("c", 2, nil)},
		ParAlone: []store.Level{level("d", 1, far), level("e", 1, far), level("f", 2, far)},
		Curves: []store.Curve{
			{Name: "casual", Tuned: true, Episodes: 100, Solved: []int{90, 50, 0}, Estimates: []*store.Estimate{near, far, nil}},
			{Name: "expert", Episodes: 100, Solved: []int{100, 80, 80}, Estimates: []*store.Estimate{near, near, far}},
		},
		LeftOut: [][2]string{{"<b>g", "unsolvable"}},
		Fit:     &store.Fit{Tried: []string{"player skill=casual"}, Error: 0.1, ParError: 0.1, Observed: five, Simulated: five, Mapped: five, HeldOut: five, ParHeldOut: five},
	}
}

func TestFindings(t *testing.T) {
	_, findings := New(sample(), "")
	for _, want := range []string{
		"is met on 1 of 3 levels", "as the simulated player skill=casual predicts them",
		"by 20.0 points (2 of 3 measured) on average. Levels chosen by par alone would miss by 40.0 points.",
		"no better than par alone",
		"run from 0.100 to 0.800; estimates beyond them are extrapolated",
		"half are gone by level 2 (casual); 72% finish the pack (expert)",
	} {
		if !strings.Contains(findings, want) {
			t.Errorf("the findings lack %q:\n%s", want, findings)
		}
	}
}

func TestNoMissIsClaimedWithoutEstimates(t *testing.T) {
	pack := sample()
	pack.Levels, pack.Miss = pack.Levels[2:], 0
	if _, text := New(pack, ""); strings.Contains(text, "misses") {
		t.Error(text)
	}
}

func TestPoolsAreAveraged(t *testing.T) {
	pack := sample()
	// Margins of 0.03 and 0.04 add to 0.05, which two levels share.
	if got := mean(pack.Curves[0].Estimates[:2]); math.Abs(got.Value-0.7)+math.Abs(got.Low-0.675)+math.Abs(got.High-0.725) > 1e-9 {
		t.Errorf("the pool's mean is %+v", *got)
	}
	if got := (report{Pack: pack}).remaining(pack.Curves[0]); len(got) != 2 || got[0].Y != 0.7 || got[1].Y != 0 {
		t.Errorf("those who remain are %+v", got)
	}
}

func TestIsWrittenWithNamesAsText(t *testing.T) {
	dir := t.TempDir()
	page, _ := New(sample(), "")
	if err := page.Write(t.Context(), filepath.Join(dir, "report.html")); err != nil {
		t.Fatal(err)
	}
	report, err := os.ReadFile(filepath.Join(dir, "report.html"))
	if err != nil || bytes.Contains(report, []byte("<script>alert")) || !bytes.Contains(report, []byte("&lt;script&gt;alert")) {
		t.Errorf("a level's id is not shown as text: %v", err)
	}
}

func TestThePackIsReadAsItWasStored(t *testing.T) {
	dir := t.TempDir()
	if err := sample().Write(dir); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{dir, "../../store/testdata/pack-v1"} {
		if pack, err := store.ReadPack(dir); err != nil || !reflect.DeepEqual(pack, sample()) {
			t.Errorf("%s holds %+v, %v", dir, pack, err)
		}
	}
	if _, err := store.ReadPack(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an empty folder gives %v", err)
	}
}
