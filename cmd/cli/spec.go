package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/internal/specfile"
)

// loadSpec reads a command's SPEC: a file, a built-in, "-" for standard input,
// or else the built-in called usual.
func loadSpec[S any](cmd *cobra.Command, args []string, usual string, load, parse func(string) (*S, error)) (*S, error) {
	switch {
	case len(args) == 0:
		return load(usual)
	case args[0] != "-":
		return load(args[0])
	}
	text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), specfile.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return parse(string(text))
}

// completeSpec offers files, and the built-in specs of one kind, as a command's first argument.
func completeSpec(kind specfile.Kind) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return specfile.Names(kind), cobra.ShellCompDirectiveDefault
	}
}
