package cli

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/parlab/parlab/internal/testenv"
)

// commandsUnder returns the commands below parent, at any depth.
func commandsUnder(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = slices.Concat(all, []*cobra.Command{cmd}, commandsUnder(cmd))
	}
	return all
}

func TestPromisedCommands(t *testing.T) {
	var have []string
	for _, cmd := range commandsUnder(rootCommand()) {
		name := strings.TrimPrefix(cmd.CommandPath(), "parlab ")
		have = append(have, name)
		cmd.InitDefaultHelpFlag() // which also brings in the inherited flags
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { have = append(have, flagFeatures(name, flag)...) })
	}
	testenv.Promised(t, "commands", have)
}

// flagFeatures returns a line for each thing that a script could rely on. Only a
// flag that may be left out has a default, so to require it loses a line.
func flagFeatures(command string, flag *pflag.Flag) []string {
	long := command + " --" + flag.Name
	lines := []string{long, long + " " + flag.Value.Type()}
	if flag.Annotations[cobra.BashCompOneRequiredFlag] == nil {
		lines = append(lines, fmt.Sprintf("%s = %q", long, flag.DefValue))
	}
	if flag.Shorthand != "" {
		short := command + " -" + flag.Shorthand
		lines = append(lines, short, short+" is --"+flag.Name)
	}
	return lines
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range commandsUnder(rootCommand()) {
		if !cmd.HasExample() {
			t.Errorf("the help of %s has no example", cmd.CommandPath())
		}
	}
}
