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
	// Neighbours is how many strided slices should be read together to use up
	// the cache lines that they share.
	Neighbours = 16

	// Below minShared keys one slice cannot keep several workers busy. From
	// maxAlone on, it would hold up a cancellation for too long on one.
	minShared = 8 * BatchKeys
	maxAlone  = 1 << 22
)

// Shared reports whether a slice of that length, among slices of total keys, is
// better sorted by all of pool than by one worker.
func Shared(pool *workers.Pool, length, total int) bool {
	return length >= maxAlone || length >= minShared && length > total/pool.Workers()
}

// Each deals out the slices of n keys. Workers of pool call batch with ranges
// of slices, each to be done on that goroutine alone. Then the caller's
// goroutine calls shared with each slice that needs the whole pool.
func Each(ctx context.Context, pool *workers.Pool, l job.Layout, n int, batch func(lo, hi int), shared func(s int) error) error {
	if len(l.Segments) > 0 {
		return eachSegment(ctx, pool, l, n, batch, shared)
	}
	count, length := l.Count(n), l.Indices(n)
	if !Shared(pool, length, n) {
		perBatch := max(BatchKeys/max(length, 1), 1)
		if l.Stride > 1 {
			perBatch = max(perBatch, min(Neighbours, count/pool.Workers()))
		}
		return pool.ForRange(ctx, count, perBatch, batch)
	}
	for s := range count {
		if err := shared(s); err != nil {
			return err
		}
	}
	return nil
}

// eachSegment makes a batch of the segments that start in each stretch of keys.
// Only the last of them can be longer than the stretch.
func eachSegment(ctx context.Context, pool *workers.Pool, l job.Layout, n int, batch func(lo, hi int), shared func(s int) error) error {
	var (
		mu   sync.Mutex
		long []int
	)
	start, end := Covered(l, n)
	err := pool.ForRange(ctx, end-start, BatchKeys, func(from, to int) {
		lo, hi := sort.SearchInts(l.Segments, start+from), sort.SearchInts(l.Segments, start+to)
		if lo < hi && Shared(pool, SliceOf(l, hi-1, n).Len, end-start) {
			hi--
			mu.Lock()
			long = append(long, hi)
			mu.Unlock()
		}
		if lo < hi {
			batch(lo, hi)
		}
	})
	for i := 0; err == nil && i < len(long); i++ {
		err = shared(long[i])
	}
	return err
}

// Longest returns the length of the longest of slices lo to hi-1 of n keys.
func Longest(l job.Layout, lo, hi, n int) int {
	if len(l.Segments) == 0 {
		return l.Indices(n)
	}
	longest := 0
	for s := lo; s < hi; s++ {
		longest = max(longest, l.Segments[s+1]-l.Segments[s])
	}
	return longest
}
