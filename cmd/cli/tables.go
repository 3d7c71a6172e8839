package cli

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/env"
	"github.com/parlab/parlab/internal/solvercache"
)

func tablesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tables",
		Short: "Build, show or clear the solver's tables",
		Long: `Build, show or clear the solver's tables. A table is built when it is first needed, so
none of this is required. They live in the user's cache folder, or in PARLAB_CACHE.`,
		Example: "  parlab tables\n  parlab tables build tiles-4x4 --tables large\n  parlab tables clear",
		Args:    cobra.NoArgs,
		RunE:    showTables,
	}
	cmd.AddCommand(buildTablesCommand(),
		&cobra.Command{Use: "show", Short: "List the cached tables", Example: "  parlab tables show", Args: cobra.NoArgs, RunE: showTables},
		&cobra.Command{Use: "clear", Short: "Remove the cached tables", Example: "  parlab tables clear", Args: cobra.NoArgs, RunE: clearTables},
	)
	return cmd
}

func buildTablesCommand() *cobra.Command {
	var tier env.Tables
	cmd := &cobra.Command{
		Use:               "build [PRESET...]",
		Short:             "Build the tables that some presets need, or all",
		Example:           "  parlab tables build\n  parlab tables build tiles-5x5 --tables large",
		ValidArgsFunction: completePreset(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, names []string) error {
			presets, err := presetsOrAll(names)
			if err != nil {
				return err
			}
			for _, p := range presets {
				if prepare := p.Game().Prepare; prepare != nil {
					if err := prepare(cmd.Context(), p.Goal, tier); err != nil {
						return err
					}
				}
			}
			return showTables(cmd, nil)
		},
	}
	tablesFlag(cmd, &tier)
	return cmd
}

func presetsOrAll(names []string) (presets []*env.Preset, err error) {
	if len(names) == 0 {
		for _, g := range env.Games() {
			presets = append(presets, g.Presets...)
		}
	}
	for _, name := range names {
		p, err := env.FindPreset(name)
		if err != nil {
			return nil, err
		}
		presets = append(presets, p)
	}
	return presets, nil
}

func showTables(cmd *cobra.Command, _ []string) error {
	dir, files, err := solvercache.List()
	if err != nil {
		return err
	}
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d tables in %s\n", len(files), dir)
	for _, file := range files {
		fmt.Fprintf(w, "%s\t%6.1f MB\n", file.Name, float64(file.Bytes)/1e6)
	}
	return w.Flush()
}

func clearTables(cmd *cobra.Command, _ []string) error {
	dir, files, err := solvercache.List()
	if err != nil {
		return err
	}
	for _, file := range files {
		if err := os.Remove(file.Path); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "removed %d tables from %s\n", len(files), dir)
	return err
}
