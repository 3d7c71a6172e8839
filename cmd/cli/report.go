package cli

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/outdir"
)

func init() { commands = append(commands, reportCommand) }

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Draw a run's statistics, plots and report again",
		Long: "Report reads the tables of a finished run, and writes summary.arrow, summary.csv,\n" +
			"plots/ and report.html beside them. It plays nothing, and needs only the folder.",
		Example: "  parlab report runs/first",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			if _, err := store.Open(dir); err != nil { // before a lock is left in a stranger's folder
				return err
			}
			folder, err := outdir.Lock(dir)
			if err != nil {
				return err
			}
			defer folder.Close()
			table, err := analysis.Report(cmd.Context(), dir)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%sThe report is %s\n", table, filepath.Join(dir, "report.html"))
			return err
		},
	}
}
