package hostsort

import (
	"context"
	"math/bits"
	"sort"

	"github.com/lanesort/lanesort/internal/workers"
)

// A comparison costs about as much as a whole key does in a numeric sort, and an
// element takes many, so much less work is worth sharing.
const comparisonWeight = 16

// SortShared sorts x on all workers, with a buffer of its length.
func (c Comparison[E]) SortShared(pool *workers.Pool, x []E) {
	parts := len(x) / max(1, limits.grain/comparisonWeight)
	if parts < 2 || pool.Free() < 2 {
		c.Sort(x)
		return
	}
	sorted := c.leadingRun(x)
	if sorted == len(x) {
		return
	}
	parts = 1 << (bits.Len(uint(min(parts, chunksPerWorker*pool.Workers()))) - 1)
	start := func(part int) int {
		lo, _ := share(len(x), parts, part)
		return lo
	}
	src, dst := x, make([]E, len(x))
	// A round only reads src, so that is whole even if the round panics.
	defer func() {
		if &src[0] != &x[0] {
			forAll(pool, parts, func(i int) { copy(x[start(i):], src[start(i):start(i+1)]) })
		}
	}()
	forAll(pool, parts, func(i int) {
		lo, hi := start(i), start(i+1)
		c.mergeSort(x[lo:hi], max(1, sorted-lo), dst[lo:hi])
	})

	// Part i of a round's output takes fromA[i][0] to fromA[i][1] of the left run.
	fromA := make([][2]int, parts)
	for width := 1; width < parts; width *= 2 {
		runs := func(part int) (a, b []E, done, end int) {
			first := part &^ (2*width - 1)
			lo, middle, hi := start(first), start(first+width), start(first+2*width)
			return src[lo:middle], src[middle:hi], start(part) - lo, start(part+1) - lo
		}
		for i := range parts {
			a, b, done, end := runs(i)
			taken := 0
			if done > 0 {
				taken = fromA[i-1][1]
			}
			fromA[i] = [2]int{taken, taken + c.mergePath(a[taken:], b[done-taken:], end-done)}
		}
		forAll(pool, parts, func(i int) {
			a, b, done, end := runs(i)
			lo, hi := fromA[i][0], fromA[i][1]
			c.merge(dst[start(i):start(i+1)], a[lo:hi], b[done-lo:end-hi])
		})
		src, dst = dst, src
	}
}

// mergePath returns how many of the first n elements of the merge come from a.
// The answer is in range whatever the comparison says.
func (c Comparison[E]) mergePath(a, b []E, n int) int {
	least, most := max(0, n-len(b)), min(n, len(a))
	return least + sort.Search(most-least, func(i int) bool {
		return c.less(&b[n-least-i-1], &a[least+i])
	})
}

// forAll is a [workers.Pool.For] that nothing cancels.
func forAll(pool *workers.Pool, n int, body func(i int)) {
	_ = pool.For(context.Background(), n, body) // only a context makes For fail
}
