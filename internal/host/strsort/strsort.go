// Package strsort sorts strings, on all the workers of a [workers.Pool].
//
// A sort that returns its context's error leaves a permutation of its input,
// with pairs together.
package strsort

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// Tiny is the most strings for which prefixes cannot repay their loading.
// With a pattern comparisons are predictable, and win up to patterned.
const Tiny, patterned = 48, 128

// Sort sorts x. Equal strings may trade places, which only their addresses
// could show.
func Sort(ctx context.Context, pool *workers.Pool, x []string, descending bool) error {
	if len(x) <= patterned {
		return sortRunless(ctx, pool, x, descending)
	}
	// Only the context makes these fail.
	byBytes(ctx, descending).MergeRuns(pool, x, func(rest []string) {
		if len(rest) <= len(x)/2 { // then it may well have shorter runs
			_ = Sort(ctx, pool, rest, descending)
		} else {
			_ = sortRunless(ctx, pool, rest, descending)
		}
	})
	return ctx.Err()
}

func sortRunless(ctx context.Context, pool *workers.Pool, x []string, descending bool) error {
	if len(x) <= Tiny || len(x) <= few && areLong(x) || len(x) <= patterned && hasPattern(x) {
		slices.Sort(x)
		if descending {
			slices.Reverse(x)
		}
		return nil
	}
	if common, ok := commonString(x); ok {
		early, late := splitAround(ctx, x, common, descending)
		if err := ctx.Err(); err != nil {
			return err
		}
		return cmp.Or(Sort(ctx, pool, early, descending), Sort(ctx, pool, late, descending))
	}
	if len(x) > few && isStaircase(x) {
		byBytes(ctx, descending).SortShared(pool, x)
		return ctx.Err()
	}
	return sortByPerm[uint32](ctx, pool, x, nil, descending)
}

// Pairs sorts keys and moves values, if there are any, with them.
func Pairs[V permute.Index](ctx context.Context, pool *workers.Pool, keys []string, values []V, descending bool) error {
	if len(values) == 0 {
		return Sort(ctx, pool, keys, descending)
	}
	return sortByPerm(ctx, pool, keys, values, descending)
}

// sortByPerm moves the strings through a copy, which all workers can share and
// which misses the cache half as often as following cycles.
func sortByPerm[V permute.Index](ctx context.Context, pool *workers.Pool, keys []string, values []V, descending bool) error {
	if len(keys) <= few {
		sortFew(keys, values, descending)
		return nil
	}
	var arena workers.Arena
	defer arena.Release()
	perm := permute.Borrow(&arena, pool, len(keys))
	var err error
	if len(perm.U64) > 0 {
		err = Perm(ctx, pool, keys, perm.U64, descending)
	} else {
		err = Perm(ctx, pool, keys, perm.U32, descending)
	}
	if err != nil {
		return err
	}
	return permute.ApplyBoth(ctx, pool, keys, values, perm)
}

// Perm fills perm with the indices that sort keys, which it leaves alone.
func Perm[V permute.Index](ctx context.Context, pool *workers.Pool, keys []string, perm []V, descending bool) error {
	if len(keys) <= few {
		room := fewRooms.Get().(*fewRoom)
		permOfFew(room, keys, perm, descending)
		fewRooms.Put(room)
		return nil
	}
	if err := permute.Identity(ctx, pool, perm, 0); err != nil {
		return err
	}
	s := newStringSort[V](keys, descending)
	s.comparison(ctx, 0).MergeRuns(pool, perm, func(rest []V) {
		prefixes := workers.Borrow[uint64](pool, len(rest))
		defer prefixes.Release()
		s.sortShared(ctx, pool, rows[V]{prefixes.Words, rest}, startOf(len(rest)))
	})
	return ctx.Err()
}

// few is the most strings that are sorted without a Pool.
const few = numeric.SmallLimit

// A fewRoom is all the scratch that few strings need.
type fewRoom struct {
	prefixes [few]uint64
	perm     [few]uint32
	old      [few]string
}

var fewRooms = sync.Pool{New: func() any { return new(fewRoom) }}

func permOfFew[V permute.Index](room *fewRoom, keys []string, perm []V, descending bool) {
	layout.Iota(perm, 0)
	newStringSort[V](keys, descending).sort(rows[V]{room.prefixes[:len(perm)], perm}, startOf(len(perm)), nil)
}

func sortFew[V permute.Index](keys []string, values []V, descending bool) {
	room := fewRooms.Get().(*fewRoom)
	perm := room.perm[:len(keys)]
	permOfFew(room, keys, perm, descending)
	copy(room.old[:], keys)
	for i, from := range perm {
		keys[i] = room.old[from]
	}
	clear(room.old[:len(keys)])
	for i, value := range values {
		room.prefixes[i] = uint64(value)
	}
	for i := range values {
		values[i] = V(room.prefixes[perm[i]])
	}
	fewRooms.Put(room)
}
