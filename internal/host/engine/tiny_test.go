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

func TestTinySegmentsOfStrings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Zero bytes tie with the padding of a prefix, and the stem fills most of one.
		stem, descending := rapid.SampledFrom([]string{"", "abc", "abcdef"}).Draw(t, "stem"), rapid.Bool().Draw(t, "descending")
		segments := rapid.SliceOfN(rapid.SliceOfN(rapid.StringMatching("[\x00a]{0,3}"), 0, tiny+2), 1, 5).Draw(t, "segments")
		input, offsets := []string{}, []int{0}
		var want []uint32
		for _, segment := range segments {
			for _, key := range segment {
				input, want = append(input, stem+key), append(want, uint32(len(want)))
			}
			offsets = append(offsets, len(input))
		}
		keys, values := slices.Clone(input), slices.Clone(want)
		for i, end := range offsets[1:] {
			slices.SortStableFunc(want[offsets[i]:end], func(a, b uint32) int {
				if descending {
					a, b = b, a
				}
				return cmp.Compare(input[a], input[b])
			})
		}
		j := job.Job{Op: job.OpSort, Values: words.Of(values), Layout: job.Layout{Segments: offsets}}
		if err := RunStrings(context.Background(), workers.Default(), &j, keys, descending); err != nil {
			t.Fatal(err)
		}
		alone := slices.Clone(input)
		j.Values = job.Words{}
		if err := RunStrings(context.Background(), workers.Default(), &j, alone, descending); err != nil || !slices.Equal(alone, keys) {
			t.Fatalf("without values: %q, %v; want %q", alone, err, keys)
		}
		for i, from := range want {
			if values[i] != from || keys[i] != input[from] {
				t.Fatalf("place %d has row %d, want %d", i, values[i], from)
			}
		}
	})
}
