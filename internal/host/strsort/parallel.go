package strsort

import (
	"context"
	"slices"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// grain is the least that one worker is given: a string takes as long as eight
// numbers. Tests shrink it.
var grain = layout.BatchKeys / 8

// rowBytes is the most that a prefix and its index take.
const rowBytes = 16

// sortShared is sort on all workers. Once ctx is done it stops early.
func (s stringSort[V]) sortShared(ctx context.Context, pool *workers.Pool, r rows[V], p progress) {
	n := len(r.values)
	if n <= 4*grain {
		scratch := workers.Take[numeric.Scratch](pool, n*rowBytes)
		s.sort(r, p, &scratch.Value)
		scratch.Release()
		return
	}
	if p.patience < 0 {
		s.comparison(ctx, p.depth).SortShared(pool, r.values)
		return
	}
	stem := s.guessStem(r.values, p.depth)
	shared, err := s.loadShared(ctx, pool, r, p.depth, stem)
	if p.depth += shared; err == nil && shared < len(stem) {
		_, err = s.loadShared(ctx, pool, r, p.depth, "")
	}
	if err != nil || host.Pairs(ctx, pool, r.keys, r.values, keybits.Order{}) != nil {
		return
	}

	// Batches end between groups. They are found first, since sorting a group
	// overwrites its prefixes.
	ends := make([]int, 1, n/grain+2)
	for end := 0; end < n; {
		end = min(end+grain, n)
		rest, last := r.keys[end:], r.keys[end-1]
		end += compare.Gallop(len(rest), func(i int) bool { return rest[i] != last })
		ends = append(ends, end)
	}
	done := p
	_ = pool.For(ctx, len(ends)-1, func(i int) { // the caller asks ctx
		scratch := workers.Take[numeric.Scratch](pool, 4*grain*rowBytes)
		defer scratch.Release()
		s.eachTie(r.slice(ends[i], ends[i+1]), done.depth, n, func(group rows[V]) {
			if size := len(group.keys); size > 4*grain {
				s.sortShared(ctx, pool, group, done.deeper(size, n))
			} else {
				s.sort(group, done.deeper(size, n), &scratch.Value)
			}
		})
	})
}

// loadShared is load on all workers.
func (s stringSort[V]) loadShared(ctx context.Context, pool *workers.Pool, r rows[V], depth int, stem string) (int, error) {
	shared := make([]int, workers.Pieces(len(r.keys), grain))
	err := pool.ForRange(ctx, len(r.keys), grain, func(lo, hi int) {
		shared[lo/grain] = s.load(r.slice(lo, hi), depth, stem)
	})
	return slices.Min(shared), err
}
