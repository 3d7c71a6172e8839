package env

// Controls maps keys and clicks to a game's moves.
type Controls struct{}
