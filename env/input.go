package env

// Input reads a game's puzzles and routes in the forms that people bring.
type Input struct{}
