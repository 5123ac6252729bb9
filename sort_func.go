package lanesort

import (
	"cmp"
	"context"

	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/engine"
	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// insertedByKey is the most elements that SortBy sorts by insertion.
const insertedByKey = 12

// SortBy sorts x stably by key, in the order of [cmp.Compare]. It is much faster
// than [SortFunc], above all for wide elements: it sorts the keys as [Sort]
// does, and then moves each element straight to its place.
//
// SortBy calls key once for each element, in order, on the caller's goroutine,
// before anything moves. If key panics, x is unchanged. Its scratch is two copies
// of numeric keys and 8 bytes for each, or 48 bytes for each string.
func SortBy[S ~[]E, E any, K cmp.Ordered](x S, key func(*E) K) {
	if len(x) <= insertedByKey {
		insertBy(x, key)
		return
	}
	c := calls.Get().(*call)
	defer c.end()
	c.workers = workers.Default()
	keys := borrow[K](c, len(x))
	if extractKeys(keys, x, key) {
		return
	}
	c.job.Op, c.job.Keys, c.job.Values = OpPerm, c.key[:], permute.Borrow(&c.arena, c.workers, len(x))
	// Only a context makes these fail.
	if isString[K]() {
		_ = engine.RunStrings(context.Background(), c.workers, &c.job, viewAs[string](keys), false)
	} else {
		// The keys are ours to move, which spares a copy of them.
		c.job.Op, c.key[0].Kind = OpSort, kindOf[K]()
		words.Set(&c.key[0].Words, keys)
		layout.Iota(c.job.Values.U32, 0)
		layout.Iota(c.job.Values.U64, 0)
		_ = engine.Run(context.Background(), c.workers, &c.job)
	}
	_ = permute.Apply(context.Background(), c.workers.Alone(), x, c.job.Values)
}

// extractKeys reports whether the keys are sorted, which is cheapest to see while
// each is at hand.
func extractKeys[E any, K cmp.Ordered](keys []K, x []E, key func(*E) K) (sorted bool) {
	sorted = true
	for i := range x {
		keys[i] = key(&x[i])
		sorted = sorted && (i == 0 || keys[i-1] <= keys[i])
	}
	return sorted
}

func insertBy[E any, K cmp.Ordered](x []E, key func(*E) K) {
	var keys [insertedByKey]K
	extractKeys(keys[:], x, key)
	for i := 1; i < len(x); i++ {
		for j := i; j > 0 && cmp.Less(keys[j], keys[j-1]); j-- {
			keys[j], keys[j-1] = keys[j-1], keys[j]
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

// SortFunc sorts x stably in the order of cmp, which returns a negative number
// if a comes first, a positive one if b does, and zero if they tie. It takes less time
// on runs and on repeated values. Its buffer is at most as long as x, and is reused.
//
// cmp runs on the caller's goroutine only. If it is not a strict weak ordering,
// or if it panics, x is left as some permutation of itself.
func SortFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	compare.Comparison[E, compare.ByValue]{Values: cmp}.Sort(workers.Default(), x)
}

// ParallelSortFunc is [SortFunc] on up to GOMAXPROCS goroutines.
//
// cmp must be safe for concurrent use. Its arguments may point into the buffer,
// so it must not change the elements or rely on their addresses. If it panics,
// the panic is raised again on the caller's goroutine, after the others stop.
func ParallelSortFunc[S ~[]E, E any](x S, cmp func(a, b *E) int) {
	compare.Comparison[E, compare.ByPointer]{Pointers: cmp}.SortShared(workers.Default(), x)
}
