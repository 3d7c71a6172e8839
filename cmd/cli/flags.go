package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/cmd/internal/bulk"
	"github.com/parlab/parlab/env"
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

func tablesFlag(cmd *cobra.Command, tables *env.Tables) {
	*tables = env.SmallTables
	cmd.Flags().Var((*tier)(tables), "tables", "the `SIZE` of the tiles solver's tables: small, or large for faster proofs (built on first use)")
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

func recordFlags(cmd *cobra.Command, format *string, workers *int, moreFormats ...string) {
	formats := slices.Concat(bulk.Formats, moreFormats)
	choiceFlag(cmd, format, "format", formats[0], "the output's `FORMAT`: "+strings.Join(formats, ", "), formats...)
	workersFlag(cmd, workers)
}

func workersFlag(cmd *cobra.Command, workers *int) {
	cmd.Flags().IntVar(workers, "workers", 0, "the most cores to use (default: every core)")
}

func specSeedFlag(cmd *cobra.Command, seed *uint64) {
	cmd.Flags().Uint64Var(seed, "seed", 0, "a seed to replace the spec's")
}

// A timeLimit is a flag that takes a duration, or a bare number of seconds.
type timeLimit time.Duration

const usualTimeLimit = 10 * time.Second

// budgetFlags adds the two limits on the proof of each puzzle.
func budgetFlags(cmd *cobra.Command, nodes *int64, limit *time.Duration, usual time.Duration) {
	*limit = usual
	cmd.Flags().Var((*timeLimit)(limit), "time-limit", "the most `TIME` for each puzzle, not counting table builds; 0 for none")
	cmd.Flags().Int64Var(nodes, "nodes", 0, "search at most `N` nodes for each puzzle, in place of the usual time limit")
	cmd.PreRun = func(cmd *cobra.Command, _ []string) {
		if *nodes > 0 && !cmd.Flags().Changed("time-limit") {
			*limit = 0
		}
	}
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

// folderFlags adds those of every job that fills a folder in one pass.
func folderFlags(cmd *cobra.Command, out *string, workers *int, force *bool) {
	outFlags(cmd, out, force)
	workersFlag(cmd, workers)
}

func outFlags(cmd *cobra.Command, out *string, force *bool) {
	flags := cmd.Flags()
	flags.StringVar(out, "out", "", "the folder to write")
	flags.BoolVar(force, "force", false, "replace what parlab wrote in the folder before")
	_ = cmd.MarkFlagRequired("out") // the flag exists
	_ = cmd.MarkFlagDirname("out")
}
