package layout

import (
	"context"
	"sort"
	"sync"

	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

const (
	// BatchKeys is about how many keys a worker takes at a time: enough to hide
	// the cost of taking them, and few enough to stay in its cache.
	BatchKeys = 1 << 15
	// MinShared is the fewest keys of one slice that can keep several workers busy.
	MinShared = 8 * BatchKeys
	// Neighbours is how many strided slices should be read together to use up
	// the cache lines that they share.
	Neighbours = 16
)

// Shared reports whether a slice of that length, among slices of total keys, is
// better sorted by all of pool than by one worker.
func Shared(pool *workers.Pool, length, total int) bool {
	return length >= MinShared && length > total/pool.Workers()
}

// Each deals out the slices of n keys. It calls do with ranges of them, and with
// the workers for that range: one alone or, for a [Shared] slice, all of pool.
func Each(ctx context.Context, pool *workers.Pool, l job.Layout, n int, do func(pool *workers.Pool, lo, hi int) error) error {
	if len(l.Segments) > 0 {
		return eachSegment(ctx, pool, l, n, do)
	}
	count, length := l.Count(n), l.Indices(n)
	dealer, team, perBatch := pool, pool.Alone(), max(BatchKeys/length, 1)
	if Shared(pool, length, n) {
		dealer, team = team, dealer
	}
	if l.Stride > 1 {
		perBatch = max(perBatch, min(Neighbours, count/dealer.Workers()))
	}
	return dealer.TryRange(ctx, count, perBatch, func(lo, hi int) error { return do(team, lo, hi) })
}

// eachSegment makes a batch of the segments that start within BatchKeys of one
// another. Only the last of them can be longer than that.
func eachSegment(ctx context.Context, pool *workers.Pool, l job.Layout, n int, do func(pool *workers.Pool, lo, hi int) error) error {
	var (
		mu   sync.Mutex
		long []int
	)
	start, end := Covered(l, n)
	err := pool.TryRange(ctx, end-start, BatchKeys, func(from, to int) error {
		lo, hi := sort.SearchInts(l.Segments, start+from), sort.SearchInts(l.Segments, start+to)
		if lo < hi && Shared(pool, SliceOf(l, hi-1, n).Len, end-start) {
			hi--
			mu.Lock()
			long = append(long, hi)
			mu.Unlock()
		}
		return do(pool.Alone(), lo, hi)
	})
	for i := 0; err == nil && i < len(long); i++ {
		err = do(pool, long[i], long[i]+1)
	}
	return err
}
