package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

// The expected values are SciPy's: binomtest's Wilson interval, and ttest_1samp's.
func TestIntervalsMatchSciPy(t *testing.T) {
	for name, tc := range map[string]struct{ got, want Estimate }{
		"81 of 263":      {Wilson(81, 263), Estimate{81.0 / 263, 0.2552885199, 0.3662095770}},
		"none of 20":     {Wilson(0, 20), Estimate{0, 0, 0.1611251581}},
		"all of 20":      {Wilson(20, 20), Estimate{1, 1 - 0.1611251581, 1}},
		"t of 2 4 4 … 9": {Student(40, 232, 8), Estimate{5, 3.2125120818, 6.7874879182}},
	} {
		if !near(tc.got.Value, tc.want.Value, 1e-9) || !near(tc.got.Low, tc.want.Low, 1e-9) || !near(tc.got.High, tc.want.High, 1e-9) {
			t.Errorf("%s: got %v, want %v", name, tc.got, tc.want)
		}
	}
}

func TestSpearmanMatchesSciPy(t *testing.T) {
	nan := math.NaN()
	for name, tc := range map[string]struct {
		x, y  []float64
		rho   float64
		pairs int
	}{
		"no ties":         {[]float64{106, 100, 86, 101, 99, 103, 97, 113, 112, 110}, []float64{7, 27, 2, 50, 28, 29, 20, 12, 6, 17}, -0.1757575758, 10},
		"ties and blanks": {[]float64{1, 2, 2, nan, 3, 3, 3, 9, 5}, []float64{2, 1, 4, 0, 4, 8, 7, 7, nan}, 0.7526882348, 7},
	} {
		if got, pairs := Spearman(tc.x, tc.y); !near(got.Value, tc.rho, 1e-9) || pairs != tc.pairs {
			t.Errorf("%s: got %v of %d pairs, want %v of %d", name, got.Value, pairs, tc.rho, tc.pairs)
		}
	}
	if got, _ := Spearman([]float64{1, 2, 3, 4}, []float64{5, 5, 5, 5}); !math.IsNaN(got.Value) {
		t.Errorf("against a constant, got %v", got)
	}
}

// Each interval must hold the true value in about 95% of fresh samples.
func TestCoverage(t *testing.T) {
	const samples, puzzles, repeats = 400, 80, 5
	rng, boot := rand.New(rand.NewPCG(1, 1)), NewBootstrap(puzzles)
	draw := func() (sums *Sums, x, y []float64) {
		sums = new(Sums)
		for p := range puzzles {
			hardness := rng.NormFloat64() // shared by the puzzle's episodes, which are thus not independent
			for range repeats {
				sums.Add(p, hardness+0.3*rng.NormFloat64(), 1)
			}
			x, y = append(x, hardness), append(y, 0.6*hardness+0.8*rng.NormFloat64())
		}
		return sums, x, y
	}
	misses := map[string]int{}
	for range samples {
		a, x, y := draw()
		b, _, _ := draw()
		rho, _ := Spearman(x, y)
		mean := boot.Mean(a)
		for name, missed := range map[string]bool{
			"mean":     mean.Estimate().Excludes(0),
			"rise":     mean.Estimate().Less(boot.Mean(b).Estimate()).Excludes(0),
			"spearman": rho.Excludes(6 / math.Pi * math.Asin(0.6/2)), // of a normal pair with r = 0.6
		} {
			if missed {
				misses[name]++
			}
		}
	}
	for _, name := range []string{"mean", "rise", "spearman"} {
		if n := misses[name]; n < 8 || n > 36 {
			t.Errorf("%s: %d of %d intervals miss, want about 20", name, n, samples)
		}
	}
}

func TestBlocksKeepTheStandardError(t *testing.T) {
	const puzzles = 200_000
	var sums Sums
	rng := rand.New(rand.NewPCG(2, 2))
	for p := range puzzles {
		// A ladder and a drift: blocks cut by position would make either look like noise.
		sums.Add(Block(p), float64(p%10)+10*float64(p)/puzzles+rng.NormFloat64(), 1)
	}
	got := NewBootstrap(puzzles).Mean(&sums).Estimate()
	want := 2 * z * math.Sqrt((8.25+100.0/12+1)/puzzles)
	if width := got.High - got.Low; !near(width/want, 1, 0.12) || len(sums.above) != MaxBlocks {
		t.Errorf("the interval is %v wide from %d blocks, want %v", width, len(sums.above), want)
	}
}

func TestMembersAreResampled(t *testing.T) {
	var low, high, both Sums
	for p := range 50 {
		low.Add(p, 1, 1)
		high.Add(p, 3, 1)
		both.Add(p, 4, 2)
	}
	boot := NewBootstrap(50)
	for name, r := range map[string]Replicates{"members": boot.Mean(&low, &high), "rivals": boot.Crossed([]*Sums{&low, &high}, []*Sums{&both})} {
		if got := r.Estimate(); got != (Estimate{2, 1, 3}) {
			t.Errorf("%s: got %v, want 2 from 1 to 3", name, got)
		}
	}
}

func TestCrossedAgreesWithResamplingEveryMeeting(t *testing.T) {
	const puzzles = 20
	rng, boot := rand.New(rand.NewPCG(1, 2)), NewBootstrap(puzzles)
	rivals, members := []*Sums{{}, {}, {}}, []*Sums{{}, {}, {}, {}}
	var values [puzzles][7]float64
	for p := range values {
		for i := range values[p] {
			values[p][i] = rng.NormFloat64() + float64(i)
		}
		for i, rival := range rivals {
			for j, member := range members {
				rival.Add(p, values[p][i]-values[p][3+j], 1)
				member.Add(p, values[p][i]-values[p][3+j], 1)
			}
		}
	}
	rivalTimes, memberTimes := draw("rivals", 3), draw("members", 4)
	for r, got := range boot.Crossed(rivals, members) {
		want := 0.0
		for p := range values {
			for k := range 3 * 4 {
				want += boot.blocks[r][p] * rivalTimes[r][k/4] * memberTimes[r][k%4] * (values[p][k/4] - values[p][3+k%4]) / (puzzles * 3 * 4)
			}
		}
		if !near(got, want, 1e-9) {
			t.Fatalf("resample %d gives %v; want %v", r, got, want)
		}
	}
}

// plainMiddle takes each value four times, so that the quartiles fall between values.
func plainMiddle(values []float64) (median, iqm float64) {
	n := len(values)
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	sorted := slices.Sorted(slices.Values(slices.Repeat(values, 4)))
	return (sorted[2*n-1] + sorted[2*n]) / 2, stat.Mean(sorted[n:3*n], nil)
}

func TestMiddleMatchesSortingEachResample(t *testing.T) {
	const puzzles = 9
	rng, boot := rand.New(rand.NewPCG(3, 3)), NewBootstrap(puzzles)
	members := []*Histogram{{}, {}}
	var values [2][puzzles][]float64
	for range 15 {
		m, p, v := rng.IntN(2), rng.IntN(puzzles), float64(rng.IntN(12)-2)
		members[m].Add(p, v)
		values[m][p] = append(values[m][p], v)
	}
	median, iqm := boot.Middle(members...)
	for r, weights := range draw("members", 2) {
		var drawn []float64
		for m := range values {
			for p, own := range values[m] {
				drawn = append(drawn, slices.Repeat(own, int(weights[m]*boot.blocks[r][p]))...)
			}
		}
		if wantMedian, wantIQM := plainMiddle(drawn); len(drawn) > 0 && !(median[r] == wantMedian && near(iqm[r], wantIQM, 1e-9)) {
			t.Fatalf("%v: got %v and %v, want %v and %v", drawn, median[r], iqm[r], wantMedian, wantIQM)
		}
	}
}

func TestThreeDigits(t *testing.T) {
	for v, want := range map[float64]float64{0: 0, -7: -7, 999: 999, 1234: 1230, 56789: 56800, 12.345: 12.3, 0.012345: 0.0123} {
		if got := threeDigits(v); got != want {
			t.Errorf("threeDigits(%v) = %v, want %v", v, got, want)
		}
	}
}
