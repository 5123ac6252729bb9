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
	Kind                          job.KeyKind // without job.NaNFirst
	Descending, NaNLast, NaNFirst bool
	SkipLow, SkipHigh             uint8
}

// OrderOf returns the order of a valid key.
func OrderOf(k job.Key) Order {
	return Order{k.Kind.Base(), k.Descending, k.NaNLast, k.Kind&job.NaNFirst != 0, uint8(k.SkipLow), uint8(k.SkipHigh)}
}

// NaNsAtEnd reports whether NaNs come after every number, and not before.
func (o Order) NaNsAtEnd() bool { return o.NaNLast || o.Descending && !o.NaNFirst }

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

// Infinity returns the bits of +Inf in a float of 32 or 64 bits.
func Infinity[W Word]() W {
	infinity := uint64(0x7FF0_0000_0000_0000)
	if Width[W]() == 32 {
		infinity = 0x7F80_0000
	}
	return W(infinity)
}

// InfinityOf is [Infinity] for floats of any kind, half floats too.
func InfinityOf[W Word](kind job.KeyKind) W {
	if Width[W]() != 16 {
		return Infinity[W]()
	}
	infinity := uint16(0x7C00)
	if kind == job.BFloat16 {
		infinity = 0x7F80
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
	default:
		magnitude, infinity := key&^sign, InfinityOf[W](o.Kind)
		switch {
		case magnitude > infinity && o.NaNsAtEnd():
			return all
		case magnitude > infinity:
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
