package lanesort

import (
	"cmp"
	"math"
	"reflect"
	"unsafe"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort/internal/keybits"
)

// Number is a key that a device can sort.
type Number interface {
	constraints.Integer | constraints.Float
}

// Index is an element of a permutation, or an offset.
type Index interface {
	~int | ~int32 | ~int64 | ~uint32 | ~uint64
}

// A type switch cannot see through a named type, so isString asks
// how K compares a chosen bit pattern.

// isString reports whether K is a string type.
func isString[K cmp.Ordered]() bool {
	var zero K
	if unsafe.Sizeof(zero) != unsafe.Sizeof("") {
		return false
	}
	// On 32-bit platforms some numbers are as wide as a string. An empty string
	// that points somewhere equals "", but read as a number it is not zero.
	probe := unsafe.String(&somewhere, 0)
	return *(*K)(unsafe.Pointer(&probe)) == zero
}

var somewhere byte

// kindOf returns the kind of K, which must not be a string type.
func kindOf[K cmp.Ordered]() KeyKind { return keybits.KindOf[K]() }

// bitsOf returns the width of T.
func bitsOf[T any]() int {
	var zero T
	return 8 * int(unsafe.Sizeof(zero))
}

// largestOf returns the greatest I.
func largestOf[I Index]() uint64 {
	if kindOf[I]() == Signed {
		return math.MaxUint64 >> (65 - bitsOf[I]())
	}
	return math.MaxUint64 >> (64 - bitsOf[I]())
}

// viewAs returns x's memory as elements of another type with the same size and
// the same pointers.
func viewAs[To, From any](x []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), len(x))
}

// isPayload reports whether V is a 32- or 64-bit number, which a Job can carry.
// No operation on an unconstrained type tells a number from a pointer, so this
// must ask the runtime.
func isPayload[V any]() bool {
	kind := reflect.TypeFor[V]().Kind()
	return reflect.Int <= kind && kind <= reflect.Float64 && bitsOf[V]() >= 32
}

// asString returns b's memory, which must not change while the string is in use.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
