package experiments

import "testing"

// LimitOpenFiles makes merges believe in that limit until the test ends.
func LimitOpenFiles(t *testing.T, limit uint64) {
	openFileLimit = func() uint64 { return limit }
	t.Cleanup(func() { openFileLimit = systemOpenFileLimit })
}

// EstimateWithin is Estimate with another time limit.
var EstimateWithin = (*Study).estimate

// ErrOutOfTime, as the cause of a context's end, ends an estimate's time at once.
var ErrOutOfTime = errOutOfTime

// LimitBlocks makes blocks of about that many episodes until the test ends.
func LimitBlocks(t *testing.T, episodes int64) {
	usual := blockEpisodes
	blockEpisodes = episodes
	t.Cleanup(func() { blockEpisodes = usual })
}

// SetBlocks is LimitBlocks for good.
func SetBlocks(episodes int64) { blockEpisodes = episodes }
