// Package hostsort sorts on the CPU, on all the workers of a [workers.Pool].
//
// Every sort is stable. One that returns its context's error leaves a
// permutation of its input, with pairs together.
package hostsort

import (
	"context"
	"slices"
	"strings"

	"github.com/lanesort/lanesort/internal/hostsort/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// Keys sorts keys.
func Keys[W keybits.Word](ctx context.Context, pool *workers.Pool, keys []W, o keybits.Order) error {
	return Pairs[W, uint32](ctx, pool, keys, nil, o)
}

// Pairs sorts keys and moves values, if any, with them.
func Pairs[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, keys []W, values []V, o keybits.Order) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	scratch := workers.Take[numeric.Scratch](pool, len(keys)*keybits.Width[W]()/8+len(values)*8)
	defer scratch.Release()
	if len(values) == 0 {
		numeric.Keys(keys, o, &scratch.Value)
	} else {
		numeric.Pairs(keys, values, o, &scratch.Value)
	}
	return nil
}

// Perm fills perm with the indices that sort keys, which it leaves alone.
func Perm[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, keys []W, perm []V, o keybits.Order) error {
	spare := workers.Borrow[W](pool, len(keys))
	defer spare.Release()
	copy(spare.Words, keys)
	for i := range perm {
		perm[i] = V(i)
	}
	return Pairs(ctx, pool, spare.Words, perm, o)
}

// Strings sorts x.
func Strings(ctx context.Context, _ *workers.Pool, x []string, descending bool) error {
	slices.SortStableFunc(x, func(a, b string) int {
		if descending {
			a, b = b, a
		}
		return strings.Compare(a, b)
	})
	return ctx.Err()
}

// StringPerm fills perm with the indices that sort keys, which it leaves alone.
func StringPerm[V numeric.Value](ctx context.Context, pool *workers.Pool, keys []string, perm []V, descending bool) error {
	for i := range perm {
		perm[i] = V(i)
	}
	return StringIndices(ctx, pool, keys, perm, descending)
}

// StringIndices sorts indices by the keys that they point at.
func StringIndices[V numeric.Value](ctx context.Context, _ *workers.Pool, keys []string, indices []V, descending bool) error {
	slices.SortStableFunc(indices, func(a, b V) int {
		if descending {
			a, b = b, a
		}
		return strings.Compare(keys[a], keys[b])
	})
	return ctx.Err()
}
