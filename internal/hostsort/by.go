package hostsort

import (
	"context"
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// An Ordering is the permutation that sorts some keys, in borrowed indices of
// the narrowest type that fits. The functions that make one are not generic, or
// every package that sorts its own type would compile the whole sort again.
type Ordering struct {
	Narrow workers.Buffer[uint32]
	Wide   workers.Buffer[uint64]
}

// BorrowOrdering returns room for n indices.
func BorrowOrdering(pool *workers.Pool, n int) Ordering {
	if uint64(n) <= 1<<32 {
		return Ordering{Narrow: workers.Borrow[uint32](pool, n)}
	}
	return Ordering{Wide: workers.Borrow[uint64](pool, n)}
}

// Release gives the indices back.
func (by Ordering) Release() {
	by.Narrow.Release()
	by.Wide.Release()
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
	by := BorrowOrdering(pool, n)
	countFrom(by.Narrow.Words, 0)
	countFrom(by.Wide.Words, 0)
	// Only a context makes Pairs fail.
	if len(by.Wide.Words) > 0 {
		_ = Pairs(context.Background(), pool, keys.Words, by.Wide.Words, o)
	} else {
		_ = Pairs(context.Background(), pool, keys.Words, by.Narrow.Words, o)
	}
	return by
}

// OrderingOfStrings returns the ordering of keys, or some other permutation
// once ctx is done, which [Apply] then reports.
func OrderingOfStrings(ctx context.Context, pool *workers.Pool, keys []string, descending bool) Ordering {
	by := BorrowOrdering(pool, len(keys))
	if len(by.Wide.Words) > 0 {
		_ = StringPerm(ctx, pool, keys, by.Wide.Words, descending)
	} else {
		_ = StringPerm(ctx, pool, keys, by.Narrow.Words, descending)
	}
	return by
}

// Apply puts x in that order, as [Permute] does, and uses the Ordering up.
func Apply[E any](ctx context.Context, x []E, by Ordering) error {
	defer by.Release()
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(by.Wide.Words) > 0 {
		return Permute(ctx, x, by.Wide.Words)
	}
	return Permute(ctx, x, by.Narrow.Words)
}
