package measure

import (
	"math"
	"slices"
	"testing"
)

func draw[K key](d Distribution) []K {
	keys := make([]K, 100_000)
	generate(keys, d, 0)
	return keys
}

func TestFloatsHaveTheirMoments(t *testing.T) {
	for d, want := range map[Distribution][2]float64{Unit: {0.5, 1.0 / 3}, Normal: {0, 1}} {
		var mean, square float64
		keys := draw[float32](d)
		for _, k := range keys {
			mean += float64(k) / float64(len(keys))
			square += float64(k*k) / float64(len(keys))
		}
		if math.Abs(mean-want[0]) > 0.02 || math.Abs(square-want[1]) > 0.02 {
			t.Errorf("%s: mean %v and mean square %v, want %v", d, mean, square, want)
		}
	}
}

func TestZipfWeighsRankKByOneOverK(t *testing.T) {
	counts := map[uint64]float64{}
	for i := range uint64(500_000) {
		counts[zipfRank(i)]++
	}
	for _, rank := range []uint64{2, 3, 7, 15} {
		if ratio := counts[1] / counts[rank] / float64(rank); math.Abs(ratio-1) > 0.1 {
			t.Errorf("rank 1 came %v times and rank %d %v times", counts[1], rank, counts[rank])
		}
	}
}

func TestFewAndSorted(t *testing.T) {
	few := draw[uint64](Few)
	slices.Sort(few)
	if n := len(slices.Compact(few)); n != 16 {
		t.Errorf("few has %d values", n)
	}
	if !slices.IsSorted(draw[int32](Sorted)) || !slices.IsSorted(draw[uint64](Sorted)) || !slices.IsSorted(draw[float64](Sorted)) {
		t.Error("sorted is not")
	}
}

func TestRepeatsAndGaps(t *testing.T) {
	repeats := draw[uint32](Repeats)
	slices.Sort(repeats)
	if n := len(slices.Compact(repeats)); n != 201 {
		t.Errorf("repeats has %d values", n)
	}
	if n := len(slices.DeleteFunc(draw[float64](Gaps), math.IsNaN)); n < 98_800 || n > 99_200 {
		t.Errorf("gaps has %d numbers", n)
	}
}
