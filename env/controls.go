package env

// Controls map keys and clicks on a game's [Picture] to its moves. Any field may
// be left out. A game without Controls is played by choosing from its legal moves.
type Controls struct {
	// Help says in one line how to move.
	Help string
	// Keys gives the move of a key: "left", "a". The letters e, h, n, p, q, r
	// and u belong to the actions that all games share.
	Keys map[string]Action
	// Touch returns the move that a click on a cell makes, or NoMove.
	Touch func(s State, row, column int) Action
	// Carry is for games in which a move takes two columns, one picked after the
	// other, and Ends is its inverse. Columns count from 0.
	Carry func(from, to int) Action
	Ends  func(move Action) (from, to int)
}
