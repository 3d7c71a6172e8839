package env

// Method is the way that people are taught to play a game.
type Method struct{}
