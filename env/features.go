package env

// Features describe a position to the learner, which guesses the moves left as
// the game's Score plus one learned weight for each feature that is present.
// Score should err low, since weights are never negative unless a position has over 500 features.
type Features struct {
	// For returns the features of positions like s, or an error if the game has
	// none for that size.
	For func(s State) (*FeatureSet, error)
}

// A FeatureSet numbers the features of one family of positions. It is
// read-only, and goroutines may call its functions at once.
type FeatureSet struct {
	// Name tells the family from the game's others: "4x4". Models record it, so
	// a set whose numbers change their meaning needs a new name.
	Name string
	// Size is the number of features.
	Size int
	// Present appends the features of s, each from 0 to Size−1. One that is
	// appended twice counts twice. A solved position has none.
	Present func(s State, buf []int32) []int32
	// Compile, which may be left out, returns a faster way to the same guesses.
	Compile func(weights []int16) Guesser
}

// GuessUnit is one move, in weights and guesses. They are whole numbers, so
// that every processor ranks positions alike.
const GuessUnit = 64

// A Guesser guesses the moves left under fixed weights. Goroutines may share it.
type Guesser interface {
	// Guess returns the guess for s.
	Guess(s State) int32
	// Options appends the legal moves of s in ascending order, given its guess
	// and the move that led to it, or NoMove. It may omit one that undoes last.
	Options(s State, guess int32, last Action, buf []Option) []Option
}

// An Option is a move, and the guess for the position that it leads to.
type Option struct {
	Move  Action
	Guess int32
}
