// Package env is one gym over every puzzle game, and the contract that a game
// fulfils to join it.
//
// Four layers keep rules, play and randomness apart:
//
//   - A [State] is one position, and all that a game says about its rules.
//   - A [Puzzle] is a first position with what a solver proved about it.
//   - An [Episode] is one play of a puzzle. Undo, restart, hints, counting and
//     rewards live here and nowhere else.
//   - An [Env] draws puzzles from a seed and speaks in numbers: observations,
//     masks and action numbers. A [Vector] steps many of them in one call.
//
// The same seed and the same actions give the same results on every machine.
// An illegal action changes nothing and says so. A plain move allocates
// nothing.
//
// Games register themselves when imported:
//
//	import _ "github.com/parlab/parlab/env/tidy"
//
// A [Game], a [Preset] and a [Puzzle] are read-only, and goroutines may share
// them. Everything else belongs to one goroutine at a time; Clone makes a copy
// for another.
package env

import "github.com/parlab/parlab/internal/usererr"

// ErrBadInput matches, under errors.Is, every error in this module that a
// caller's puzzle, option or file caused, as opposed to a failure of the machine.
var ErrBadInput = usererr.ErrInput
