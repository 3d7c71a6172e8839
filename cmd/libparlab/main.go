// Libparlab is the gym behind a C interface, for the Python package in
// env/python, which builds it with -buildmode=c-shared and ships it. The two
// change together, so the interface is no promise to other callers.
//
// No call panics, and none keeps a Go pointer in C: objects are named by handles
// that are never reused. Rare operations speak JSON. A step crosses the border
// once for a whole vector, and works in memory that the caller lent beforehand.
package main

import (
	_ "github.com/parlab/parlab/env/tidy"
	_ "github.com/parlab/parlab/env/tiles"
)

func main() {}
