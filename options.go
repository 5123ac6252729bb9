package lanesort

import (
	"math"
	"math/bits"
	"slices"
)

// An Option changes the order or the extent of a sort. The zero Option changes
// nothing. A call refuses, with [ErrInvalid], options that it cannot honour.
type Option struct {
	kind    optionKind
	lo, hi  int // Bits
	axis    axis
	offsets Words // Segments
	err     error // what was wrong with the arguments
}

type optionKind uint8

const (
	optionDescending optionKind = 1 << iota
	optionNaNLast
	optionBits
	optionSegments
	optionAxis
	optionLowMemory
)

// An axis is one dimension of a row-major array of size elements.
type axis struct{ length, stride, size int }

// Descending puts the largest keys first. It flips the comparison, not the
// result: ties keep their input order, and NaNs come last.
func Descending() Option { return Option{kind: optionDescending} }

// NaNLast puts NaNs after every number, in either direction.
func NaNLast() Option { return Option{kind: optionNaNLast} }

// Bits compares only bits lo to hi-1 of unsigned keys, counting from the least
// significant. The other bits move with their key. In an empty range all keys tie.
func Bits(lo, hi int) Option { return Option{kind: optionBits, lo: lo, hi: hi} }

// Segments sorts each range [offsets[i], offsets[i+1]) by itself. There is at
// least one offset, and they never decrease. Segments may be empty, and
// elements outside all of them stay put.
func Segments[I Index](offsets []I) Option {
	if len(offsets) == 0 {
		return Option{err: invalid("Segments needs at least one offset")}
	}
	for i, offset := range offsets {
		if offset < 0 || uint64(offset) > math.MaxInt {
			return Option{err: invalid("segment offset %d is %d, outside the keys", i, offset)}
		}
	}
	return Option{kind: optionSegments, offsets: wordsOf(offsets)}
}

// Axis takes the keys as a row-major array of the given shape, and sorts each
// slice along one axis by itself. Axes count from 0, the outermost. [Perm] and
// [TopK] then write positions along that axis.
func Axis(shape []int, axis int) Option {
	a, problem := axisOf(shape, axis)
	if problem != "" {
		// The clone keeps shape off the heap when all is well.
		return Option{err: invalid("axis %d of shape %v: %s", axis, slices.Clone(shape), problem)}
	}
	return Option{kind: optionAxis, axis: a}
}

func axisOf(shape []int, index int) (a axis, problem string) {
	switch {
	case index < 0 || index >= len(shape):
		return a, "no such axis"
	case slices.Min(shape) < 0:
		return a, "a dimension is negative"
	}
	a = axis{length: shape[index], stride: 1, size: 1}
	for i, dimension := range shape {
		// Zeros are left out, so that they do not hide an overflow.
		high, size := bits.Mul(uint(a.size), uint(max(dimension, 1)))
		if high != 0 || size > math.MaxInt {
			return a, "the size overflows int"
		}
		a.size = int(size)
		if i > index {
			a.stride *= max(dimension, 1)
		}
	}
	if slices.Contains(shape, 0) {
		a.size = 0
	}
	return a, ""
}

// LowMemory makes [Perm] sort indices and read numeric keys through them, with
// no copy of the keys. It is slower. [PermBy] and [Records] take it too, and
// then do not pack their columns.
func LowMemory() Option { return Option{kind: optionLowMemory} }

// settings are the options of one call, merged.
type settings Option

func (s *settings) has(kinds optionKind) bool { return s.kind&kinds != 0 }

func (s *settings) add(o *Option) error {
	switch o.kind {
	case optionBits:
		if s.has(optionBits) && (s.lo != o.lo || s.hi != o.hi) {
			return invalid("Bits(%d, %d) conflicts with Bits(%d, %d)", o.lo, o.hi, s.lo, s.hi)
		}
		s.lo, s.hi = o.lo, o.hi
	case optionSegments, optionAxis:
		if s.has(optionSegments | optionAxis) {
			return invalid("more than one of Segments and Axis")
		}
		s.axis, s.offsets = o.axis, o.offsets
	}
	s.kind |= o.kind
	return o.err
}

// order sets how key, whose kind is set and whose words have that width, compares.
func (s *settings) order(key *Key, width int) error {
	key.Descending = key.Descending != s.has(optionDescending)
	key.NaNLast = s.has(optionNaNLast)
	switch {
	case !s.has(optionBits):
		return nil
	case key.Kind != Unsigned:
		return errBitsNeedUnsigned
	}
	key.SkipLow, key.SkipHigh = s.lo, width-s.hi
	return checkBitRange(s.lo, s.hi, width)
}

func checkBitRange(lo, hi, width int) error {
	if lo < 0 || lo > hi || hi > width {
		return invalid("bits %d to %d are not a range within a key of %d", lo, hi, width)
	}
	return nil
}

var errBitsNeedUnsigned = invalid("Bits needs unsigned keys")
