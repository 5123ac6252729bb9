package numeric

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// MendLimit is the most elements to offer to Mend, if Vectorized. Beyond it, Keys
// is as quick with input that is nearly in order.
const MendLimit = 512

// Mend sorts numbers, of which there are some, stably if all but a few are in order or in
// reverse order, and reports whether it did. If not, it has kept ties in order.
// It works on the caller's own type, for inputs that would be finished before
// Keys had chosen a method.
func Mend[E cmp.Ordered](x []E, kind job.KeyKind) bool {
	for len(x) > 1 && kind == job.Float && isNaN(x[0]) { // these are in their place
		x = x[1:]
	}
	const steps = 8
	rises, falls, b := 0, 0, x[0]
	for i := 1; i <= steps; i++ {
		a := b
		b = x[uint(i*(len(x)-1))/steps]
		if a < b {
			rises++
		}
		if a > b {
			falls++
		}
	}
	if min(rises, falls) > 1 {
		return false
	}
	if falls > rises+2 {
		if kind == job.Float && fallsStrictly(x) {
			slices.Reverse(x)
			return true
		}
		if kind == job.Float && tiesDiffer(x) {
			return false
		}
		slices.Reverse(x)
	}
	mostRepairs := 8
	if rises+falls == 0 && len(x) > MendLimit {
		mostRepairs = -1 // each stray would travel far, and Keys sets them aside in one pass
	}
	// At each descent, the smaller goes back and the larger on, as far as they must.
	for i, repairs := 1, 0; ; repairs++ {
		if i += ascending(x[i-1:]) - 1; i == len(x) {
			return true
		}
		small, large := x[i], x[i-1]
		if isNaN(small) || isNaN(large) || repairs > min(3+i/16, mostRepairs) {
			return false
		}
		j := i - 1
		for ; j > 0 && small < x[j-1]; j-- {
			x[j] = x[j-1]
		}
		x[j] = small
		for j = i; j+1 < len(x) && x[j+1] < large; j++ {
			x[j] = x[j+1]
		}
		x[j] = large
	}
}

// ascending returns how many of the first elements of x, which has some, are in order.
func ascending[E cmp.Ordered](x []E) int {
	rest := x
	for len(rest) > 4 && rest[0] <= rest[1] && rest[1] <= rest[2] && rest[2] <= rest[3] && rest[3] <= rest[4] {
		rest = rest[4:]
	}
	for len(rest) > 1 && rest[0] <= rest[1] {
		rest = rest[1:]
	}
	return len(x) - len(rest) + 1
}

func fallsStrictly[E cmp.Ordered](x []E) bool {
	for len(x) > 2 && x[0] > x[1] && x[1] > x[2] {
		x = x[2:]
	}
	return len(x) == 1 || len(x) == 2 && x[0] > x[1]
}

func isNaN[E cmp.Ordered](e E) bool { return e != e } //nolint:gocritic // only a NaN differs from itself

// tiesDiffer reports whether x could hold floats that tie without being identical.
func tiesDiffer[E cmp.Ordered](x []E) bool {
	var zero E
	suspects := 0
	for _, e := range x {
		if e == zero || isNaN(e) {
			suspects++
		}
	}
	return suspects > 1
}

// Vectorized reports whether networks and scans run in vector code. Without it, plain
// comparisons are quicker on input that has a pattern.
func Vectorized() bool { return simd.Active() != simd.Go }

// RisingLimit returns the most keys of that width which, unless they fall, a network
// might sort more slowly than insertion does.
func RisingLimit(width int) int {
	switch {
	case !Vectorized():
		return 24
	case width == 64:
		return 15
	}
	return 0
}

// Small is Keys in ascending order for n keys of width bits, up to SmallLimit,
// that Mend has declined. It takes the shortest way to a network, and is a plain
// function for the reason that call gives.
func Small(first unsafe.Pointer, n, width int, kind job.KeyKind) {
	switch width {
	case 64:
		small(unsafe.Slice((*uint64)(first), n), kind)
	case 32:
		small(unsafe.Slice((*uint32)(first), n), kind)
	case 16:
		small(unsafe.Slice((*uint16)(first), n), kind)
	default:
		small(unsafe.Slice((*uint8)(first), n), kind)
	}
}

func small[W keybits.Word](keys []W, kind job.KeyKind) {
	rows, o := simd.RowsOf[W, uint32](keys, nil), &keybits.Order{Kind: kind}
	switch {
	case kind != job.Float && len(keys) <= simd.NetworkLimit[W]():
		simd.Network(keys, keys, viewOf[W](o).Flip)
	case kind != job.Float || !sortFolded(rows, o, nil):
		sortOnStack(rows, o)
	}
}
