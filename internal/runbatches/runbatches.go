// Package runbatches lets the runner compress and copy the batches of a run's tables, which
// package store owns, without store exporting names that every later release would have to keep.
package runbatches

// Access is set by package store, as it starts. Its methods take store's own types, which
// cannot be named here without an import cycle, so a user asserts it to the methods it needs.
var Access any
