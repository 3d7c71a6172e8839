package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/internal/job"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Draw a run's statistics, plots and report again",
		Long: "Read the tables of a finished run, and write summary.arrow, summary.csv,\n" +
			"plots/ and report.html beside them. It plays nothing, and needs only the folder.\n" +
			"Given the folder of any other job, it draws that again.",
		Example: "  parlab report runs/first",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := job.Lock(args[0])
			if err != nil {
				return err
			}
			defer folder.Close()
			text, err := analysis.Report(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			page := filepath.Join(args[0], "report.html")
			if _, err := os.Stat(page); err == nil { // a training has none
				text += "\nThe report is " + page + "\n"
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
}
