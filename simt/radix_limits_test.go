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

// One key more in a bin, and the finish must leave the work to the passes.
func TestLargestBinOfTheFinish(t *testing.T) {
	for ties, wantPasses := range map[int]bool{1023: false, 1024: true} {
		// The other keys lie far away, in the bins of other threads.
		input := make([]uint64, ties+20)
		for i, key := range random[uint64](20) {
			input[50*i] = key | 1<<63
		}
		config := simt.Config{Limits: simt.NVIDIA(), Tuning: lanesort.Tuning{Algorithm: lanesort.Hybrid, WorkgroupSize: 128, KeysPerThread: 6}}
		ran := mustSort(t, config, sortPairs[uint32](input)).Kernels
		if ran["finish"] == 0 || ran["onesweep"] > 0 != wantPasses {
			t.Errorf("%d ties: ran %v", ties, ran)
		}
	}
}
