package host

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// TinyStrings is the most strings for which prefixes cannot repay their loading.
// With a pattern comparisons are predictable, and win up to patternedStrings.
const TinyStrings, patternedStrings = 48, 128

// Strings sorts x. Equal strings may trade places, which only their addresses
// could show.
func Strings(ctx context.Context, pool *workers.Pool, x []string, descending bool) error {
	if len(x) > TinyStrings && settleStrings(ctx, x, descending) {
		return nil
	}
	if len(x) <= TinyStrings || len(x) <= patternedStrings && hasPattern(x) {
		if len(x) <= TinyStrings || !MergeRuns(x) {
			slices.Sort(x)
		}
		if descending {
			slices.Reverse(x)
		}
		return nil
	}
	switch common, ok := commonString(x); {
	case ok:
		early, late := splitAround(ctx, x, common, descending)
		if err := ctx.Err(); err != nil {
			return err
		}
		return cmp.Or(Strings(ctx, pool, early, descending), Strings(ctx, pool, late, descending))
	case len(x) <= fewStrings:
		room := fewRooms.Get().(*fewRoom)
		perm, old := room.perm[:len(x)], room.old[:copy(room.old[:], x)]
		layout.Iota(perm, 0)
		sortFewStrings(room, x, perm, descending)
		gatherStrings(x, old, perm)
		clear(old)
		fewRooms.Put(room)
		return nil
	}
	by := OrderingOfStrings(ctx, pool, x, descending)
	defer by.release()
	if len(by.wide.Words) > 0 {
		return reorderStrings(ctx, pool, x, by.wide.Words)
	}
	return reorderStrings(ctx, pool, x, by.narrow.Words)
}

// reorderStrings is [Permute] through a copy, which all workers can share and
// which misses the cache half as often. After an error x is unchanged.
func reorderStrings[V numeric.Value](ctx context.Context, pool *workers.Pool, x []string, perm []V) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	item := workers.Take[[]string](pool, len(x)*int(unsafe.Sizeof("")))
	defer item.Release()
	item.Value = resized(item.Value, len(x))
	sorted, grain := item.Value, limits.grain
	err := pool.ForRange(ctx, len(x), grain, func(lo, hi int) { gatherStrings(sorted[lo:hi], x, perm[lo:hi]) })
	pool.All(workers.Pieces(len(x), grain), func(i int) {
		part := sorted[i*grain : min(len(x), (i+1)*grain)]
		if err == nil {
			copy(x[i*grain:], part)
		}
		clear(part) // idle scratch must not keep the strings alive
	})
	return err
}

func gatherStrings[V numeric.Value](dst, src []string, perm []V) {
	dst = dst[:len(perm)]
	for i, from := range perm {
		dst[i] = src[from]
	}
}

// StringPerm fills perm with the indices that sort keys, which it leaves alone.
func StringPerm[V numeric.Value](ctx context.Context, pool *workers.Pool, keys []string, perm []V, descending bool) error {
	layout.Iota(perm, 0)
	return StringIndices(ctx, pool, keys, perm, descending)
}

// StringIndices sorts indices by the keys that they point at.
func StringIndices[V numeric.Value](ctx context.Context, pool *workers.Pool, keys []string, indices []V, descending bool) error {
	if len(indices) <= fewStrings {
		room := fewRooms.Get().(*fewRoom)
		sortFewStrings(room, keys, indices, descending)
		fewRooms.Put(room)
		return nil
	}
	prefixes := workers.Borrow[uint64](pool, len(indices))
	defer prefixes.Release()
	s := newStringSort[V](keys, descending)
	s.sortShared(ctx, pool, rows[uint64, V]{prefixes.Words, indices}, startOf(len(indices)))
	return ctx.Err()
}

// fewStrings is the most strings that are sorted without a Pool.
const fewStrings = numeric.SmallLimit

// A fewRoom is all the scratch that fewStrings need.
type fewRoom struct {
	prefixes [fewStrings]uint64
	perm     [fewStrings]uint32
	old      [fewStrings]string
}

var fewRooms = sync.Pool{New: func() any { return new(fewRoom) }}

func sortFewStrings[V numeric.Value](room *fewRoom, keys []string, indices []V, descending bool) {
	s := newStringSort[V](keys, descending)
	s.sort(rows[uint64, V]{room.prefixes[:len(indices)], indices}, startOf(len(indices)), nil)
}
