// Package keybits maps keys to unsigned integers that compare as the keys do.
// Its twin in WGSL is internal/device/kernels/wgsl/key.wgsl.
package keybits

import "unsafe"

// Word is the bits of a key.
type Word interface {
	uint8 | uint16 | uint32 | uint64
}

// Kind says how to read a key's bits. Its values are lanesort.KeyKind's.
type Kind uint8

// The kinds of key.
const (
	Unsigned Kind = iota
	Signed
	Float
)

// Order is a way to compare keys. Its fields mean what lanesort.Key's do.
type Order struct {
	Kind                Kind
	Descending, NaNLast bool
	SkipLow, SkipHigh   uint8
}

// Width returns the number of bits in W.
func Width[W Word]() int { return 8 * int(unsafe.Sizeof(W(0))) }

// Bits returns how many low bits of a rank can be set, for keys of that width.
func (o Order) Bits(width int) int { return width - int(o.SkipLow) - int(o.SkipHigh) }

// Infinity returns the bits of +Inf in a float as wide as W.
func Infinity[W Word]() W {
	infinity := uint64(0x7FF0_0000_0000_0000)
	if Width[W]() == 32 {
		infinity = 0x7F80_0000
	}
	return W(infinity)
}

// Rank returns an integer that is smaller exactly when key sorts earlier.
// Keys that tie, such as the two zeros, get the same rank, so a sort takes
// digits from the rank and moves the key.
func Rank[W Word](o Order, key W) W {
	const none = 0
	all := ^W(none)
	sign := all ^ all>>1
	switch o.Kind {
	case Unsigned:
		all = all >> o.SkipLow >> o.SkipHigh
		key = key >> o.SkipLow & all
	case Signed:
		key ^= sign
	case Float:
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
