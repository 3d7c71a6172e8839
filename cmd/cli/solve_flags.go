package cli

import (
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/parlab/parlab/cmd/internal/bulk"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/textio"
	"github.com/parlab/parlab/internal/usererr"
)

// choiceFlag adds a flag of text whose values the shell can complete.
func choiceFlag(cmd *cobra.Command, value *string, name, usual, usage string, choices ...string) {
	cmd.Flags().StringVar(value, name, usual, usage)
	completeFlag(cmd, name, choices...)
}

func completeFlag(cmd *cobra.Command, name string, choices ...string) {
	// It fails only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// readingFlags adds the flags that say what a puzzle's text cannot.
func readingFlags(cmd *cobra.Command, o *puzzlefile.Options) {
	var games, goals []string
	for _, g := range env.Games() {
		if games = append(games, g.Name); g.Input != nil && g.Input.Goal != nil {
			goals = append(goals, g.Input.Goal.Usual, g.Input.Goal.Name)
		}
	}
	choiceFlag(cmd, &o.Game, "game", "", "the `GAME` of every puzzle: "+strings.Join(games, " or ")+" (default: recognise each)", games...)
	choiceFlag(cmd, &o.Goal, "goal", "", "the `GOAL` that boards are written for: "+strings.Join(goals, " or "), goals...)
	choiceFlag(cmd, &o.Zero, "zero", "", "the `MEANING` of 0 on a shelf, where both would fit: empty or kind", env.ZeroIsEmpty, env.ZeroIsKind)
	cmd.Flags().BoolVar(&o.TopFirst, "top-first", false, "shelves are listed from the top down")
	cmd.Flags().IntVar(&o.Capacity, "capacity", 0, "a shelf holds `N` items (default 4)")
}

func tablesFlag(cmd *cobra.Command, tables *env.Tables) {
	*tables = env.SmallTables
	cmd.Flags().Var((*tier)(tables), "tables", "the solver's `TIER` of tables, built if missing: small or large")
	completeFlag(cmd, "tables", string(env.SmallTables), string(env.LargeTables))
}

// A tier is a flag that names solver tables.
type tier env.Tables

func (t *tier) Type() string   { return "string" }
func (t *tier) String() string { return string(*t) }

func (t *tier) Set(text string) error {
	tables, err := env.ParseTables(text)
	*t = tier(tables)
	return err
}

func recordFlags(cmd *cobra.Command, format *string, workers *int) {
	choiceFlag(cmd, format, "format", bulk.Formats[0], "the output's `FORMAT`: "+strings.Join(bulk.Formats, ", "), bulk.Formats...)
	cmd.Flags().IntVar(workers, "workers", 0, "use `N` cores (default: all)")
}

// A timeLimit is a flag that takes a duration, or a bare number of seconds.
type timeLimit time.Duration

const usualTimeLimit = 10 * time.Second

func timeLimitFlag(cmd *cobra.Command, limit *time.Duration, usual time.Duration) {
	*limit = usual
	cmd.Flags().Var((*timeLimit)(limit), "time-limit", "the most `TIME` for each puzzle, not counting table builds; 0 for none")
}

func (l *timeLimit) Type() string   { return "duration" }
func (l *timeLimit) String() string { return time.Duration(*l).String() }

func (l *timeLimit) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return usererr.Errorf("write a time such as 500ms, 10s or 2m, or 0 for no limit")
	}
	*l = timeLimit(d)
	return nil
}

// pathLike matches an argument that was surely meant as a file: one that starts
// as a path does, ends in an extension, or is a single word.
var (
	oneWord  = regexp.MustCompile(`^[A-Za-z][\w-]*$`)
	pathLike = regexp.MustCompile(`^(\.{0,2}|~)[/\\]|\.[A-Za-z]\w*$|` + oneWord.String())
)

const standardInput = "standard input"

// openPuzzles opens what the arguments name: standard input, a file, or a puzzle
// itself, which the shell may have cut at its spaces. A puzzle has no name.
func openPuzzles(cmd *cobra.Command, args []string) (name string, r io.ReadCloser, err error) {
	text := strings.Join(args, " ")
	if len(args) == 0 || text == "-" {
		return standardInput, io.NopCloser(textio.Until(cmd.Context(), cmd.InOrStdin())), nil
	}
	if _, err := os.Stat(args[0]); err == nil && len(args) > 1 && pathLike.MatchString(args[0]) {
		return "", nil, usererr.Errorf("%d files are named; give one, or join them on standard input", len(args))
	}
	if _, err := os.Stat(text); err == nil || pathLike.MatchString(text) && !isPuzzle(text) {
		file, err := textio.Open(text)
		return textio.Printable(text), file, err
	}
	return "", io.NopCloser(strings.NewReader(text)), nil
}

// isPuzzle reports whether some game reads text, which may be a word in a game that was added.
func isPuzzle(text string) bool {
	_, err := puzzlefile.Parse(text, puzzlefile.Options{})
	return err == nil
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func isRegularFile(stream any) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}
