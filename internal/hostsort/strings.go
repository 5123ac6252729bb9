package hostsort

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/lanesort/lanesort/internal/hostsort/numeric"
	"github.com/lanesort/lanesort/internal/workers"
)

// Strings sorts x.
func Strings(ctx context.Context, pool *workers.Pool, x []string, descending bool) error {
	switch {
	case len(x) <= insertionLimit:
		insertStrings(x, descending)
		return nil
	case settleStrings(ctx, x, descending):
		return nil
	case len(x) <= fewStrings:
		room := fewRooms.Get().(*fewRoom)
		perm, old := room.perm[:len(x)], room.old[:copy(room.old[:], x)]
		countFrom(perm, 0)
		sortFewStrings(room, x, perm, descending)
		for i, from := range perm {
			x[i] = old[from]
		}
		clear(old)
		fewRooms.Put(room)
		return nil
	}
	return ByStrings(ctx, pool, x, x, descending)
}

// StringPerm fills perm with the indices that sort keys, which it leaves alone.
func StringPerm[V numeric.Value](ctx context.Context, pool *workers.Pool, keys []string, perm []V, descending bool) error {
	countFrom(perm, 0)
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

// before reports whether a sorts strictly before b.
func before(a, b string, descending bool) bool {
	if descending {
		return b < a
	}
	return a < b
}

func insertStrings(x []string, descending bool) {
	for i := 1; i < len(x); i++ {
		s, j := x[i], i
		for ; j > 0 && before(s, x[j-1], descending); j-- {
			x[j] = x[j-1]
		}
		x[j] = s
	}
}

// settleStrings sorts x, and reports that it did, if x is reversed or has only
// a few strings out of place. Otherwise it gives up early, and ties in x are
// still in their order.
func settleStrings(ctx context.Context, x []string, descending bool) bool {
	const mostMoves = 8
	if i := runOfStrings(ctx, x, !descending, true); i == len(x) {
		slices.Reverse(x)
		return true
	}
	for i, moves := 0, 0; ; moves++ {
		if i += runOfStrings(ctx, x[i:], descending, false); i == len(x) {
			return true
		}
		// Disorder that comes this soon is likely to be everywhere.
		if moves == mostMoves || i < moves*len(x)/(4*mostMoves) || ctx.Err() != nil {
			return false
		}
		// Either x[i] belongs further left, or x[i-1] further right, or both.
		small, large := x[i], x[i-1]
		left := i - 1 - gallop(i-1, func(j int) bool { return !before(small, x[i-2-j], descending) })
		copy(x[left+1:i], x[left:])
		x[left] = small
		right := i
		for ; right+1 < len(x) && before(x[right+1], large, descending); right++ {
			x[right] = x[right+1]
		}
		x[right] = large
		i--
	}
}

// runOfStrings returns the length of the sorted run that x starts with, or less
// once ctx is done.
func runOfStrings(ctx context.Context, x []string, descending, strictly bool) int {
	sign, most := 1, 0
	if descending {
		sign = -1
	}
	if strictly {
		most = -1
	}
	for i := 1; i < len(x); i++ {
		if sign*strings.Compare(x[i-1], x[i]) > most || i%(1<<16) == 0 && ctx.Err() != nil {
			return i
		}
	}
	return len(x)
}
