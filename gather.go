package lanesort

import (
	"math"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Gather sets dst[i] to src[perm[i]]. It applies the result of [Perm], [PermBy]
// or [TopK] to a column, so perm may be shorter than src, and may repeat.
//
// It gives [ErrInvalid], and writes nothing, unless dst is as long as perm,
// overlaps neither argument, and every index is within src.
func Gather[V any, I Index](dst, src []V, perm []I) error {
	if len(dst) != len(perm) {
		return invalid("room for %d elements, but %d indices", len(dst), len(perm))
	}
	if job.Overlap(dst, src) || job.Overlap(dst, perm) {
		return invalid("dst overlaps src or perm")
	}
	for i, index := range perm {
		if uint64(index) >= uint64(len(src)) {
			return invalid("perm[%d] is %d, but src has %d elements", i, index, len(src))
		}
	}
	gather(workers.Default(), dst, src, perm)
	return nil
}

func gather[V any, I Index](pool *workers.Pool, dst, src []V, perm []I) {
	if len(perm) > layout.BatchKeys {
		pool.AllRanges(len(perm), layout.BatchKeys, func(lo, hi int) { gather(pool, dst[lo:hi], src, perm[lo:hi]) })
		return
	}
	for i, index := range perm {
		dst[i] = src[index]
	}
}

// borrowIndices returns room for n indices, in the narrowest words that hold them.
func (c *call) borrowIndices(n int) Words {
	if uint64(n) <= math.MaxUint32 {
		return Words{U32: borrow[uint32](c, n)}
	}
	return Words{U64: borrow[uint64](c, n)}
}

// permute reorders x as perm says, and may use perm up.
func permute[V any](c *call, x []V, perm Words) {
	// Moving in place takes one thread. A copy lets them all work, but it takes
	// several to earn back the fresh memory.
	const fewestWorkers, shortestCopy = 4, 4 * layout.BatchKeys
	pool := c.pool()
	switch {
	case len(x) >= shortestCopy && pool.Workers() >= fewestWorkers && !c.job.LowMemory:
		gatherFromCopy(pool, x, perm)
	case len(perm.U64) > 0:
		host.Permute(x, perm.U64)
	default:
		host.Permute(x, perm.U32)
	}
}

// gatherFromCopy reorders x as perm says, and keeps perm.
func gatherFromCopy[V any](pool *workers.Pool, x []V, perm Words) {
	old := make([]V, len(x))
	pool.AllRanges(len(x), layout.BatchKeys, func(lo, hi int) { copy(old[lo:hi], x[lo:hi]) })
	gather(pool, x, old, perm.U32)
	gather(pool, x, old, perm.U64)
}
