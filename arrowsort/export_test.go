package arrowsort

import "testing"

// LimitChunks makes a few strings too long for one chunk, until t ends.
func LimitChunks(t *testing.T, bytes int64) {
	before := maxChunkBytes
	t.Cleanup(func() { maxChunkBytes = before })
	maxChunkBytes = bytes
}

// Grain is the most rows that one worker reads at a time.
const Grain = grain
