package engine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

func TestTinySegmentsAmongLongerOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		longest := rapid.IntRange(1, tiny+2).Draw(t, "longest")
		shortest := rapid.SampledFrom([]int{0, longest}).Draw(t, "shortest")
		rare := rapid.SampledFrom([]int{longest, tinyBlock, tinyBlock + 1}).Draw(t, "rare length")
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		offsets := []int{r.IntN(3)}
		for i := range 4 + r.IntN(600) {
			length := shortest + r.IntN(longest-shortest+1)
			if r.IntN(200) == 0 {
				length = rare
			}
			offsets = append(offsets, offsets[i]+length)
		}
		n := offsets[len(offsets)-1] + 1
		// The greatest key ties with the padding.
		input, values, want := make([]uint64, n), make([]uint32, n), make([]uint32, n)
		for i := range input {
			input[i], values[i], want[i] = math.MaxUint64-r.Uint64N(4), uint32(i), uint32(i)
		}
		for i, end := range offsets[1:] {
			slices.SortStableFunc(want[offsets[i]:end], func(a, b uint32) int { return cmp.Compare(input[a], input[b]) })
		}
		keys := slices.Clone(input)
		j := job.Job{Op: job.OpSort, Keys: []job.Key{{Words: words.Of(keys)}}, Values: words.Of(values), Layout: job.Layout{Segments: offsets}}
		if err := Run(context.Background(), workers.Default(), &j); err != nil {
			t.Fatal(err)
		}
		for i, from := range want {
			if values[i] != from || keys[i] != input[from] {
				t.Fatalf("place %d has row %d, want %d", i, values[i], from)
			}
		}
	})
}
