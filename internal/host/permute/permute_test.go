package permute

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

func indices(n int) []uint32 {
	perm := make([]uint32, n)
	layout.Iota(perm, 0)
	return perm
}

func shuffled(n int) []uint32 {
	perm := indices(n)
	rand.New(rand.NewPCG(3, uint64(n))).Shuffle(n, func(i, j int) { perm[i], perm[j] = perm[j], perm[i] })
	return perm
}

func TestInPlace(t *testing.T) {
	for n := range 100 {
		reversed, rotated := indices(n), indices(n)
		slices.Reverse(reversed)
		rotated = slices.Concat(rotated[min(n, 1):], rotated[:min(n, 1)])
		for _, perm := range [][]uint32{indices(n), reversed, rotated, shuffled(n)} {
			x := indices(n)
			if err := InPlace(t.Context(), x, job.Words{U32: slices.Clone(perm)}); err != nil || !slices.Equal(x, perm) {
				t.Fatalf("InPlace by %v gave %v", perm, x)
			}
		}
	}
}

func TestInPlaceStopsWithEachElementInItsSegment(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, length := range []int{3, 20, 1000, 2 * layout.BatchKeys} {
		x := indices(4 * layout.BatchKeys)
		perm := slices.Clone(x)
		for segment := range slices.Chunk(perm, length) {
			rand.Shuffle(len(segment), func(i, j int) { segment[i], segment[j] = segment[j], segment[i] })
		}
		if err := InPlace(ctx, x, job.Words{U32: slices.Clone(perm)}); !errors.Is(err, context.Canceled) || slices.Equal(x, perm) {
			t.Fatalf("segments of %d were not stopped: %v", length, err)
		}
		for segment := range slices.Chunk(x, length) {
			slices.Sort(segment)
		}
		if !slices.Equal(x, indices(len(x))) {
			t.Errorf("segments of %d lost an element", length)
		}
	}
}

func TestApplyBothMovesBothAndKeepsNothing(t *testing.T) {
	for _, n := range []int{1, 100, layout.MinShared + 1} {
		swapped := indices(n)
		swapped[n/3], swapped[n-1] = swapped[n-1], swapped[n/3]
		for i, perm := range [][]uint32{indices(n), swapped, swapped, shuffled(n), shuffled(n)} {
			pool, a, b := workers.NewPool(1+i%2*3), indices(n), indices(n)
			err := ApplyBoth(t.Context(), pool, a, b, job.Words{U32: slices.Clone(perm)})
			if err != nil || !slices.Equal(a, perm) || !slices.Equal(b, perm) {
				t.Fatalf("permutation %d of %d elements was not applied: %v", i, n, err)
			}
			if slices.Max(workers.BorrowTyped[uint32](pool, n).Words) != 0 {
				t.Errorf("permutation %d of %d elements left some in idle scratch", i, n)
			}
		}
	}
}
