package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments"
	"github.com/parlab/parlab/internal/spec"
	"github.com/parlab/parlab/internal/usererr"
)

type runFlags struct {
	out, shard string
	seed       uint64
	options    experiments.Options
	estimate   bool
	slurm      slurmFlags
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run [SPEC] --out DIR",
		Short: "Generate puzzles, play them, and write tables, plots and a report",
		Long: `Generate puzzles, play them, and write tables, plots and a report.

SPEC is a TOML file, the name of a built-in spec, or - for standard input.
Without one, the built-in "default" runs. After an interruption, the same
command goes on from where the run was.`,
		Example: `  parlab run --out runs/first
  parlab run tips --out runs/tips
  parlab run study.toml --estimate
  parlab run study.toml --out runs/study --extend
  parlab run study.toml --out runs/big --shard 3/8
  parlab run study.toml --out runs/big --slurm 100 --time 2:00:00`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec(spec.Run),
		RunE:              f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the run's folder")
	specSeedFlag(cmd, &f.seed)
	workersFlag(cmd, &f.options.Workers)
	flags.BoolVar(&f.options.Force, "force", false, "replace another run in the folder, or write beside other files")
	flags.BoolVar(&f.options.Extend, "extend", false, "keep the folder's finished run, and play only what the spec has gained since")
	flags.BoolVar(&f.options.AnyBuild, "any-build", false, "with --extend, also keep a run that another build of parlab made")
	flags.StringVar(&f.shard, "shard", "", "do only share `I/N` of the run, with I from 1")
	flags.BoolVar(&f.estimate, "estimate", false, "play a sample only, and print the run's rows, disk space and CPU time")
	f.slurm.add(cmd)
	cmd.MarkFlagsMutuallyExclusive("shard", "estimate", "slurm")
	cmd.MarkFlagsMutuallyExclusive("extend", "estimate", "slurm")
	_ = cmd.MarkFlagDirname("out") // the flag exists
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) (err error) {
	if f.out == "" && !f.estimate {
		return usererr.Errorf("the run needs a folder; name one with --out")
	}
	if err := f.slurm.check(cmd); err != nil {
		return err
	}
	if cmd.Flags().Changed("shard") {
		if f.options.Shard, err = experiments.ParseShard(f.shard); err != nil {
			return err
		}
	}
	study, err := loadSpec(cmd, args, "default", experiments.Load, experiments.Parse)
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("seed") {
		study.Seed = f.seed
	}
	switch {
	case f.estimate:
		return estimate(cmd, study)
	case cmd.Flags().Changed("slurm"):
		return f.slurm.submit(cmd, study, f.out, f.options)
	}
	summary, err := study.Run(cmd.Context(), f.out, f.options)
	fmt.Fprint(cmd.OutOrStdout(), summary)
	return err
}
