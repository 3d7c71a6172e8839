package cli_test

import (
	"context"
	"fmt"
	"os"

	"github.com/parlab/parlab/cmd/cli"
)

func ExampleRun() {
	args := []string{"verify", "ABB/BAAA/B/-", "1>3 2>1 2>3"}
	fmt.Println("exit", cli.Run(context.Background(), args, os.Stdin, os.Stdout, os.Stderr))
	// Output:
	// solved in 3 moves, which is par
	// exit 0
}
