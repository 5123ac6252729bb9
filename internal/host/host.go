// Package host sorts numbers on the CPU, on all the workers of a [workers.Pool].
//
// Every sort is stable. One that returns its context's error leaves a
// permutation of its input, with pairs together.
//
// Short inputs go straight to package numeric. Long ones are first split into
// buckets by all the workers together (split.go), and each bucket then goes to one worker.
// Narrow keys are counted instead (tally.go).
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

// limits holds the sizes at which the method changes. Tests shrink them to reach
// every method with short inputs.
var limits = struct {
	// shared is the fewest rows that are worth waking other workers for.
	shared int
	// grain is the fewest that one worker is given.
	grain int
	// cachedBytes of rows and their scratch fit the second-level cache.
	cachedBytes int
	// tallied is the fewest narrow keys that are worth a worker's counters.
	tallied int
}{
	shared:      layout.MinShared,
	grain:       layout.BatchKeys,
	cachedBytes: 256 << 10,
	tallied:     1 << 18,
}

// Keys sorts keys.
func Keys[W keybits.Word](ctx context.Context, pool *workers.Pool, keys []W, o keybits.Order) error {
	return task[W]{ctx: ctx, pool: pool, order: o, rows: simd.KeysOnly(keys)}.sort()
}

// Pairs sorts keys and moves values, if there are any, with them.
func Pairs[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, keys []W, values []V, o keybits.Order) error {
	return task[W]{ctx: ctx, pool: pool, order: o, rows: simd.RowsOf(keys, values)}.sort()
}

// Perm fills perm with the indices that sort keys, which it leaves alone.
func Perm[W keybits.Word, V numeric.Value](ctx context.Context, pool *workers.Pool, keys []W, perm []V, o keybits.Order) error {
	return task[W]{ctx: ctx, pool: pool, order: o, rows: simd.RowsOf(keys, perm), indexing: true}.sort()
}

// A task is the arguments of a sort.
type task[W keybits.Word] struct {
	ctx   workers.Context
	pool  *workers.Pool
	order keybits.Order
	rows  simd.Rows[W]
	// indexing says that the keys are only to be read, and that their values are their indices.
	indexing bool
}

func (t task[W]) sort() error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	switch n := t.rows.Len(); {
	case n >= limits.shared && t.pool.Free() > 1:
		return t.split(max(1, min(t.pool.Workers(), n/limits.grain)))
	case t.bytes() > 64*limits.cachedBytes && numeric.SlowsOutsideCache(t.rows):
		return t.split(1)
	}
	return t.sortAlone()
}

func (t task[W]) bytes() int { return t.rows.Len() * t.rows.RowBytes() }

// smallScratch serves sorts of up to smallScratchBytes, which are over too soon
// to queue for a Pool's lock.
var smallScratch = sync.Pool{New: func() any { return new(numeric.Scratch) }}

const smallScratchBytes = 128 << 10

// sortAlone sorts on this goroutine, with no split.
func (t task[W]) sortAlone() error {
	switch {
	case t.indexing:
		return t.permAlone()
	case t.rows.Len() <= numeric.SmallLimit:
		return numeric.Sort(t.ctx, t.rows, t.order, nil)
	case t.bytes() <= smallScratchBytes:
		scratch := smallScratch.Get().(*numeric.Scratch)
		defer smallScratch.Put(scratch)
		return numeric.Sort(t.ctx, t.rows, t.order, scratch)
	}
	scratch := workers.Take[numeric.Scratch](t.pool, t.bytes())
	defer scratch.Release()
	return numeric.Sort(t.ctx, t.rows, t.order, &scratch.Value)
}

// permAlone sorts a copy of the keys, with their indices.
func (t task[W]) permAlone() (err error) {
	keys := t.rows.Keys()
	if len(keys) <= numeric.SmallLimit {
		var room [numeric.SmallLimit]W
		number(t.rows, 0)
		return numeric.Sort(t.ctx, t.rows.WithKeys(room[:copy(room[:], keys)]), t.order, nil)
	}
	room := workers.Borrow[W](t.pool, len(keys))
	defer room.Release()
	for lo := 0; lo < len(keys); lo += simd.ChunkLimit {
		n := min(simd.ChunkLimit, len(keys)-lo)
		number(t.rows.Slice(lo, n), lo)
		if err = t.ctx.Err(); err == nil {
			copy(room.Words[lo:], keys[lo:lo+n])
		}
	}
	if err != nil {
		return err
	}
	t.rows, t.indexing = t.rows.WithKeys(room.Words), false
	return t.sortAlone()
}

// number sets the values of rows to first, first+1 and so on. It is a real call,
// since that is where a goroutine yields.
//
//go:noinline
func number[W keybits.Word](rows simd.Rows[W], first int) {
	layout.Iota(simd.Values[uint32](rows), first)
	layout.Iota(simd.Values[uint64](rows), first)
}
