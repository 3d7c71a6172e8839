package puzzlefile

// Capacity returns what a container holds, if the options or the entry's own
// row said so, or else zero. Whoever writes the puzzle out must say it again.
func (e *Entry) Capacity() int { return e.frame.Capacity }
