package hostsort

import (
	"context"

	"github.com/lanesort/lanesort/internal/hostsort/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// ByWords sorts x by keys that extract writes, one for each element, before x
// is touched.
func ByWords[W keybits.Word, E any](pool *workers.Pool, x []E, o keybits.Order, extract func(keys []W)) {
	if narrowIndex(len(x)) {
		byWords[W, uint32](pool, x, o, extract)
	} else {
		byWords[W, uint64](pool, x, o, extract)
	}
}

func byWords[W keybits.Word, V numeric.Value, E any](pool *workers.Pool, x []E, o keybits.Order, extract func(keys []W)) {
	keys, perm := workers.Borrow[W](pool, len(x)), workers.Borrow[V](pool, len(x))
	defer keys.Release()
	defer perm.Release()
	extract(keys.Words)
	countFrom(perm.Words, 0)
	_ = Pairs(context.Background(), pool, keys.Words, perm.Words, o)
	_ = Permute(context.Background(), x, perm.Words)
}

// ByStrings sorts x by keys, which it leaves alone unless they are x itself.
func ByStrings[E any](ctx context.Context, pool *workers.Pool, x []E, keys []string, descending bool) error {
	if narrowIndex(len(x)) {
		return byStrings[uint32](ctx, pool, x, keys, descending)
	}
	return byStrings[uint64](ctx, pool, x, keys, descending)
}

func byStrings[V numeric.Value, E any](ctx context.Context, pool *workers.Pool, x []E, keys []string, descending bool) error {
	perm := workers.Borrow[V](pool, len(x))
	defer perm.Release()
	if err := StringPerm(ctx, pool, keys, perm.Words, descending); err != nil {
		return err
	}
	return Permute(ctx, x, perm.Words)
}

// narrowIndex reports whether a uint32 can index n elements.
func narrowIndex(n int) bool { return uint64(n) <= 1<<32 }
