package lanesort

import (
	"cmp"
	"context"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/strsort"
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
	case len(x) <= strsort.Tiny:
		slices.Sort(x)
	default:
		_ = strsort.Sort(context.Background(), workers.Default(), viewAs[string](x), false)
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
