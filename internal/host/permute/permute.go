// Package permute makes permutations, and moves elements of any type by them.
package permute

import (
	"context"
	"math"
	"unsafe"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// Index is an element of a permutation.
type Index interface{ uint32 | uint64 }

// Borrow returns room for n indices, in the narrowest words that hold them.
func Borrow(a *workers.Arena, pool *workers.Pool, n int) job.Words {
	if uint64(n) <= math.MaxUint32 {
		return job.Words{U32: workers.Lend[uint32](a, pool, n)}
	}
	return job.Words{U64: workers.Lend[uint64](a, pool, n)}
}

// Identity is [layout.Iota] on all workers.
func Identity[V Index](ctx context.Context, pool *workers.Pool, perm []V, first int) error {
	if len(perm) > layout.BatchKeys {
		return pool.ForRange(ctx, len(perm), layout.BatchKeys, func(lo, hi int) { layout.Iota(perm[lo:hi], first+lo) })
	}
	layout.Iota(perm, first)
	return nil
}

// Gather sets dst[i] to src[perm[i]], on all workers.
func Gather[E any, I constraints.Integer](ctx context.Context, pool *workers.Pool, dst, src []E, perm []I) error {
	if len(perm) > layout.BatchKeys {
		return pool.ForRange(ctx, len(perm), layout.BatchKeys, func(lo, hi int) { gather(dst[lo:hi], src, perm[lo:hi]) })
	}
	gather(dst, src, perm)
	return nil
}

func gather[E any, I constraints.Integer](dst, src []E, perm []I) {
	dst = dst[:len(perm)]
	for i, from := range perm {
		dst[i] = src[from]
	}
}

// GatherAxis is Gather for a perm of positions along the axis of src, with k of
// them for each slice.
func GatherAxis[E any, I constraints.Integer](pool *workers.Pool, l job.Layout, k int, dst, src []E, perm []I) {
	pool.AllRanges(len(perm), layout.BatchKeys, func(lo, hi int) {
		block, position, column := src[lo/l.Stride/k*l.Stride*l.Length:], lo/l.Stride%k, lo%l.Stride
		for i := lo; i < hi; i++ {
			dst[i] = block[int(perm[i])*l.Stride+column]
			if column++; column == l.Stride {
				if column, position = 0, position+1; position == k {
					block, position = block[l.Stride*l.Length:], 0
				}
			}
		}
	})
}

// Flatten turns the positions along an axis in perm into flat indices.
func Flatten[V Index](ctx context.Context, pool *workers.Pool, l job.Layout, perm []V) error {
	return pool.ForRange(ctx, len(perm), layout.BatchKeys, func(lo, hi int) {
		position, column := lo/l.Stride%l.Length, lo%l.Stride
		for i := lo; i < hi; i++ {
			perm[i] = V(i + (int(perm[i])-position)*l.Stride)
			if column++; column == l.Stride {
				if column, position = 0, position+1; position == l.Length {
					position = 0
				}
			}
		}
	})
}

// Stoppable reports whether ctx could end, and moving x in place could then hold
// up the caller for more than some tens of milliseconds.
func Stoppable[E any](ctx context.Context, x []E) bool {
	const missBytes, budget = 64, 128 << 20 // a cache miss costs as much as copying a line
	return len(x) > budget/(missBytes+int(unsafe.Sizeof(x[0]))) && ctx.Done() != nil
}

// Apply sets x[i] to the old x[perm[i]], and may use perm up. After an error x is untouched.
//
// It moves x in place, on one thread and with no way to stop. Only a long x goes
// through a copy, if it is [Stoppable] or there are enough workers to earn it back.
func Apply[E any](ctx context.Context, pool *workers.Pool, x []E, perm job.Words) error {
	switch {
	case unsafe.Sizeof(x[0]) == 0:
		return nil
	case throughCopy(ctx, pool, x):
		return ApplyBoth(ctx, pool, x, []E(nil), perm)
	}
	return InPlace(context.Background(), x, perm)
}

func throughCopy[E any](ctx context.Context, pool *workers.Pool, x []E) bool {
	const fewestWorkers = 4
	return len(x) >= layout.MinShared && pool.Workers() >= fewestWorkers || Stoppable(ctx, x)
}

// ApplyBoth is Apply to two slices, of which the first always goes through a copy.
// After an error both are untouched.
func ApplyBoth[A, B any](ctx context.Context, pool *workers.Pool, a []A, b []B, perm job.Words) error {
	if len(perm.U64) > 0 {
		return applyBoth(ctx, pool, a, b, perm.U64)
	}
	return applyBoth(ctx, pool, a, b, perm.U32)
}

// applyBoth copies only the elements that move, so nearly sorted ones cost little.
func applyBoth[A, B any, V Index](ctx context.Context, pool *workers.Pool, a []A, b []B, perm []V) error {
	if unsafe.Sizeof(b[0]) == 0 {
		b = nil
	}
	const grain = layout.BatchKeys / 8 // what is put back is then still in the cache to be cleared
	room := workers.BorrowTyped[A](pool, len(a))
	moving, copyB := room.Words, throughCopy(ctx, pool, b)
	err := pool.ForRange(ctx, len(a), grain, func(lo, hi int) { lift(moving[lo:hi], a, perm[lo:hi], lo) })
	if err == nil && copyB {
		err = applyBoth(ctx, pool, b, b[:0], perm)
	}
	if err != nil {
		return err // the collector gets the copy, since clearing it for reuse would take time
	}
	pool.AllRanges(len(a), grain, func(lo, hi int) { drop(a[lo:hi], moving[lo:hi], perm[lo:hi], lo) })
	room.Words = nil // drop has cleared them
	room.Release()
	if copyB {
		return nil
	}
	return followCycles(context.Background(), b, perm) // last, since it uses perm up
}

// lift packs into moving the elements of x that perm brings to the places from first on.
func lift[E any, V Index](moving, x []E, perm []V, first int) {
	n := 0
	for i, from := range perm {
		if int(from) != first+i {
			moving[n] = x[from]
			n++
		}
	}
}

// drop puts what lift has packed in dst, which starts at place first, and clears it.
func drop[E any, V Index](dst, moving []E, perm []V, first int) {
	n := 0
	for i, from := range perm {
		if int(from) != first+i {
			dst[i] = moving[n]
			n++
		}
	}
	clear(moving[:n])
}
