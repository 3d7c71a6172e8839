// Package tidy is the shelf-sorting game. Importing it registers the game
// "tidy" and its presets with package env.
//
// A room is written in shelves, each from the bottom up, with - for an empty
// one: "ABB/BAAA/B/-", or in words, "jar mug mug/mug jar jar jar/mug/-". A move
// names two shelves, counted from 1, so "1>3 2>1 2>3" solves that room.
//
// A solution that is called optimal or unsolvable is proved so. The search
// needs no tables, and the same room and node budget always give the same route.
package tidy
