package env

// Features describe a position to the learner.
type Features struct{}
