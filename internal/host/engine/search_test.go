package engine

import (
	"math"
	"slices"
	"sort"
	"testing"

	"pgregory.net/rapid"
)

func TestSearchTableCountsBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		distinct := rapid.SliceOfN(rapid.Uint64(), 1, 100).Draw(t, "bounds")
		copies := rapid.SampledFrom([]int{1, 2, math.MaxUint16 / len(distinct)}).Draw(t, "copies")
		bounds := slices.Sorted(slices.Values(slices.Repeat(distinct, copies)))
		ordered := []uint64{0, math.MaxUint64}
		for _, bound := range distinct {
			ordered = append(ordered, bound-1, bound, bound+1)
		}
		counts := make([]uint16, len(ordered))
		newSearchTable(bounds).search(counts, ordered)
		for i, word := range ordered {
			if want := sort.Search(len(bounds), func(j int) bool { return bounds[j] > word }); int(counts[i]) != want {
				t.Fatalf("word %d: got %d, want %d", word, counts[i], want)
			}
		}
	})
}
