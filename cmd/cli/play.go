package cli

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/bad"
	"github.com/parlab/parlab/internal/play"
	"github.com/parlab/parlab/internal/puzzlefile"
)

func init() { commands = append(commands, playCommand) }

type playFlags struct {
	dealFlags
	reading puzzlefile.Options
	limit   time.Duration
	record  string
}

func playCommand() *cobra.Command {
	var flags playFlags
	cmd := &cobra.Command{
		Use:   "play PRESET|PUZZLE|FILE",
		Short: "Play in the terminal, or by script",
		Long: `Play a preset's puzzles, one puzzle, or the levels of a file, by keyboard and mouse.

When standard input is no terminal, read one action a line (L, tap 7, 1>3, undo,
restart, hint, shelf, next), and answer each at once with one line of JSON.`,
		Example: `  parlab play tidy-daily --date today
  parlab play pack.csv --level 12 --record me.jsonl
  echo '1>3' | parlab play 'ABB/BAAA/B/-'`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completePreset(cobra.ShellCompDirectiveDefault),
		RunE:              flags.run,
	}
	flags.add(cmd)
	readingFlags(cmd, &flags.reading)
	timeLimitFlag(cmd, &flags.limit, 2*time.Second)
	cmd.Flags().StringVar(&flags.record, "record", "", "append each episode, with its times, to `FILE` as JSON Lines")
	cmd.Flags().Lookup("level").Usage = "play level `N` of a ladder, or start a file there"
	return cmd
}

func (f *playFlags) run(cmd *cobra.Command, args []string) error {
	inTerminal := isTerminal(cmd.InOrStdin())
	if inTerminal && !isTerminal(cmd.OutOrStdout()) {
		return bad.Errorf("the output is no terminal; leave it on the screen, or give the actions on standard input")
	}
	if inTerminal && !cmd.Flags().Changed("seed") { // a person wants a new puzzle each time
		f.Seed = rand.Uint64N(1_000_000)
	}
	course, err := f.course(cmd, args)
	if err != nil {
		return err
	}
	if course.Tables = f.Order.Tables; f.record != "" {
		if course.Record, err = play.Recorder(f.record); err != nil {
			return err
		}
	}
	if inTerminal {
		return course.Terminal(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return course.Script(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
}

func (f *playFlags) course(cmd *cobra.Command, args []string) (play.Course, error) {
	text := strings.Join(args, " ")
	_, noPreset := env.FindPreset(text)
	_, noFile := os.Stat(text)
	switch {
	case noPreset == nil, noFile != nil && oneWord.MatchString(text):
		return f.dealt(text)
	case text == "-":
		return play.Course{}, bad.Errorf("standard input is for the actions; name a preset, a puzzle or a file")
	case slices.ContainsFunc([]string{"seed", "date", "par"}, cmd.Flags().Changed):
		return play.Course{}, bad.Errorf("--seed, --date and --par choose among a preset's puzzles; leave them out, or name a preset")
	}
	name, source, err := openPuzzles(cmd, args)
	if err != nil {
		return play.Course{}, err
	}
	defer func() { _ = source.Close() }()
	entries, err := puzzlefile.Collect(cmp.Or(name, "the argument"), puzzlefile.Read(name, source, f.reading))
	if err != nil {
		return play.Course{}, err
	}
	return f.given(cmp.Or(name, entries[0].Game.Name), entries)
}

func (f *playFlags) dealt(preset string) (play.Course, error) {
	f.Capacity = f.reading.Capacity
	job, err := f.job(preset)
	name := fmt.Sprintf("%s, seed %d", preset, job.Seed)
	if !job.Date.IsZero() {
		name = preset
	}
	return play.Course{Name: name, Level: func(ctx context.Context, index int) (play.Level, error) {
		id := strconv.Itoa(index + 1)
		if !job.Date.IsZero() {
			id = job.Date.AddDate(0, 0, index).Format(time.DateOnly)
		}
		p, err := job.Deal(ctx, index)
		return play.Level{ID: id, Puzzle: p}, err
	}}, err
}

func (f *playFlags) given(name string, entries []puzzlefile.Entry) (play.Course, error) {
	first := 0
	for f.Order.Level != 0 && cmp.Or(entries[first].Level, first+1) != f.Order.Level {
		if first++; first == len(entries) {
			return play.Course{}, bad.Errorf("%s has no level %d among its %d puzzles; name one that it has", name, f.Order.Level, len(entries))
		}
	}
	search := env.Search{Time: f.limit, Threads: runtime.GOMAXPROCS(0), Tables: f.Order.Tables}
	return play.Course{Name: name, First: first, Count: len(entries), Level: func(ctx context.Context, index int) (play.Level, error) {
		e := &entries[index]
		p, err := e.Prove(ctx, search)
		return play.Level{ID: e.ID, Puzzle: p, View: e.View()}, err
	}}, nil
}
