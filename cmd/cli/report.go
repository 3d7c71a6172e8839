package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/analysis"
	"github.com/parlab/parlab/analysis/store"
	"github.com/parlab/parlab/internal/outdir"
)

func reportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "report DIR",
		Short: "Draw a run's statistics, plots and report again",
		Long: "Report reads the tables of a finished run, and writes summary.arrow, summary.csv,\n" +
			"plots/ and report.html beside them. It plays nothing, and needs only the folder.\n" +
			"Given the folder of a pack or a training, it draws that again.",
		Example: "  parlab report runs/first",
		Args:    cobra.ExactArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			draw, err := drawing(cmd.Context(), args[0]) // before a lock is left in a stranger's folder
			if err != nil {
				return err
			}
			folder, err := outdir.Lock(args[0])
			if err != nil {
				return err
			}
			defer folder.Close()
			text, err := draw()
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
}

// drawing returns what redraws the folder of a pack, a training or a run.
func drawing(ctx context.Context, dir string) (draw func() (text string, err error), err error) {
	where := "The report is " + filepath.Join(dir, "report.html") + "\n"
	if pack, err := analysis.ReadPack(dir); !errors.Is(err, fs.ErrNotExist) {
		return func() (string, error) { return where, pack.Write(ctx, dir) }, err
	}
	if learning, err := analysis.ReadLearning(ctx, dir); !errors.Is(err, fs.ErrNotExist) {
		return func() (string, error) { return learning.Summary(), learning.Draw(ctx, dir) }, err
	}
	_, err = store.Open(dir)
	return func() (string, error) {
		table, err := analysis.Report(ctx, dir)
		return table + "\n" + where, err
	}, err
}
