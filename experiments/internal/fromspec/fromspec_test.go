package fromspec_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/parlab/parlab/experiments/internal/fromspec"
	"github.com/parlab/parlab/experiments/specs"
	"github.com/parlab/parlab/internal/spec"
	"github.com/parlab/parlab/internal/usererr"
)

type sample struct {
	Seed  uint64      `toml:"seed"`
	Rate  float64     `toml:"rate" range:"0,1"`
	Start string      `toml:"start"`
	Curve [][]float64 `toml:"curve"`
	Sets  []struct {
		Count *int     `toml:"count" range:"1,1000000"`
		Tags  []string `toml:"tags"`
	} `toml:"sets"`
	Agents []spec.Table `toml:"agents"`
}

func decode(text string) (s sample, names []string, err error) {
	f, err := spec.Parse("s.toml", ".", text)
	if err != nil {
		return s, nil, err
	}
	if err := f.Decode(&s); err != nil {
		return s, nil, err
	}
	for _, table := range s.Agents {
		list, err := fromspec.Agents(table, &struct {
			Repeats int `toml:"repeats"`
		}{})
		if err != nil {
			return s, nil, err
		}
		for _, a := range list {
			names = append(names, a.Name())
		}
	}
	return s, names, nil
}

const good = `version = 1
seed = 7
rate = 1
start = 2027-01-04
curve = [[1, 0.5], [2, 0.25]]
[[sets]]
count = 1e6
tags = "one"
[[agents]]
kind = "random"
max_steps = [10, 20]
repeats = 2
`

func TestValuesReachTheirFields(t *testing.T) {
	s, names, err := decode(good)
	if err != nil {
		t.Fatal(err)
	}
	got := []any{s.Seed, s.Rate, s.Start, s.Curve, *s.Sets[0].Count, s.Sets[0].Tags, names}
	want := []any{
		uint64(7), 1.0, "2027-01-04", [][]float64{{1, 0.5}, {2, 0.25}}, 1_000_000, []string{"one"},
		[]string{"random max_steps=10", "random max_steps=20"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %v, want %v", got, want)
	}
}

var faults = []struct{ name, text, want string }{
	{"a misspelt key", "\nsead = 1", `s.toml:2: unknown key "sead"; did you mean "seed"?`},
	{"in the second of two tables", "[[sets]]\n[[sets]]\n\ncont = 1", `s.toml:4: unknown key "cont"; did you mean "count"?`},
	{"in an inline table", "sets = [\n{count = 1},\n{count = 0}]", "s.toml:3: count is 0; give a whole number from 1 to 1000000"},
	{"text for a number", `seed = "1"`, `s.toml:1: seed is "1"; give a whole number from 0 up`},
	{"below zero", "seed = -1", "seed is -1"},
	{"a fraction", "seed = 1.5", "seed is 1.5"},
	{"not a number", "rate = nan", "rate is NaN; give a number from 0 to 1"},
	{"inside a list", "\ncurve = [[1, true]]", "s.toml:2: curve is true; give a number"},
	{"a newer version", "version = 2\nnovelty = 1", "s.toml:1: the spec is of version 2, newer"},
	{"bare text", "\nstart = soon", `s.toml:2: the value is a bare word, in "start = soon"; write text "in quotes"`},
	{"bare text that starts like true", "tags = [tidy-5]", "s.toml:1: the value is a bare word"},
	{"a word processor's quotes", "start = “soon”", "s.toml:1: the quotes are curly"},
	{"a key twice", "on = true\non = false", `s.toml:2: key on is already defined`},
	{"a top-level key under a set", "[[sets]]\nseed = 2", "s.toml:2: seed belongs to the whole spec"},
	{"a top-level key under an agent", "[[agents]]\nkind = 'random'\nrate = 1", "s.toml:3: rate belongs to the whole spec"},
	{"deep lists", "curve = " + strings.Repeat("[", 99) + strings.Repeat("]", 99), "nest more than 16 deep"},
	{"endless lists", "curve = " + strings.Repeat("[", 900_000), "s.toml:1: "},
	{"deep keys", strings.Repeat("a.", 100_000) + "a = 1", "nest more than 16 deep"},
	{"too long", strings.Repeat("#", 2<<20), "the limit for a spec"},
	{"no kind", "\n[[agents]]\nrepeats = 1", "s.toml:2: the agent has no kind"},
	{"an unknown kind", "[[agents]]\nkind = 'randon'", `s.toml:2: unknown kind of agent "randon"; did you mean "random"?`},
	{"the caller's key misspelt", "[[agents]]\nkind = 'random'\nrepeat = 2", `s.toml:3: unknown random key "repeat"; did you mean "repeats"?`},
	{"a bad option", "[[agents]]\nkind = 'random'\nmax_steps = [1, -1]", "s.toml:3: max_steps is -1"},
	{"an empty sweep", "[[agents]]\nkind = 'random'\nmax_steps = []", "s.toml:3: max_steps is an empty list"},
	{"a vast sweep", "[[agents]]\nkind = 'random'\nmax_steps = [" + strings.Repeat("1,", 1001) + "]", "more than 1000 agents"},
}

func TestFaultsAreNamedAndPlaced(t *testing.T) {
	for _, tc := range faults {
		t.Run(tc.name, func(t *testing.T) {
			_, _, err := decode(tc.text)
			if !errors.Is(err, usererr.ErrInput) || !strings.Contains(err.Error(), tc.want) || len(err.Error()) > 300 {
				t.Errorf("got %.400v, want bad input with %q", err, tc.want)
			}
		})
	}
}

func TestAFileBeatsABuiltinAndAFolderDoesNot(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("default", 0o777); err != nil {
		t.Fatal(err)
	}
	if f, err := spec.Open("default", spec.Run, specs.Files()); err != nil || !f.Has("puzzles") {
		t.Errorf("beside a folder of that name, the built-in gave %v", err)
	}
	if err := os.WriteFile(filepath.Join("default", "t.toml"), []byte("[tune]\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for ref, want := range map[string]string{
		"default/t.toml": "a spec for 'parlab tune'", "defaults": `did you mean "default"`, "x.toml": "no spec file", ".": "is a folder",
	} {
		if _, err := spec.Open(ref, spec.Run, specs.Files()); !errors.Is(err, usererr.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%q) = %v, want bad input with %q", ref, err, want)
		}
	}
}

func TestBuiltinsSayWhatTheyAreFor(t *testing.T) {
	for _, b := range spec.Builtins(specs.Files()) {
		if !strings.HasPrefix(b.Text, "# "+b.About+"\n") || len(b.About) > 100 {
			t.Errorf("%s starts with %q; want a comment of one short line", b.Name, b.About)
		}
	}
}

func FuzzSpec(f *testing.F) {
	f.Add(good)
	for _, tc := range faults {
		f.Add(tc.text[:min(len(tc.text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, _, err := decode(text); err != nil && !errors.Is(err, usererr.ErrInput) {
			t.Errorf("%q: %v is not marked as bad input", text, err)
		}
	})
}

func TestASpecReadsAlikeInEveryEncoding(t *testing.T) {
	const text = "# é\r\nseed = 7\r\n"
	utf16 := "\xff\xfe"
	for _, r := range text {
		utf16 += string([]byte{byte(r), 0})
	}
	for _, stored := range []string{text, "\xef\xbb\xbf" + text, utf16} {
		path := filepath.Join(t.TempDir(), "s.toml")
		if err := os.WriteFile(path, []byte(stored), 0o666); err != nil {
			t.Fatal(err)
		}
		if f, err := spec.Open(path, spec.Run, specs.Files()); err != nil || f.Text != "# é\nseed = 7\n" {
			t.Errorf("%q reads as %+v, %v", stored, f, err)
		}
	}
}
