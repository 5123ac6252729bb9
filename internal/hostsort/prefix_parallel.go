package hostsort

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/hostsort/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// stringWeight is how many numbers take as long to sort as one string.
const stringWeight = 8

// sortShared is sort on all workers. Once ctx is done it stops early.
func (s stringSort[V]) sortShared(ctx context.Context, pool *workers.Pool, r rows[uint64, V], p progress) {
	n, grain := len(r.values), max(1, limits.grain/stringWeight)
	if n <= 4*grain {
		scratch := workers.Take[numeric.Scratch](pool, r.bytes())
		s.sort(r, p, &scratch.Value)
		scratch.Release()
		return
	}
	if p.patience < 0 {
		s.mergeShared(ctx, pool, r.values, p.depth)
		return
	}
	depth, differ := s.loadShared(ctx, pool, r, p.depth, grain)
	if !differ || Pairs(ctx, pool, r.keys, r.values, keybits.Order{}) != nil {
		return
	}
	p.depth = depth

	// Batches end between groups. They are found first, since sorting a group
	// overwrites its prefixes.
	ends := make([]int, 1, n/grain+2)
	for end := 0; end < n; {
		end = min(end+grain, n)
		rest, last := r.keys[end:], r.keys[end-1]
		end += gallop(len(rest), func(i int) bool { return rest[i] != last })
		ends = append(ends, end)
	}
	done := p
	_ = pool.For(ctx, len(ends)-1, func(i int) { // the caller asks ctx
		scratch := workers.Take[numeric.Scratch](pool, r.slice(0, 4*grain).bytes())
		defer scratch.Release()
		batch := r.slice(ends[i], ends[i+1])
		for lo, hi := s.nextTie(batch.keys, 0); lo < hi; lo, hi = s.nextTie(batch.keys, hi) {
			if hi-lo > 4*grain {
				s.sortShared(ctx, pool, batch.slice(lo, hi), done.deeper(hi-lo, n))
			} else {
				s.sort(batch.slice(lo, hi), done.deeper(hi-lo, n), &scratch.Value)
			}
		}
	})
}

func (s stringSort[V]) mergeShared(ctx context.Context, pool *workers.Pool, indices []V, depth int) {
	Comparison[V]{Values: func(a, b V) int {
		if ctx.Err() != nil {
			return 0 // a merge sort hurries through ties
		}
		return s.compare(a, b, depth)
	}}.SortShared(pool, indices)
}

// loadShared caches prefixes on all workers, from the first depth at which they
// differ. It reports false if the strings are all equal, or ctx is done.
func (s stringSort[V]) loadShared(ctx context.Context, pool *workers.Pool, r rows[uint64, V], depth, grain int) (int, bool) {
	first := s.keys[r.values[0]]
	for {
		var differ atomic.Uint64
		like := prefixOf(first, depth)
		err := pool.ForRange(ctx, len(r.values), grain, func(lo, hi int) {
			differ.Or(s.load(r.slice(lo, hi), depth, like))
		})
		if err != nil || differ.Load() != 0 || len(first)-depth <= prefixBytes {
			return depth, err == nil && differ.Load() != 0
		}
		shared := make([]int, workers.Pieces(len(r.values), grain))
		err = pool.ForRange(ctx, len(r.values), grain, func(lo, hi int) {
			shared[lo/grain] = s.shared(r.values[lo:hi], first, depth+prefixBytes)
		})
		if err != nil {
			return depth, false
		}
		depth = slices.Min(shared)
	}
}
