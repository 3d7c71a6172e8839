package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/cmd/internal/bulk"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/env/puzzlefile"
	"github.com/parlab/parlab/internal/usererr"
)

func generateCommand() *cobra.Command {
	var (
		deal     dealFlags
		format   string
		excluded []string
	)
	cmd := &cobra.Command{
		Use:   "generate PRESET",
		Short: "Deal puzzles, with par and route",
		Long: `Deal puzzles from a preset, each with its par and route. "parlab list" names the presets.

The same seed or date gives the same puzzles, on any machine and with any number of workers.
With --format tasks, each comes with a prompt for a language model, whose replies "parlab grade" scores.
Flags such as --encoding and --game tell how the files of --exclude are written.`,
		Example: `  parlab generate tiles-easy -n 10 --seed 7
  parlab generate tidy-daily --date 2026-01-01 -n 365 --format csv > year.csv
  parlab generate tidy-9 -n 50 --par 28-30 --exclude shipped.csv
  parlab generate tidy-4 -n 100 --unique --format tasks > tasks.jsonl`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completePreset(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(excluded) == 0 {
				if err := refuseFileFlags(cmd, deal.reading.Settings, "name a file with --exclude"); err != nil {
					return err
				}
			}
			job, err := deal.job(cmd.Context(), args[0], excluded)
			if err != nil {
				return err
			}
			job.Prompts = format == bulk.Tasks
			records, err := watchRecords(cmd, format, job.Layout(), job.Count)
			if err != nil {
				return err
			}
			return records.finish(cmd, job.Run(cmd.Context(), records))
		},
	}
	deal.add(cmd)
	recordFlags(cmd, &format, &deal.Workers, bulk.Tasks)
	cmd.Flags().BoolVar(&deal.Unique, "unique", false, "deal no puzzle twice, not even with its kinds renamed or its shelves reordered")
	cmd.Flags().IntVarP(&deal.Count, "count", "n", 1, "deal `N` puzzles; with --date, those of N days in a row")
	cmd.Flags().StringArrayVar(&excluded, "exclude", nil, "deal no puzzle of this `FILE`, however its kinds are named or its shelves ordered; repeatable")
	readingFlags(cmd, &deal.reading)
	return cmd
}

// dealFlags choose which of a preset's puzzles are dealt.
type dealFlags struct {
	bulk.Generating
	reading   puzzlefile.Options
	par, date string
}

func (f *dealFlags) add(cmd *cobra.Command) {
	cmd.Flags().Uint64Var(&f.Seed, "seed", 1, "start the sequence of puzzles from `N`")
	cmd.Flags().StringVar(&f.date, "date", "", "deal the daily puzzle of `DAY`: YYYY-MM-DD or today")
	cmd.Flags().StringVar(&f.par, "par", "", "keep only puzzles whose proved par is in `LO-HI`")
	cmd.Flags().IntVar(&f.Order.Level, "level", 0, "take level `N` of a ladder")
	tablesFlag(cmd, &f.Order.Tables)
	cmd.MarkFlagsMutuallyExclusive("seed", "date")
}

func (f *dealFlags) job(ctx context.Context, preset string, excluded []string) (job bulk.Generating, err error) {
	job = f.Generating
	if f.par != "" {
		if job.Order.Par, err = env.ParseBand(f.par); err != nil {
			return job, err
		}
	}
	if f.date != "" {
		if job.Date, err = parseDay(f.date); err != nil {
			return job, err
		}
	}
	var sources []puzzlefile.Source
	for _, path := range excluded {
		source, err := puzzlefile.Finder{}.Find(ctx, path)
		if err != nil {
			return job, err
		}
		sources = append(sources, source)
	}
	err = job.Choose(ctx, preset, f.reading, sources...)
	return job, err
}

func parseDay(text string) (time.Time, error) {
	if text == "today" {
		text = time.Now().Format(time.DateOnly)
	}
	day, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return day, usererr.Errorf("%s is no date; write it as YYYY-MM-DD, or today", usererr.Quote(text))
	}
	return day.Add(12 * time.Hour), nil // so that no day is the zero time
}

// completePreset offers the presets as a command's first argument.
func completePreset(directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		for _, g := range env.Games() {
			for _, p := range g.Presets {
				names = append(names, cobra.CompletionWithDesc(p.Name, p.About))
			}
		}
		return names, directive
	}
}
