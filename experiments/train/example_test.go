package train_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	_ "github.com/parlab/parlab/env/tiles"
	"github.com/parlab/parlab/experiments/train"
)

func Example() {
	spec, err := train.Parse(`
		[train]
		preset = "tiles-3x3"
		updates = 100_000
		test_puzzles = 50
		test_beams = [10]
	`)
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "model")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	summary, err := spec.Run(context.Background(), dir, train.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(strings.ReplaceAll(summary, dir+string(os.PathSeparator), ""))
	// Output:
	// updates  beam  solved  moves  excess  over par
	//         0    10   50/50  36.20   14.96       70%
	//    106496    10   50/50  23.40    2.16       10%
	//
	// model: learner.model
}
