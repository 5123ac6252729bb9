package array

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/exp/constraints"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// A vector is a slice of some element type.
type vector interface {
	elementType() *Type
	size() int
	bytes() []byte // shares the vector's memory
	clone() vector
	take(indices []int64) vector
	appendText(dst []byte, i int) []byte
	compare(i, j int) int
	// columns returns keys that sort as compare does.
	columns() []lanesort.Column
}

// A sortable is a vector that the library sorts as it is.
type sortable interface {
	sort(ctx context.Context, s lanesort.Sorter, options []lanesort.Option) error
	top(ctx context.Context, s lanesort.Sorter, k int, top []int64, options []lanesort.Option) error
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

// numbers are integers, or floats of 32 or 64 bits.
type numbers[K lanesort.Number] []K

func sizeOf[K lanesort.Number]() int { return int(unsafe.Sizeof(K(0))) }

func (v numbers[K]) elementType() *Type {
	switch keybits.KindOf[K]() {
	case job.Float:
		return typeOf('f', sizeOf[K]())
	case job.Signed:
		return typeOf('i', sizeOf[K]())
	}
	return typeOf('u', sizeOf[K]())
}

func (v numbers[K]) size() int                   { return len(v) }
func (v numbers[K]) bytes() []byte               { return bytesOf(v) }
func (v numbers[K]) clone() vector               { return slices.Clone(v) }
func (v numbers[K]) take(indices []int64) vector { return gather(v, indices) }
func (v numbers[K]) compare(i, j int) int        { return cmp.Compare(v[i], v[j]) }
func (v numbers[K]) columns() []lanesort.Column  { return []lanesort.Column{lanesort.Col(v)} }

func (v numbers[K]) appendText(dst []byte, i int) []byte {
	switch keybits.KindOf[K]() {
	case job.Float:
		return appendFloat(dst, float64(v[i]), 8*sizeOf[K]())
	case job.Signed:
		return strconv.AppendInt(dst, int64(v[i]), 10)
	}
	return strconv.AppendUint(dst, uint64(v[i]), 10)
}

func (v numbers[K]) sort(ctx context.Context, s lanesort.Sorter, options []lanesort.Option) error {
	return lanesort.Keys(ctx, s, v, options...)
}

func (v numbers[K]) top(ctx context.Context, s lanesort.Sorter, k int, top []int64, options []lanesort.Option) error {
	return lanesort.TopK(ctx, s, v, k, top, options...)
}

// appendFloat writes the fewest digits that read back as f, with an exponent
// only where plain digits would be hard to count.
func appendFloat(dst []byte, f float64, bits int) []byte {
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'e'
	}
	return strconv.AppendFloat(dst, f, format, -1, bits)
}

// booleans are bytes under another name.
type booleans struct{ numbers[uint8] }

func (v booleans) elementType() *Type          { return typeOf('b', 1) }
func (v booleans) clone() vector               { return booleans{slices.Clone(v.numbers)} }
func (v booleans) take(indices []int64) vector { return booleans{gather(v.numbers, indices)} }

// halves are 16-bit floats, sorted by way of float32.
type halves []uint16

// widenHalf is exact for subnormals too.
func widenHalf(bits uint16) float32 {
	const exponent = 0x7c00
	sign, rest := uint32(bits>>15)<<31, uint32(bits&0x7fff)<<13
	if bits&exponent == exponent {
		return math.Float32frombits(sign | rest | 0x7f80_0000)
	}
	return math.Float32frombits(sign|rest) * 0x1p112 // the difference of the two biases
}

func (v halves) elementType() *Type          { return typeOf('f', 2) }
func (v halves) size() int                   { return len(v) }
func (v halves) bytes() []byte               { return bytesOf(v) }
func (v halves) clone() vector               { return slices.Clone(v) }
func (v halves) take(indices []int64) vector { return gather(v, indices) }
func (v halves) compare(i, j int) int        { return cmp.Compare(widenHalf(v[i]), widenHalf(v[j])) }
func (v halves) columns() []lanesort.Column {
	return []lanesort.Column{lanesort.Col(convert(v, widenHalf))}
}

func (v halves) appendText(dst []byte, i int) []byte {
	return appendFloat(dst, float64(widenHalf(v[i])), 32)
}

// complexes sort by real part and then imaginary, as in NumPy.
type complexes[F constraints.Float] [][2]F

func (v complexes[F]) elementType() *Type          { return typeOf('c', 2*sizeOf[F]()) }
func (v complexes[F]) size() int                   { return len(v) }
func (v complexes[F]) bytes() []byte               { return bytesOf(v) }
func (v complexes[F]) clone() vector               { return slices.Clone(v) }
func (v complexes[F]) take(indices []int64) vector { return gather(v, indices) }
func (v complexes[F]) compare(i, j int) int        { return slices.Compare(v[i][:], v[j][:]) }

func (v complexes[F]) columns() []lanesort.Column {
	return []lanesort.Column{
		lanesort.Col(convert(v, func(c [2]F) F { return c[0] })),
		lanesort.Col(convert(v, func(c [2]F) F { return c[1] })),
	}
}

func (v complexes[F]) appendText(dst []byte, i int) []byte {
	return append(dst, strconv.FormatComplex(complex(float64(v[i][0]), float64(v[i][1])), 'g', -1, 16*sizeOf[F]())...)
}
