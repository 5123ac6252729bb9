package compare

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// grain is the least that one worker is given. A comparison costs about as much
// as a whole key does in a numeric sort, and an element takes many.
const grain = layout.BatchKeys / 16

// partsPerWorker lets the other workers make up for one that is held up.
const partsPerWorker = 4

// SortShared is Sort on all workers.
func (c Comparison[E]) SortShared(pool *workers.Pool, x []E) {
	parts := len(x) / grain
	if parts < 2 || pool.Free() < 2 {
		c.Sort(x)
		return
	}
	sorted := c.leadingRun(x)
	if sorted == len(x) {
		return
	}
	parts = 1 << (bits.Len(uint(min(parts, partsPerWorker*pool.Workers()))) - 1)
	start := func(part int) int { return part*(len(x)/parts) + min(part, len(x)%parts) }
	src, dst := x, make([]E, len(x))
	// A round only reads src, so that is whole even if the round panics.
	defer func() {
		if &src[0] != &x[0] {
			pool.All(parts, func(i int) { copy(x[start(i):], src[start(i):start(i+1)]) })
		}
	}()
	pool.All(parts, func(i int) {
		lo, hi := start(i), start(i+1)
		c.mergeSort(x[lo:hi], max(1, sorted-lo), dst[lo:hi])
	})

	// Part i of a round's output is the merge of two pieces of neighbouring runs.
	pieces := make([]struct{ a, b span }, parts)
	for width := 1; width < parts; width *= 2 {
		for first := 0; first < parts; first += 2 * width {
			a, b := span{start(first), start(first + width)}, span{start(first + width), start(first + 2*width)}
			for i := first; i < first+2*width; i++ {
				n := start(i+1) - start(i)
				fromA := MergePath(n, a.size(), b.size(), func(j, i int) bool { return c.less(&src[b.lo+j], &src[a.lo+i]) })
				pieces[i].a, pieces[i].b = span{a.lo, a.lo + fromA}, span{b.lo, b.lo + n - fromA}
				a.lo, b.lo = pieces[i].a.hi, pieces[i].b.hi
			}
		}
		pool.All(parts, func(i int) { c.merge(dst[start(i):start(i+1)], src, pieces[i].a, pieces[i].b) })
		src, dst = dst, src
	}
}
