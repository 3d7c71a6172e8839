package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments/tune"
	"github.com/parlab/parlab/internal/spec"
	"github.com/parlab/parlab/internal/usererr"
)

func tuneCommand() *cobra.Command {
	var (
		out     string
		seed    uint64
		effort  float64
		keep    string
		replace []string
		options tune.Options
	)
	cmd := &cobra.Command{
		Use:   "tune [SPEC] --out DIR",
		Short: "Fit a level pack to a difficulty curve",
		Long: "Fit a level pack to a difficulty curve, and write it with its plots and report.\n" +
			"\nSPEC is a TOML file, the name of a built-in spec, or - for standard input.\nWithout one, the built-in \"tidy-curve\" is tuned.\n" +
			"\nWith --keep, an earlier pack's levels stay where they are, but for those in --replace.\n" +
			"After you edit pack.csv by hand, --keep alone measures the changes and rewrites the other files.\nWithout --out, the pack is changed in its own folder.",
		Example: "  parlab tune tidy-curve --out packs/tidy\n  parlab tune my-curve.toml --effort 0.1 --out packs/draft --force\n" +
			"  parlab tune my-curve.toml --keep packs/mine --replace 12,40-42",
		Args: cobra.MatchAll(cobra.MaximumNArgs(1), func(cmd *cobra.Command, args []string) error {
			if keep == "" {
				return nil
			}
			if len(args) == 0 {
				return usererr.Errorf("--keep needs the spec that the pack was tuned from; name it before the flags")
			}
			return cmd.Flags().SetAnnotation("out", cobra.BashCompOneRequiredFlag, []string{"false"}) // the pack's own folder serves
		}),
		ValidArgsFunction: completeSpec(spec.Tune),
		RunE: func(cmd *cobra.Command, args []string) error {
			job, err := loadSpec(cmd, args, "tidy-curve", tune.Load, tune.Parse)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				job.Seed = seed
			}
			if cmd.Flags().Changed("effort") {
				job.Effort = effort
			}
			job.Keep, job.Replace = keep, strings.Join(replace, ",")
			summary, err := job.Run(cmd.Context(), out, options)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), summary)
			return err
		},
	}
	folderFlags(cmd, &out, &options.Workers, &options.Force)
	flags := cmd.Flags()
	specSeedFlag(cmd, &seed)
	flags.Float64Var(&effort, "effort", 0, "how many episodes to simulate: 0.1 gives a quick draft, and 1 gives rates within ±0.03")
	flags.StringVar(&keep, "keep", "", "an earlier pack, as its folder or its pack.csv, whose levels stay where they are")
	flags.StringArrayVar(&replace, "replace", nil, "levels of the kept pack to choose again, such as 12,40-42")
	return cmd
}
