package host

import (
	"context"
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// An Ordering is the permutation that sorts some keys, in borrowed indices of
// the narrowest type that fits. The functions that make one are not generic, or
// every package that sorts its own type would compile the whole sort again.
type Ordering struct {
	narrow workers.Buffer[uint32]
	wide   workers.Buffer[uint64]
}

func borrowOrdering(pool *workers.Pool, n int) Ordering {
	if uint64(n) <= 1<<32 {
		return Ordering{narrow: workers.Borrow[uint32](pool, n)}
	}
	return Ordering{wide: workers.Borrow[uint64](pool, n)}
}

func (by Ordering) release() {
	by.narrow.Release()
	by.wide.Release()
}

// OrderingOfWords returns the ordering of n keys of that many bits, which
// extract writes at the address that it is given.
func OrderingOfWords(pool *workers.Pool, n, bits int, o keybits.Order, extract func(keys unsafe.Pointer)) Ordering {
	switch bits {
	case 8:
		return orderingOf[uint8](pool, n, o, extract)
	case 16:
		return orderingOf[uint16](pool, n, o, extract)
	case 32:
		return orderingOf[uint32](pool, n, o, extract)
	}
	return orderingOf[uint64](pool, n, o, extract)
}

func orderingOf[W keybits.Word](pool *workers.Pool, n int, o keybits.Order, extract func(keys unsafe.Pointer)) Ordering {
	keys := workers.Borrow[W](pool, n)
	defer keys.Release()
	extract(unsafe.Pointer(unsafe.SliceData(keys.Words)))
	by := borrowOrdering(pool, n)
	layout.Iota(by.narrow.Words, 0)
	layout.Iota(by.wide.Words, 0)
	// Only a context makes Pairs fail.
	if len(by.wide.Words) > 0 {
		_ = Pairs(context.Background(), pool, keys.Words, by.wide.Words, o)
	} else {
		_ = Pairs(context.Background(), pool, keys.Words, by.narrow.Words, o)
	}
	return by
}

// OrderingOfStrings returns the ordering of keys, or some other permutation
// once ctx is done.
func OrderingOfStrings(ctx context.Context, pool *workers.Pool, keys []string, descending bool) Ordering {
	by := borrowOrdering(pool, len(keys))
	if len(by.wide.Words) > 0 {
		_ = StringPerm(ctx, pool, keys, by.wide.Words, descending)
	} else {
		_ = StringPerm(ctx, pool, keys, by.narrow.Words, descending)
	}
	return by
}

// Apply puts x in that order, as [Permute] does, and uses the Ordering up.
func Apply[E any](x []E, by Ordering) {
	if len(by.wide.Words) > 0 {
		Permute(x, by.wide.Words)
	} else {
		Permute(x, by.narrow.Words)
	}
	by.release()
}
