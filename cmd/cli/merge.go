package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments"
)

func mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "merge DIR",
		Short: "Join a run's finished shards, and draw its report",
		Long: `Join a run's finished shards, and draw its report.

The tables are the same bytes as those of a run on one machine. Shards that are
missing, damaged or from another run are named, and nothing is merged.`,
		Example:           "  parlab merge runs/big",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			summary, err := experiments.Merge(cmd.Context(), args[0])
			fmt.Fprint(cmd.OutOrStdout(), summary)
			return err
		},
	}
}
