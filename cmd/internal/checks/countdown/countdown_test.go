package countdown

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/cmd/cli"
	"github.com/parlab/parlab/env"
)

// A count is brought to zero by taking away 1 to stride at a time.
type count struct{ left, stride int }

func (c *count) Solved() bool               { return c.left == 0 }
func (c *count) Stuck() bool                { return false }
func (c *count) Key() uint64                { return uint64(c.left<<8 | c.stride) }
func (c *count) Equal(other env.State) bool { return *c == *other.(*count) }
func (c *count) Clone() env.State           { return new(*c) }
func (c *count) Set(other env.State)        { *c = *other.(*count) }
func (c *count) String() string             { return fmt.Sprintf("from%dby%d", c.left, c.stride) }

func (c *count) Moves(buf []env.Action) []env.Action {
	for n := range min(c.left, c.stride) {
		buf = append(buf, env.Action(n+1))
	}
	return buf
}

func (c *count) Apply(move env.Action) int {
	if move < 1 || int(move) > min(c.left, c.stride) {
		return 0
	}
	c.left -= int(move)
	return 1
}

func parse(text string) (env.State, error) {
	c := new(count)
	_, err := fmt.Sscanf(text, "from%dby%d", &c.left, &c.stride)
	return c, err
}

// read takes a count without its stride, if the user gives that.
func read(groups [][]string, frame env.Frame) (env.State, string, error) {
	text := strings.Join(slices.Concat(groups...), "")
	if stride, given := frame.Settings()["long_stride"]; given && !strings.Contains(text, "by") {
		text += fmt.Sprint("by", stride)
	}
	s, err := parse(text)
	if err != nil {
		return nil, "", fmt.Errorf("the stride is missing; add %s", frame.Spell("long_stride", 2))
	}
	return s, "", nil
}

func solve(_ context.Context, s env.State, _ env.Search) (found env.Solution, _ error) {
	for c := *s.(*count); c.left > 0; c.left -= min(c.left, c.stride) {
		found.Route = append(found.Route, env.Action(min(c.left, c.stride)))
	}
	found.Status, found.LowerBound = env.Optimal, len(found.Route)
	return found, nil
}

func preset(stride int) *env.Preset {
	return &env.Preset{
		Name: "countdown", Goal: &count{0, stride},
		Deal: func(ctx context.Context, rng *rand.Rand, _ env.Order) (env.State, env.Solution, error) {
			start := &count{1 + rng.IntN(60), stride}
			found, err := solve(ctx, start, env.Search{})
			return start, found, err
		},
		Configure: func(rules env.Settings) (*env.Preset, error) { return preset(rules["long_stride"].(int)), nil },
	}
}

func init() {
	env.Register(&env.Game{
		Name: "countdown", Presets: []*env.Preset{preset(1)}, Parse: parse, Solve: solve,
		Options:    []env.GameOption{{Name: "long_stride", About: "the most that a move takes away", Unset: 0, Rule: true}},
		FormatMove: func(_ env.State, move env.Action) string { return fmt.Sprint(move) },
		ParseMove: func(_ env.State, text string) (env.Action, error) {
			n, err := strconv.Atoi(text)
			return env.Action(n), err
		},
		NewSpace: func([]env.State, bool) (env.Space, error) { return nil, errors.ErrUnsupported },
		MaxSteps: func(env.State) int { return 100 },
		Input: &env.Input{Read: read, Resembles: func(groups [][]string) float64 {
			return float64(strings.Count(fmt.Sprint(groups), "from"))
		}},
	})
}

func TestAGamesOwnOptionReachesEveryCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("bare.txt", []byte("from10\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	const tuning = "[tune]\npresets = 'countdown'\nlong_stride = 3\nmetric = 'par'\ncurve = [[1, 4]]\neffort = 0.01\n[tune.agent]\nkind = 'exact'"
	for _, tc := range []struct{ command, stdin, want string }{
		{"solve --help", "", "--long-stride int .*the most that a move takes away"},
		{"solve bare.txt", "", "add --long-stride 2"},
		{"solve bare.txt --long-stride 3 --format jsonl", "", `"par":4,.*"long_stride":3`},
		{"solve --format jsonl", "puzzle,Long Stride\nfrom10,5", `"par":2,.*"long_stride":5`},
		{"generate countdown --long-stride 7 --format jsonl", "", `by7".*"long_stride":7`},
		{"generate tidy-5 --long-stride 7", "", "preset tidy-5 has no long_stride"},
		{"generate countdown --capacity 3", "", "preset countdown has no capacity"},
		{"run - --out bare", "[[puzzles]]\nfile = 'bare.txt'", "add long_stride = 2"},
		{"run - --out word", "[[puzzles]]\npreset = 'countdown'\nlong_stride = 'far'", `spec:3: long_stride is "far"; give a whole number`},
		{"run - --out run", "[[puzzles]]\npreset = 'countdown'\nlong_stride = 3", "The report is"},
		{"tune - --out pack", tuning, "1 of 1"},
		{"solve pack/pack.csv --format jsonl", "", `by3".*"par":4,.*"long_stride":3`},
	} {
		var out strings.Builder
		cli.Run(t.Context(), strings.Fields(tc.command), strings.NewReader(tc.stdin), &out, &out)
		if !regexp.MustCompile(tc.want).MatchString(out.String()) {
			t.Errorf("%s printed nothing like %s:\n%s", tc.command, tc.want, &out)
		}
	}
	if run, err := store.Open("run"); err != nil || run.Sets[0].Settings["long_stride"] != 3.0 {
		t.Errorf("the run is %+v, %v", run, err)
	}
}
