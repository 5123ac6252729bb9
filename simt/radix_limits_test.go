package simt_test

import (
	"testing"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/simt"
)

// Barrier ranking keeps a digit's count in 16 bits, under the lanes' own.
func TestLargestTileOfOneDigit(t *testing.T) {
	if testing.Short() {
		t.Skip("long input")
	}
	const threads, keys = 1024, 63
	input := make([]uint8, threads*keys+1)
	input[0] = 1
	mustSort(t, simt.Config{
		SubgroupWidth: 128, Limits: simt.Limits{WorkgroupBytes: 1 << 20, WorkgroupSize: threads},
		Tuning: oneSweep(lanesort.Barrier, threads, keys),
	}, sortPairs[uint32](input))
}
