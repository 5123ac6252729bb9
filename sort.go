package lanesort

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
)

// Sorts in this file drop their errors, which only a context can cause.

// insertionLimit is the most elements for which choosing a method could take
// longer than an insertion sort.
const insertionLimit = 12

// Sort sorts x in the order of [cmp.Compare]. NaNs come first, and they and the
// two zeros keep their input order and their bits.
//
// A long slice is sorted on up to GOMAXPROCS goroutines, which concurrent calls
// share. Up to 256 numbers need no scratch memory, and more need at most one
// copy of x. Strings need 40 bytes each. Scratch is reused between calls, and
// the garbage collector frees it once it lies idle.
func Sort[S ~[]E, E cmp.Ordered](x S) {
	switch {
	case len(x) <= insertionLimit || !isString[E]() && len(x) <= numeric.RisingLimit(bitsOf[E]()) && x[0] <= x[len(x)-1]:
		for i := 1; i < len(x); i++ {
			if e := x[i]; cmp.Less(e, x[i-1]) {
				x[i] = x[i-1]
				j := i - 1
				for ; j > 0 && cmp.Less(e, x[j-1]); j-- {
					x[j] = x[j-1]
				}
				x[j] = e
			}
		}
	case !isString[E]():
		switch kind := kindOf[E](); {
		case (len(x) <= numeric.MendLimit || !numeric.Vectorized()) && numeric.Mend(x, kind):
		case len(x) <= numeric.SmallLimit && !numeric.Vectorized() && host.MergeRuns(x):
		case len(x) <= numeric.SmallLimit:
			numeric.Small(unsafe.Pointer(&x[0]), len(x), bitsOf[E](), kind)
		default:
			sortNumbers(unsafe.Pointer(&x[0]), len(x), bitsOf[E](), kind)
		}
	case len(x) <= host.TinyStrings:
		slices.Sort(x)
	default:
		_ = host.Strings(context.Background(), workers.Default(), viewAs[string](x), false)
	}
}

// sortNumbers is not generic, or every package that calls Sort would compile the
// whole sort again.
func sortNumbers(first unsafe.Pointer, n, bits int, kind KeyKind) {
	switch bits {
	case 64:
		sortWords(unsafe.Slice((*uint64)(first), n), kind)
	case 32:
		sortWords(unsafe.Slice((*uint32)(first), n), kind)
	case 16:
		sortWords(unsafe.Slice((*uint16)(first), n), kind)
	default:
		sortWords(unsafe.Slice((*uint8)(first), n), kind)
	}
}

func sortWords[W keybits.Word](x []W, kind KeyKind) {
	_ = host.Keys(context.Background(), workers.Default(), x, keybits.Order{Kind: kind})
}

// SortBy sorts x stably by key, in the order of [cmp.Compare]. It is much faster
// than [SortFunc], above all for wide elements: it sorts the keys as [Sort]
// does, and then moves each element straight to its place.
//
// SortBy calls key once for each element, in order, on the caller's goroutine,
// before anything moves. If key panics, x is unchanged.
func SortBy[S ~[]E, E any, K cmp.Ordered](x S, key func(*E) K) {
	if len(x) <= insertionLimit {
		insertBy(x, key)
		return
	}
	pool := workers.Default()
	var by host.Ordering
	if isString[K]() {
		keys := make([]K, len(x))
		extractKeys(keys, x, key)
		by = host.OrderingOfStrings(context.Background(), pool, viewAs[string](keys), false)
	} else {
		o := keybits.Order{Kind: kindOf[K]()}
		by = host.OrderingOfWords(pool, len(x), bitsOf[K](), o, func(keys unsafe.Pointer) {
			extractKeys(unsafe.Slice((*K)(keys), len(x)), x, key)
		})
	}
	host.Apply(x, by)
}

func extractKeys[E any, K cmp.Ordered](keys []K, x []E, key func(*E) K) {
	for i := range x {
		keys[i] = key(&x[i])
	}
}

func insertBy[E any, K cmp.Ordered](x []E, key func(*E) K) {
	var keys [insertionLimit]K
	extractKeys(keys[:], x, key)
	for i := 1; i < len(x); i++ {
		for j := i; j > 0 && cmp.Less(keys[j], keys[j-1]); j-- {
			keys[j], keys[j-1] = keys[j-1], keys[j]
			x[j], x[j-1] = x[j-1], x[j]
		}
	}
}

// SortFunc sorts x stably in the order of cmp, which returns a negative number
// if a comes first, a positive one if b does, and zero if they tie. It is a merge
// sort, and allocates a buffer as long as x.
//
// cmp runs on the caller's goroutine only. If it is not a strict weak ordering,
// or if it panics, x is left as some permutation of itself.
func SortFunc[S ~[]E, E any](x S, cmp func(a, b E) int) {
	host.Comparison[E]{Values: cmp}.Sort(x)
}

// ParallelSortFunc is [SortFunc] on up to GOMAXPROCS goroutines.
//
// cmp must be safe for concurrent use. Its arguments may point into the buffer,
// so it must not change the elements or rely on their addresses. If it panics,
// the panic is raised again on the caller's goroutine, after the others stop.
func ParallelSortFunc[S ~[]E, E any](x S, cmp func(a, b *E) int) {
	host.Comparison[E]{Pointers: cmp}.SortShared(workers.Default(), x)
}
