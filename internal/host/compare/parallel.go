package compare

import (
	"math/bits"
	"unsafe"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// grain is the least that one worker is given. A comparison costs about as much
// as a whole key does in a numeric sort, and an element takes many.
const grain = layout.BatchKeys / 16

// partsPerWorker lets the other workers make up for one that is held up.
const partsPerWorker = 4

// SortShared is Sort on all workers.
func (c Comparison[E, F]) SortShared(pool *workers.Pool, x []E) {
	parts := len(x) / grain
	if parts < 2 || unsafe.Sizeof(x[0]) == 0 || pool.Free() < 2 {
		c.Sort(pool, x)
		return
	}
	if c.run(x) == len(x) {
		return
	}
	parts = 1 << (bits.Len(uint(min(parts, partsPerWorker*pool.Workers()))) - 1)
	start := func(part int) int { return part*(len(x)/parts) + min(part, len(x)%parts) }
	// Each part's share of the buffer has one more place, for a pivot.
	buffer := workers.BorrowTyped[E](pool, len(x)+parts)
	defer buffer.Release()
	src, dst := x, buffer.Words[:len(x)]
	// A round only reads src, so that is whole even if the round panics.
	defer func() {
		if &src[0] != &x[0] {
			workers.Copy(pool, x, src)
		}
	}()
	pool.All(parts, func(i int) {
		lo, hi := start(i), start(i+1)
		s := sorter[E, F]{Comparison: c, pool: pool.Alone(), buffer: buffer.Words[lo+i : hi+i+1]}
		s.sort(x[lo:hi])
	})

	// Part i of a round's output is the merge of two pieces of neighbouring runs.
	pieces := make([]struct{ a, b []E }, parts)
	for width := 1; width < parts && !c.stopped(); width *= 2 {
		for first := 0; first < parts; first += 2 * width {
			a, b := src[start(first):start(first+width)], src[start(first+width):start(first+2*width)]
			for i := first; i < first+2*width; i++ {
				n := start(i+1) - start(i)
				fromA := MergePath(n, len(a), len(b), func(right, left int) bool { return c.less(&b[right], &a[left]) })
				pieces[i].a, pieces[i].b = a[:fromA], b[:n-fromA]
				a, b = a[fromA:], b[n-fromA:]
			}
		}
		pool.All(parts, func(i int) {
			s := sorter[E, F]{Comparison: c, pool: pool.Alone()}
			s.merge(dst[start(i):start(i+1)], pieces[i].a, pieces[i].b, shortestStreak)
		})
		src, dst = dst, src
	}
}
