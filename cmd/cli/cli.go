// Package cli is the parlab command line: flags in, one library call, text out.
// A program that registers games or agents of its own and then calls [Main]
// gets every command with those additions.
//
// Results go to standard output, and progress and messages to standard error.
// The exit code is 0 when the job is done, 2 for bad usage or input, and 1 for
// anything else.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/cmd/internal/progressbar"
	_ "github.com/parlab/parlab/env/tidy" // the built-in games
	_ "github.com/parlab/parlab/env/tiles"
	"github.com/parlab/parlab/internal/usererr"
)

// Main runs the command that the process's arguments name, and returns its exit code.
func Main() int {
	collectSeldom()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// Run is Main with the arguments and streams given.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(shield(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// Whatever fails before a command starts is a fault in the arguments.
	started := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(usererr.WithSpelling(progressbar.To(ctx, stderr), asFlag))
	if err != nil && !started {
		err = usererr.Errorf("%s\nSee '%s --help'.", shorten(err.Error(), args), cmd.CommandPath())
	}
	return report(err, stderr)
}

// errAnsweredNo ends a command with exit code 1 and no further message.
var errAnsweredNo = errors.New("the answer is no")

func report(err error, stderr io.Writer) (exitCode int) {
	switch {
	case err == nil, errors.Is(err, syscall.EPIPE):
		return 0
	case errors.Is(err, errAnsweredNo):
		return 1
	case err == context.Canceled: //nolint:errorlint // a wrapped one says how to go on
		err = errors.New("interrupted")
	}
	_, _ = fmt.Fprintln(stderr, "parlab:", err)
	if errors.Is(err, usererr.ErrInput) {
		return 2
	}
	return 1
}
