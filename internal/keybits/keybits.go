// Package keybits maps keys to unsigned integers that compare as the keys do.
// Its twin in WGSL is internal/device/kernels/wgsl/key.wgsl.
package keybits

import (
	"cmp"
	"unsafe"

	"github.com/lanesort/lanesort/job"
)

// Word is the bits of a key.
type Word interface {
	uint8 | uint16 | uint32 | uint64
}

// Order is a way to compare keys. Its fields mean what [job.Key]'s do.
type Order struct {
	Kind                job.KeyKind
	Descending, NaNLast bool
	SkipLow, SkipHigh   uint8
}

// OrderOf returns the order of a valid key.
func OrderOf(k job.Key) Order {
	return Order{k.Kind, k.Descending, k.NaNLast, uint8(k.SkipLow), uint8(k.SkipHigh)}
}

// KindOf returns the kind of K, which must not be a string type. A type switch
// cannot see through a named type, so it asks how K compares a chosen bit pattern.
func KindOf[K cmp.Ordered]() job.KeyKind {
	var zero K
	ones := [2]uint64{^uint64(0), ^uint64(0)} // as wide as any K
	switch probe := *(*K)(unsafe.Pointer(&ones)); {
	case probe > zero:
		return job.Unsigned
	case probe < zero:
		return job.Signed
	}
	return job.Float // all ones is a NaN
}

// Width returns the number of bits in W.
func Width[W Word]() int { return 8 * int(unsafe.Sizeof(W(0))) }

// Bits returns how many ordered bits a key of that width has.
func (o Order) Bits(width int) int { return width - int(o.SkipLow) - int(o.SkipHigh) }

// Infinity returns the bits of +Inf in a float as wide as W.
func Infinity[W Word]() W {
	infinity := uint64(0x7FF0_0000_0000_0000)
	if Width[W]() == 32 {
		infinity = 0x7F80_0000
	}
	return W(infinity)
}

// OrderedBits returns an integer that is smaller exactly when key sorts earlier.
// Keys that tie, such as the two zeros, get the same bits, so a sort takes
// digits from these and moves the key.
func OrderedBits[W Word](o Order, key W) W {
	const none = 0
	all := ^W(none)
	sign := all ^ all>>1
	switch o.Kind {
	case job.Unsigned:
		all = all >> o.SkipLow >> o.SkipHigh
		key = key >> o.SkipLow & all
	case job.Signed:
		key ^= sign
	case job.Float:
		magnitude := key &^ sign
		switch {
		case magnitude > Infinity[W]() && (o.NaNLast || o.Descending):
			return all
		case magnitude > Infinity[W]():
			return none
		case key&sign != 0:
			key = sign - magnitude
		default:
			key = sign + magnitude
		}
	}
	if o.Descending {
		key ^= all
	}
	return key
}
