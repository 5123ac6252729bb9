package lanesort

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/strsort"
	"github.com/lanesort/lanesort/internal/workers"
)

// Sort sorts x in the order of [cmp.Compare]. NaNs come first, and they and the
// two zeros keep their input order and their bits.
//
// A long slice is sorted on up to GOMAXPROCS goroutines, which concurrent calls
// share. Up to 256 numbers need no scratch memory, and more need at most one
// copy of x and 1 MiB for each goroutine. Strings need 40 bytes each. Scratch is reused between calls, and
// the garbage collector frees it once it lies idle.
func Sort[S ~[]E, E cmp.Ordered](x S) {
	switch {
	case len(x) <= numeric.InsertionLimit:
		numeric.InsertionSort(x)
	case !isString[E]():
		host.Numbers(x, kindOf[E]())
	case len(x) <= strsort.Tiny:
		slices.Sort(x)
	default:
		_ = strsort.Sort(context.Background(), workers.Default(), viewAs[string](x), false) // only a context makes it fail
	}
}

// Sorted collects seq into a new slice, and sorts that as [Sort] does.
func Sorted[E cmp.Ordered](seq iter.Seq[E]) []E {
	x := slices.Collect(seq)
	Sort(x)
	return x
}

// SortBytes sorts x stably in the order of [bytes.Compare], as quickly as [Sort] does strings.
// It moves the slices, never their bytes. Its scratch is 48 bytes for each.
func SortBytes[S ~[]E, E ~[]byte](x S) {
	SortBy(x, func(e *E) string { return asString(*e) })
}
