// Package host sorts on the CPU, on all the workers of a [workers.Pool].
//
// Every sort is stable. One that returns its context's error leaves a
// permutation of its input, with pairs together.
//
// Short inputs go straight to package numeric. Long ones are first split into
// buckets by all the workers together, and each bucket then goes to one worker.
// That shared split is a sample sort (Sanders and Winkel, 2004) which looks buckets up
// in a table of key prefixes, and writes them through buffers as Wassenberg and
// Sanders's radix sort does (2011).
package host

import (
	"context"
	"sync"

	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// limits holds the sizes, in elements, at which the method changes, as measured
// on 16 Sapphire Rapids cores. Tests shrink them
// to reach every method with short inputs.
var limits = struct {
	// shared is the least that is worth waking other workers for.
	shared int
	// grain is the least work that one worker is given.
	grain int
	// leaf is the most that one worker sorts at a stretch. It bounds both a
	// worker's scratch and the time to notice cancellation, to tens of ms.
	leaf int
	// streamed is the least that a split writes past the caches.
	streamed int
}{
	shared:   layout.MinShared,
	grain:    layout.BatchKeys,
	leaf:     1 << 22,
	streamed: 1 << 22,
}

// Keys sorts keys.
func Keys[W keybits.Word](ctx context.Context, pool *workers.Pool, keys []W, o keybits.Order) error {
	return Pairs[W, uint32](ctx, pool, keys, nil, o)
}

// Pairs sorts keys and moves values, if there are any, with them.
func Pairs[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, keys []W, values []V, o keybits.Order) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	data := rows[W, V]{keys, values}
	if !worthSharing(pool, len(keys)) && mayRunAlone(ctx, len(keys)) {
		data.sort(pool, o)
		return nil
	}
	l := newLevel(ctx, pool, o, data, rows[W, V]{})
	defer l.release()
	return l.sort()
}

// Perm fills perm with the indices that sort keys, which it leaves alone.
func Perm[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, keys []W, perm []V, o keybits.Order) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	n := len(keys)
	if n <= numeric.SmallLimit {
		var spare [numeric.SmallLimit]W
		layout.Iota(perm, 0)
		numeric.Pairs(spare[:copy(spare[:], keys)], perm, o, nil)
		return nil
	}
	spare := workers.Borrow[W](pool, n)
	defer spare.Release()
	data := rows[W, V]{spare.Words, perm}
	if !worthSharing(pool, n) && n <= limits.leaf {
		copy(data.keys, keys)
		layout.Iota(perm, 0)
		data.sort(pool, o)
		return nil
	}
	l := newLevel(ctx, pool, o, rows[W, V]{keys: keys}, data)
	defer l.release()
	return l.perm()
}

// worthSharing reports whether n elements should go to several workers.
func worthSharing(pool *workers.Pool, n int) bool { return n >= limits.shared && pool.Free() > 1 }

// mayRunAlone reports whether n elements may be sorted with no look at ctx.
func mayRunAlone(ctx context.Context, n int) bool { return n <= limits.leaf || ctx.Done() == nil }

// rows is keys with their values, if they have any.
type rows[W keybits.Word, V numeric.Value] struct {
	keys   []W
	values []V
}

func (r rows[W, V]) slice(lo, hi int) rows[W, V] {
	if len(r.values) == 0 {
		return rows[W, V]{keys: r.keys[lo:hi]}
	}
	return rows[W, V]{r.keys[lo:hi], r.values[lo:hi]}
}

func (r rows[W, V]) copyFrom(src rows[W, V]) {
	copy(r.keys, src.keys)
	copy(r.values, src.values)
}

func (r rows[W, V]) bytes() int {
	return len(r.keys)*(keybits.Width[W]()/8) + len(r.values)*(keybits.Width[V]()/8)
}

// smallScratch serves sorts of up to smallScratchBytes, which are over too soon
// to queue for a Pool's lock.
var smallScratch = sync.Pool{New: func() any { return new(numeric.Scratch) }}

const smallScratchBytes = 128 << 10

// sort sorts r on this goroutine.
func (r rows[W, V]) sort(pool *workers.Pool, o keybits.Order) {
	switch {
	case len(r.keys) <= numeric.SmallLimit:
		r.sortWith(nil, o)
	case r.bytes() <= smallScratchBytes:
		scratch := smallScratch.Get().(*numeric.Scratch)
		r.sortWith(scratch, o)
		smallScratch.Put(scratch)
	default:
		scratch := workers.Take[numeric.Scratch](pool, r.bytes())
		r.sortWith(&scratch.Value, o)
		scratch.Release()
	}
}

func (r rows[W, V]) sortWith(scratch *numeric.Scratch, o keybits.Order) {
	if len(r.values) == 0 {
		numeric.Keys(r.keys, o, scratch)
	} else {
		numeric.Pairs(r.keys, r.values, o, scratch)
	}
}

// sortFrom sorts src into r on this goroutine, and leaves rubbish in src.
func (r rows[W, V]) sortFrom(src rows[W, V], o keybits.Order) {
	numeric.SortInto(simd.RowsOf(r.keys, r.values), simd.RowsOf(src.keys, src.values), o)
}
