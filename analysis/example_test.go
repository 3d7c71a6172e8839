package analysis_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/parlab/parlab/analysis"
)

func ExampleReport() {
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS("testdata/run")); err != nil {
		log.Fatal(err)
	}
	table, err := analysis.Report(context.Background(), dir)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(table)
	_ = os.RemoveAll(dir)
	// Output:
	//           tidy-daily
	// puzzles           20
	// mean par        20.9
	// solved, and moves over par
	//   exact   100%   0.0
}

func ExampleSummarize() {
	rows, err := analysis.Summarize(context.Background(), "testdata/run")
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range rows {
		if row.Metric == "par" && row.Statistic == "mean" && row.Slice == "" {
			fmt.Printf("%s: mean par %.1f over %d puzzles\n", row.Set, row.Estimate, row.Puzzles)
		}
	}
	// Output: tidy-daily: mean par 20.9 over 20 puzzles
}
