// Package tidy is the shelf-sorting game.
package tidy
