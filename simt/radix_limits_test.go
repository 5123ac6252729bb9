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

// In fixed point the values nearest to zero are all alike. Here they have a
// finishing tile to themselves, whose range is so narrow that its tags look exact.
func TestFinishTellsTinyFloatsApart(t *testing.T) {
	for _, sign := range []float32{1, -1} {
		var input []float32
		for _, i := range falling(50) {
			step := float32(i + 1)
			input = append(input, sign*step*1e-20, sign*(0.5+step*1e-5), sign*(0.9+step*1e-5))
		}
		config := simt.Config{Tuning: lanesort.Tuning{Algorithm: lanesort.Hybrid, Ranking: lanesort.Barrier, WorkgroupSize: 32, KeysPerThread: 1}}
		const onePass = 5 // tiles
		if ran := mustSort(t, config, sortPairs[uint32](input)).Kernels; ran["finish"] < 2 || ran["onesweep"] != onePass {
			t.Errorf("ran %v", ran)
		}
	}
}
