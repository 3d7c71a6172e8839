package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments/specs"
	"github.com/parlab/parlab/internal/spec"
)

// loadSpec reads a command's SPEC: a file, a built-in, "-" for standard input,
// or else the built-in called usual. Input may block and a spec may name huge
// files, so an interrupt leaves the reading behind instead of waiting for it.
func loadSpec[S any](cmd *cobra.Command, args []string, usual string, load, parse func(string) (*S, error)) (*S, error) {
	var loaded *S
	done := make(chan error, 1)
	go func() {
		var err error
		loaded, err = readSpec(cmd.InOrStdin(), args, usual, load, parse)
		done <- err
	}()
	select {
	case err := <-done:
		return loaded, err
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	}
}

func readSpec[S any](stdin io.Reader, args []string, usual string, load, parse func(string) (*S, error)) (*S, error) {
	switch {
	case len(args) == 0:
		return load(usual)
	case args[0] != "-":
		return load(args[0])
	}
	text, err := io.ReadAll(io.LimitReader(stdin, spec.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return parse(string(text))
}

// completeSpec offers files, and the built-in specs of one kind, as a command's first argument.
func completeSpec(kind spec.Kind) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return spec.Names(specs.Files(), kind), cobra.ShellCompDirectiveDefault
	}
}
