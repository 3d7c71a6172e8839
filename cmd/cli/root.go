package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/internal/usererr"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "parlab",
		Short:         "A lab for puzzle difficulty, with a proved par behind every score",
		Example:       "  parlab run --out runs/first\n  parlab solve 'ABB/BAAA/B/-'",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addGroup(root, "Run an experiment", initCommand(), runCommand(), compareCommand(), trainCommand(), statusCommand(), mergeCommand())
	addGroup(root, "Design levels", tuneCommand(), serveCommand(), logsCommand(), fitCommand(), campaignCommand())
	addGroup(root, "Take results elsewhere", reportCommand(), exportCommand())
	addGroup(root, "Work with puzzles", generateCommand(), solveCommand(), measureCommand(), verifyCommand(), gradeCommand(), playCommand())
	root.AddCommand(listCommand(), tablesCommand(), versionCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, command := range commands {
		command.GroupID = title
		root.AddCommand(command)
	}
}

// shield keeps a room that starts with an empty shelf from being read as a flag.
func shield(args []string) []string {
	shielded := make([]string, len(args)) // never nil, which cobra takes to mean os.Args
	for i, arg := range args {
		shielded[i] = arg
		if strings.HasPrefix(arg, "-/") {
			shielded[i] = " " + arg
		}
	}
	return shielded
}

// shorten cuts the arguments that cobra's message repeats to the length that an
// error may quote.
func shorten(message string, args []string) string {
	for _, arg := range args {
		_, value, _ := strings.Cut(arg, "=")
		for _, text := range []string{arg, value} {
			if short := usererr.Quote(text); short != strconv.Quote(text) {
				message = strings.NewReplacer(strconv.Quote(text), short, text, short).Replace(message)
			}
		}
	}
	return message
}
