package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments/specs"
	"github.com/parlab/parlab/internal/atomicfile"
	"github.com/parlab/parlab/internal/spec"
	"github.com/parlab/parlab/internal/usererr"
)

func initCommand() *cobra.Command {
	var out string
	var force bool
	cmd := &cobra.Command{
		Use:   "init [NAME]",
		Short: "Print a commented spec to edit",
		Long: `Print a commented spec to edit: a small study that explains every key, or else
the built-in spec of that name, for run, tune or train.`,
		Example: "  parlab init > study.toml\n  parlab init tips --out tips.toml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			builtin, err := spec.FindBuiltin(specs.Files(), append(args, "starter")[0])
			if err != nil {
				return err
			}
			if out == "" {
				_, err := fmt.Fprint(cmd.OutOrStdout(), builtin.Text)
				return err
			}
			if _, err := os.Lstat(out); err == nil && !force {
				return usererr.Errorf("%s is there already; choose another name, or add --force to replace it", out)
			}
			return atomicfile.WriteBytes(out, []byte(builtin.Text))
		},
	}
	for _, builtin := range spec.Builtins(specs.Files()) {
		cmd.ValidArgs = append(cmd.ValidArgs, cobra.CompletionWithDesc(builtin.Name, builtin.About))
	}
	cmd.Flags().StringVar(&out, "out", "", "write the spec to this `FILE` instead")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it is there")
	return cmd
}
