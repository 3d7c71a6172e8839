package tidy

import "github.com/parlab/parlab/env"

var controls = &env.Controls{
	Help:  "pick a shelf, then another: click, type its number, or use arrows and space",
	Carry: Move,
	Ends:  SplitMove,
}
