package cli

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/cmd/internal/bulk"
	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/textio"
)

func verifyCommand() *cobra.Command {
	job := bulk.Verifying{Search: env.Search{Threads: runtime.GOMAXPROCS(0)}}
	cmd := &cobra.Command{
		Use:   "verify PUZZLE ROUTE",
		Short: "Replay a route, and compare it with par",
		Long: `Replay a route, and say where it first goes wrong or how far over par it is.
The exit code is 0 if it solves the puzzle, and 1 if not.

PUZZLE may be a file that holds one puzzle, and ROUTE may be - for standard input.
Tiles: LLD, lld, L2D, "left left down" or the tiles' numbers. Tidy: 1>3, "1 -> 3" or (1,3).`,
		Example: `  parlab verify 'ABB/BAAA/B/-' '1>3 2>1 2>3'
  parlab verify '1 2 3/4 5 6/0 7 8' R2 --moves gap`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return verify(cmd, job, args) },
	}
	var conventions []string
	for _, g := range env.Games() {
		if g.Input != nil {
			for _, c := range g.Input.Conventions {
				conventions = append(conventions, c.Name)
			}
		}
	}
	choiceFlag(cmd, &job.Convention, "moves", "", "the `STYLE` in which the route is written: "+strings.Join(conventions, ", "), conventions...)
	tablesFlag(cmd, &job.Search.Tables)
	budgetFlags(cmd, &job.Options.Nodes, &job.Search.Time, usualTimeLimit)
	readingFlags(cmd, &job.Options)
	return cmd
}

func verify(cmd *cobra.Command, job bulk.Verifying, args []string) error {
	source, err := findPuzzles(cmd, args[:1])
	if err != nil {
		return err
	}
	route := []byte(strings.Join(args[1:], " "))
	if string(route) == "-" {
		route, err = textio.ReadAll(standardInput, textio.Until(cmd.Context(), cmd.InOrStdin()))
	}
	if err != nil {
		return err
	}
	verdict, err := job.Run(cmd.Context(), source, string(route))
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), strings.Join(verdict.Lines, "\n")); err != nil || verdict.Solves {
		return err
	}
	return errAnsweredNo
}
