package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments/campaign"
	"github.com/parlab/parlab/internal/spec"
)

func campaignCommand() *cobra.Command {
	var (
		out, file string
		seed      uint64
		options   campaign.Options
	)
	cmd := &cobra.Command{
		Use:   "campaign [SPEC] --out DIR",
		Short: "See what a change of rules would do, with simulated people who play a pack over days",
		Long: "Play a pack with simulated people, under each of the spec's scenarios, and write their log with a report.\n" +
			"\nSPEC is a TOML file, the name of a built-in spec, or - for standard input.\nWithout one, the built-in \"what-if\" is played.",
		Example:           "  parlab campaign what-if --out runs/what-if\n  parlab campaign what-if --file packs/mine --out runs/mine",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSpec(spec.Campaign),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := loadSpec(cmd, args, "what-if", campaign.Load, campaign.Parse)
			if err != nil {
				return err
			}
			if job.File = file; cmd.Flags().Changed("seed") {
				job.Seed = seed
			}
			summary, err := job.Run(cmd.Context(), out, options)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), summary)
			return err
		},
	}
	folderFlags(cmd, &out, &options.Workers, &options.Force)
	specSeedFlag(cmd, &seed)
	cmd.Flags().StringVar(&file, "file", "", "a pack, or any `FILE` of levels, to play in place of the spec's")
	return cmd
}
