// Parlab is a lab for puzzle difficulty. Run "parlab help" for its commands.
package main

import (
	"os"

	"github.com/parlab/parlab/cmd/cli"
)

func main() { os.Exit(cli.Main()) }
