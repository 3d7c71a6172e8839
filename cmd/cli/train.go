package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments/train"
	"github.com/parlab/parlab/internal/spec"
	"github.com/parlab/parlab/internal/usererr"
)

type trainFlags struct {
	out     string
	seed    uint64
	options train.Options
}

func trainCommand() *cobra.Command {
	var f trainFlags
	cmd := &cobra.Command{
		Use:   "train [SPEC] --out DIR",
		Short: "Train the learner, and write its model and learning curve",
		Long: `Train the agent "learner" from a game's rules alone, and write its model and
its learning curve, which is measured against par on puzzles it never saw.

SPEC is a TOML file with a table [train], the name of a built-in spec, or - for
standard input. Without one, the built-in "learn-tidy" is trained.`,
		Example: `  parlab train --out models/tidy
  parlab train learn-4x4 --out models/4x4
  parlab train mine.toml --out models/second --seed 2`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec(spec.Train),
		RunE:              f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the folder for the model and its curve")
	specSeedFlag(cmd, &f.seed)
	workersFlag(cmd, &f.options.Workers)
	flags.BoolVar(&f.options.Force, "force", false, "replace another training in the folder, or write beside other files")
	_ = cmd.MarkFlagDirname("out") // the flag exists
	return cmd
}

func (f *trainFlags) run(cmd *cobra.Command, args []string) error {
	if f.out == "" {
		return usererr.Errorf("training needs a folder; name one with --out")
	}
	job, err := loadSpec(cmd, args, "learn-tidy", train.Load, train.Parse)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("seed") {
		job.Seed = f.seed
	}
	summary, err := job.Run(cmd.Context(), f.out, f.options)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), summary)
	return err
}
