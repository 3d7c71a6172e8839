package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/parlab/parlab/experiments"
	"github.com/parlab/parlab/internal/textio"
)

func statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "status DIR",
		Short:             "Show what of a run is done, running and failed",
		Example:           "  parlab status runs/big",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, shards, err := experiments.ReadStatus(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			printStatus(cmd.OutOrStdout(), run, shards)
			return nil
		},
	}
}

// Of more than listedShards, only those that are running, stopped or failed get a line.
const listedShards = 100

func printStatus(w io.Writer, run experiments.Status, shards []experiments.Status) {
	if len(shards) == 0 {
		printProgress(w, "run", run)
		if run.Damage != nil {
			fmt.Fprintln(w, "Give the same run command with --force to make its results again.")
		} else if run.State == experiments.Stopped || run.State == experiments.Failed {
			fmt.Fprintln(w, "Give the same run command again to go on.")
		}
		return
	}
	counts := map[experiments.State]int{}
	for _, shard := range shards {
		calm := shard.State == experiments.Done || shard.State == experiments.Queued || shard.State == experiments.Waiting
		if len(shards) <= listedShards || !calm {
			printProgress(w, "shard "+shard.Shard.String(), shard)
		}
		counts[shard.State]++
	}
	printProgress(w, "merge", experiments.Status{State: run.State, Job: run.Job, Log: run.Log, Damage: run.Damage})
	var tally []string
	for _, state := range []experiments.State{
		experiments.Done, experiments.Running, experiments.Queued, experiments.Waiting, experiments.Stopped, experiments.Failed,
	} {
		if counts[state] > 0 {
			tally = append(tally, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	fmt.Fprintf(w, "\n%d shards: %s; %d of %d episodes saved\n", len(shards), strings.Join(tally, ", "), run.Saved, run.Total)
	switch {
	case counts[experiments.Stopped]+counts[experiments.Failed] > 0:
		fmt.Fprintln(w, "Give the same run command again to go on.")
	case counts[experiments.Done] == len(shards) && run.State != experiments.Queued && run.State != experiments.Running:
		fmt.Fprintln(w, "Join them with 'parlab merge'.")
	}
}

func printProgress(w io.Writer, name string, s experiments.Status) {
	line := fmt.Sprintf("%-16s %-8s", name, s.State)
	if s.Total > 0 {
		line += fmt.Sprintf(" %3d%%  %d of %d episodes", 100*s.Saved/s.Total, s.Saved, s.Total)
	}
	if s.Job != "" {
		line += "  job " + s.Job
	}
	fmt.Fprintln(w, strings.TrimSpace(line))
	if s.Damage != nil {
		fmt.Fprintf(w, "    %v\n", s.Damage)
	}
	if s.Log != "" {
		fmt.Fprintf(w, "    log: %s\n", s.Log)
		for _, line := range lastWords(s.Log) {
			fmt.Fprintf(w, "    | %s\n", textio.Printable(line))
		}
	}
}

// lastWords returns the end of a log, but for a panic, its start instead of its stack.
func lastWords(path string) []string {
	const mostBytes, mostLines = 16 << 10, 5
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-mostBytes, io.SeekEnd) // a shorter file is read from its start
	data, _ := io.ReadAll(io.LimitReader(file, mostBytes))
	text := string(data)
	if stack := strings.LastIndex(text, "\n\ngoroutine "); stack >= 0 {
		text = text[:stack]
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return lines[max(len(lines)-mostLines, 0):]
}
