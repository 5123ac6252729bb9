// Package options holds what is inside a lanesort.Option, and decodes the options
// of a call or a device plan into the fields of a job.
package options

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/job"
)

// Option is the underlying type of lanesort.Option.
type Option = struct {
	kind    Kind
	lo, hi  int // Bits
	axis    axis
	offsets job.Words // Segments
	err     error     // what was wrong with the arguments
}

// Kind is a set of kinds of option.
type Kind uint16

// The kinds, in the order of their names.
const (
	Descending Kind = 1 << iota
	NaNLast
	Bits
	Segments
	Axis
	LowMemory
	NaNFirst
	Float16
	BFloat16

	// Halves say how to read 16-bit keys.
	Halves = Float16 | BFloat16
	// OfOrder are the kinds that say how one column compares.
	OfOrder = Descending | NaNLast | NaNFirst | Bits | Halves
)

var names = [...]string{"Descending", "NaNLast", "Bits", "segments", "axis", "LowMemory", "NaNFirst", "Float16", "BFloat16"}

// takenBy returns the kinds that an operation takes.
func takenBy(d job.Description) Kind {
	return only(d.Order, OfOrder) | only(d.Buckets, Halves) | only(d.Segments, Segments) | only(d.Axis, Axis) | only(d.LowMemory, LowMemory)
}

func only(taken bool, kinds Kind) Kind {
	if taken {
		return kinds
	}
	return 0
}

// Flag returns an option that has no arguments.
func Flag(kind Kind) Option { return Option{kind: kind} }

// Refused returns an option that fails every call with err.
func Refused(err error) Option { return Option{err: err} }

// BitRange returns the option Bits.
func BitRange(lo, hi int) Option { return Option{kind: Bits, lo: lo, hi: hi} }

// SegmentsAt returns the option Segments, for offsets that all fit an int.
func SegmentsAt(offsets job.Words) Option { return Option{kind: Segments, offsets: offsets} }

// An axis is one dimension of a row-major array of size elements.
type axis struct{ length, stride, size int }

// AxisOf returns the option Axis.
func AxisOf(shape []int, index int) Option {
	a, problem := axisOf(shape, index)
	if problem != "" {
		// The clone keeps shape off the heap when all is well.
		return Refused(invalid("axis %d of shape %v: %s", index, slices.Clone(shape), problem))
	}
	return Option{kind: Axis, axis: a}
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

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", job.ErrInvalid, fmt.Sprintf(format, args...))
}
