package array

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"github.com/x448/float16"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
	"github.com/lanesort/lanesort/internal/workers"
)

// A vector is a slice of some element type.
type vector interface {
	elementType() *Type
	size() int
	bytes() []byte // shares the vector's memory
	clone() vector
	take(indices []int64) vector
	appendText(dst []byte, i int) []byte
	compare(i, j int, order sortkey.Order) int
	perm(ctx context.Context, s lanesort.Sorter, positions []int64, order sortkey.Order, axis lanesort.Option) error
}

// A sortable is a vector that the library sorts as it is.
type sortable interface {
	sort(ctx context.Context, s lanesort.Sorter, order sortkey.Order, axis lanesort.Option) error
	top(ctx context.Context, s lanesort.Sorter, k int, top []int64, order sortkey.Order, axis lanesort.Option) error
}

func bytesOf[E any](x []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), uintptr(len(x))*unsafe.Sizeof(x[0]))
}

func gather[S ~[]E, E any](x S, indices []int64) S {
	taken := make(S, len(indices))
	if err := lanesort.Gather(taken, x, indices); err != nil {
		panic(err) // a Sorter gave an index out of range
	}
	return taken
}

func convert[E, F any](x []E, f func(E) F) []F {
	converted := make([]F, len(x))
	for i, e := range x {
		converted[i] = f(e)
	}
	return converted
}

// numbers are integers, floats or booleans, as a K holds them.
type numbers[K lanesort.Number] struct {
	*Type
	values []K
}

func sizeOf[K lanesort.Number]() int { return int(unsafe.Sizeof(K(0))) }

func (v numbers[K]) elementType() *Type { return v.Type }
func (v numbers[K]) size() int          { return len(v.values) }
func (v numbers[K]) bytes() []byte      { return bytesOf(v.values) }
func (v numbers[K]) clone() vector      { return numbers[K]{v.Type, slices.Clone(v.values)} }
func (v numbers[K]) take(indices []int64) vector {
	return numbers[K]{v.Type, gather(v.values, indices)}
}

func (v numbers[K]) isHalf() bool { return sizeOf[K]() == 2 && v.kind == 'f' }

func (v numbers[K]) compare(i, j int, order sortkey.Order) int {
	if v.isHalf() {
		return compareNumbers(widenHalf(uint16(v.values[i])), widenHalf(uint16(v.values[j])), order)
	}
	return compareNumbers(v.values[i], v.values[j], order)
}

func compareNumbers[K lanesort.Number](a, b K, order sortkey.Order) int {
	if order.Descending || order.NaNLast && (math.IsNaN(float64(a)) || math.IsNaN(float64(b))) {
		a, b = b, a
	}
	return cmp.Compare(a, b)
}

func (v numbers[K]) appendText(dst []byte, i int) []byte {
	switch value := v.values[i]; {
	case v.isHalf():
		return appendFloat(dst, float64(widenHalf(uint16(value))), 32)
	case v.kind == 'f':
		return appendFloat(dst, float64(value), 8*sizeOf[K]())
	case v.kind == 'i':
		return strconv.AppendInt(dst, int64(value), 10)
	default:
		return strconv.AppendUint(dst, uint64(value), 10)
	}
}

func (v numbers[K]) options(order sortkey.Order, axis lanesort.Option) []lanesort.Option {
	options := []lanesort.Option{axis}
	if order.Descending {
		options = append(options, lanesort.Descending())
	}
	if order.NaNLast && v.kind == 'f' {
		options = append(options, lanesort.NaNLast())
	}
	if v.isHalf() {
		options = append(options, lanesort.Float16())
	}
	return options
}

func (v numbers[K]) sort(ctx context.Context, s lanesort.Sorter, order sortkey.Order, axis lanesort.Option) error {
	return lanesort.Keys(ctx, s, v.values, v.options(order, axis)...)
}

func (v numbers[K]) perm(ctx context.Context, s lanesort.Sorter, positions []int64, order sortkey.Order, axis lanesort.Option) error {
	return lanesort.Perm(ctx, s, v.values, positions, v.options(order, axis)...)
}

func (v numbers[K]) top(ctx context.Context, s lanesort.Sorter, k int, top []int64, order sortkey.Order, axis lanesort.Option) error {
	return lanesort.TopK(ctx, s, v.values, k, top, v.options(order, axis)...)
}

func widenHalf(bits uint16) float32 { return float16.Frombits(bits).Float32() }

// appendFloat writes the fewest digits that read back as f, with an exponent
// only where plain digits would be hard to count.
func appendFloat(dst []byte, f float64, bits int) []byte {
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'e'
	}
	return strconv.AppendFloat(dst, f, format, -1, bits)
}

// keyed are elements that the library sorts by way of their keys: complex numbers,
// times and strings.
type keyed struct {
	*Type
	data []byte
}

func (v keyed) elementType() *Type                  { return v.Type }
func (v keyed) size() int                           { return len(v.data) / v.width }
func (v keyed) bytes() []byte                       { return v.data }
func (v keyed) clone() vector                       { return keyed{v.Type, slices.Clone(v.data)} }
func (v keyed) at(i int) []byte                     { return v.data[i*v.width:][:v.width] }
func (v keyed) appendText(dst []byte, i int) []byte { return v.format(dst, v.at(i)) }

func (v keyed) take(indices []int64) vector {
	taken := keyed{v.Type, make([]byte, len(indices)*v.width)}
	workers.Default().AllRanges(len(indices), blockNumbers, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(taken.at(i), v.at(int(indices[i])))
		}
	})
	return taken
}

func (v keyed) compare(i, j int, order sortkey.Order) int {
	first := v.appendKey(nil, v.at(i), order)
	return bytes.Compare(first, v.appendKey(nil, v.at(j), order))
}

func (v keyed) perm(ctx context.Context, s lanesort.Sorter, positions []int64, order sortkey.Order, axis lanesort.Option) error {
	width := len(v.appendKey(nil, v.at(0), order))
	keys := make([]byte, v.size()*width)
	workers.Default().AllRanges(v.size(), blockNumbers, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			v.appendKey(keys[i*width:][:0], v.at(i), order)
		}
	})
	return lanesort.PermBy(ctx, s, []lanesort.Column{lanesort.ColFixed(keys, width)}, positions, axis)
}
