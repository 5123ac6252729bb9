package numeric

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/keybits"
)

// MendLimit is the most elements to offer to Mend. Beyond it, Keys is as quick
// with input that is nearly in order.
const MendLimit = 2048

// Mend sorts more than 12 numbers stably if all but a few are in order or in
// reverse order, and reports whether it did. If not, it has kept ties in order.
// It works on the caller's own type, for inputs that would be finished before
// Keys had chosen a method.
func Mend[E cmp.Ordered](x []E, kind keybits.Kind) bool {
	const steps = 8
	stride := (len(x) - 1) / steps
	rises, falls := 0, 0
	for i := 0; i < steps*stride; i += stride {
		a, b := x[i], x[i+stride]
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
		if kind == keybits.Float && tiesDiffer(x) {
			return false
		}
		slices.Reverse(x)
	}
	// At each descent, the smaller goes back and the larger on, as far as they must.
	for i, repairs := 1, 0; ; repairs++ {
		for i < len(x) && x[i-1] <= x[i] {
			i++
		}
		if i == len(x) {
			return true
		}
		small, large := x[i], x[i-1]
		if repairs > 3+i/16 || repairs > 8 || !(small < large) { // the last means a NaN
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

// tiesDiffer reports whether x could hold floats that tie without being identical.
func tiesDiffer[E cmp.Ordered](x []E) bool {
	var zero E
	suspects := 0
	for _, e := range x {
		if !(e < zero || e > zero) {
			suspects++
		}
	}
	return suspects > 1
}
