// Package countdown tests that a game's own options reach every command. Its game
// would show in other tests' lists of flags and columns, so it stands apart.
package countdown
