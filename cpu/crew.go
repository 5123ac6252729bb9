package cpu

import (
	"context"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// A crew is who works on a slice: the whole pool, or one goroutine alone. A
// lone worker finishes what it starts, so only the whole pool returns errors.
type crew struct {
	ctx     context.Context
	pool    *workers.Pool
	scratch *workers.Item[numeric.Scratch] // set for a lone worker
}

func (c crew) alone() bool { return c.scratch != nil }

// one returns a lone worker for slices of up to that length. The caller must
// dismiss it.
func (c crew) one(longest int) crew {
	const widestPair = 16
	c.scratch = workers.Take[numeric.Scratch](c.pool, longest*widestPair)
	return c
}

func (c crew) dismiss() { c.scratch.Release() }

func (c crew) workers() int {
	if c.alone() {
		return 1
	}
	return c.pool.Workers()
}

// forRange calls body on pieces of [0, n) that are at most grain long.
func (c crew) forRange(n, grain int, body func(lo, hi int)) error {
	if !c.alone() {
		return c.pool.ForRange(c.ctx, n, grain, body)
	}
	for lo := 0; lo < n; lo += grain {
		body(lo, min(lo+grain, n))
	}
	return nil
}

// finish is forRange for work that must not stop half done.
func (c crew) finish(n int, body func(lo, hi int)) {
	c.ctx = context.Background()
	_ = c.forRange(n, layout.BatchKeys, body) // fails only when its context ends
}

// sortPairs sorts keys, with values if there are any.
func sortPairs[W keybits.Word, V numeric.Value](c crew, keys []W, values []V, o keybits.Order) error {
	switch {
	case len(keys) < 2:
	case !c.alone() && len(values) == 0:
		return host.Keys(c.ctx, c.pool, keys, o)
	case !c.alone():
		return host.Pairs(c.ctx, c.pool, keys, values, o)
	case len(values) == 0:
		numeric.Keys(keys, o, &c.scratch.Value)
	default:
		numeric.Pairs(keys, values, o, &c.scratch.Value)
	}
	return nil
}

// part returns values[lo:hi], or nothing if there are no values.
func part[V numeric.Value](values []V, lo, hi int) []V {
	if len(values) == 0 {
		return nil
	}
	return values[lo:hi]
}
