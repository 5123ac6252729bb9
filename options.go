package lanesort

import (
	"math"

	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/options"
)

// An Option changes the order or the extent of a sort. The zero Option changes
// nothing. A call refuses, with [ErrInvalid], options that it cannot honour.
type Option options.Option

// Descending puts the largest keys first. It flips the comparison, not the
// result: ties keep their input order, and NaNs come last.
func Descending() Option { return options.Flag(options.Descending) }

// NaNLast puts NaNs after every number, in either direction.
func NaNLast() Option { return options.Flag(options.NaNLast) }

// NaNFirst puts NaNs before every number, in either direction.
func NaNFirst() Option { return options.Flag(options.NaNFirst) }

// Float16 reads keys of any ~uint16 type as the bits of IEEE 754 half-precision
// floats. They are ordered as other floats are, and keep their bits.
func Float16() Option { return options.Flag(options.Float16) }

// BFloat16 is like [Float16], for the upper 16 bits of a float32.
func BFloat16() Option { return options.Flag(options.BFloat16) }

// Bits compares only bits lo to hi-1 of unsigned keys, counting from the least
// significant. The other bits move with their key. In an empty range all keys tie.
func Bits(lo, hi int) Option { return options.BitRange(lo, hi) }

// Segments sorts each range [offsets[i], offsets[i+1]) by itself. There is at
// least one offset, and they never decrease. Segments may be empty, and
// elements outside all of them stay put.
func Segments[I Index](offsets []I) Option {
	if len(offsets) == 0 {
		return options.Refused(invalid("Segments needs at least one offset"))
	}
	// Offsets that are ints already are checked with the rest of the layout.
	ints := kindOf[I]() == Signed && bitsOf[I]() == bitsOf[int]()
	for i := 0; i < len(offsets) && !ints; i++ {
		if uint64(offsets[i]) > math.MaxInt {
			return options.Refused(invalid("segment offset %d is %d, outside the keys", i, offsets[i]))
		}
	}
	return options.SegmentsAt(words.Of(offsets))
}

// Axis takes the keys as a row-major array of the given shape, and sorts each
// slice along one axis by itself. Axes count from 0, the outermost. [Perm] and
// [TopK] then write positions along that axis.
func Axis(shape []int, axis int) Option { return options.AxisOf(shape, axis) }

// LowMemory makes [Perm] sort indices and read numeric keys through them, with
// no copy of the keys. It is slower. [PermBy] and [Records] take it too, and
// then do not pack their columns.
func LowMemory() Option { return options.Flag(options.LowMemory) }
