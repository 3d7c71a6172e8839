package tune

import (
	"errors"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/parlab/parlab/internal/usererr"
)

const anyLocks = "presets = [\"lock-any\"]\n"

func TestCurves(t *testing.T) {
	for _, tc := range []struct {
		name, keys, file string
		want             []float64
	}{
		{"points are joined", "curve = [[1, 0.9], [3, 0.5], [4, 0.6]]", "", []float64{0.9, 0.7, 0.5, 0.6}},
		{"a curve is level beyond its points", "curve = [[2, 0.9], [3, 0.5]]", "", []float64{0.9, 0.9, 0.5, 0.5}},
		{"a ramp", "shape = 'ramp'\nfrom = 1\nto = 0.4", "", []float64{1, 0.8, 0.6, 0.4}},
		{"a ramp of one level", "shape = 'ramp'\nfrom = 1\nto = 0.4", "", []float64{1}},
		{"an s-curve", "shape = 's-curve'\nfrom = 0\nto = 0.64", "", []float64{0, 0.1, 0.32, 0.54, 0.64}},
		{"a sawtooth that only eases", "shape = 'sawtooth'\nfrom = 1\nto = 0\nease = 1\nease_every = 3", "", []float64{1, 0, 1, 0.5, 0, 1}},
		{"a curve repeats", "curve = [[1, 0.9], [3, 0.5]]\nrepeat = 3", "", []float64{0.9, 0.7, 0.5, 0.9, 0.7}},
		{"a shape spans its period", "shape = 'ramp'\nfrom = 1\nto = 0\nrepeat = 2", "", []float64{1, 0, 1, 0, 1}},
		{"a column alone", "curve_file = 'c.csv'", "target\n0.9\n0.4\n", []float64{0.9, 0.4}},
		{"a column named after the metric", "curve_file = 'c.csv'", "Unaided Rate\n90%\n40%\n", []float64{0.9, 0.4}},
		{"a named column, as a spreadsheet saves it", "curve_file = 'c.csv'\ncurve_column = 'Plan B'",
			"\uFEFFOur plan\r\n\r\nLevel;Plan A;Plan B\r\n3;0,1;0,5\r\n2;0,1;\r\n1;0,1;0,9\r\n", []float64{0.9, 0.7, 0.5}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			spec, err := parseIn(t, anyLocks+tc.keys+byPicker, "c.csv", tc.file)
			if err != nil {
				t.Fatal(err)
			}
			if got := spec.curve(len(tc.want)); !floats.EqualApprox(got, tc.want, 1e-9) {
				t.Errorf("targets = %v; want %v", got, tc.want)
			}
		})
	}
}

func TestSawtoothEasesAtEveryFifthLevel(t *testing.T) {
	targets := shape{"sawtooth", 0.95, 0.35, 5, 0.25}.curve(50)
	for level := 2; level <= 50; level++ {
		if eased := targets[level-1] > targets[level-2]; eased != (level%5 == 0) {
			t.Errorf("level %d goes from %v to %v", level, targets[level-2], targets[level-1])
		}
	}
	if ends := []float64{targets[0], slices.Max(targets), slices.Min(targets)}; !floats.EqualApprox(ends, []float64{0.95, 0.95, 0.35}, 1e-9) {
		t.Errorf("the first, highest and lowest targets are %v", ends)
	}
}

func TestToleranceIsOneUnitOfItsScale(t *testing.T) {
	for _, m := range metrics {
		for _, value := range []float64{0, 0.5, 7, 900} {
			tol := m.tolerance
			step := 1e-6 * tol.at(value)
			got := []float64{tol.value(tol.place(value)), (tol.place(value+step) - tol.place(value)) / 1e-6}
			if !floats.EqualApprox(got, []float64{value, 1}, 1e-4) {
				t.Errorf("%s at %v: the round trip and the unit are %v", m.name, value, got)
			}
		}
	}
}

func FuzzCurveFile(f *testing.F) {
	f.Add("level,target\n1,0.9\n5,40%\n")
	f.Add("title\nTarget\n0,9\n\n1e-3\n")
	f.Fuzz(func(t *testing.T, file string) {
		spec, err := parseIn(t, anyLocks+"curve_file = 'c.csv'"+byPicker, "c.csv", file)
		if err != nil {
			if !errors.Is(err, usererr.ErrInput) {
				t.Fatalf("%v is not marked as bad input", err)
			}
			return
		}
		for _, target := range spec.curve(spec.length) {
			if !(-1e-9 <= target && target <= 1+1e-9) {
				t.Fatalf("a rate's target is %v", target)
			}
		}
	})
}
