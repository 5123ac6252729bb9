package proptest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// A keyType is one of the types that can be a key.
type keyType struct {
	name            string
	sorttest.Format // of a string, that of the word that it is made from
	text            bool
	from            func(words []uint64) keyArray
	ops             Ops // that take it
}

func (kt *keyType) unsigned() bool { return !kt.Signed && !kt.Float && !kt.text }

type (
	namedFloat  float32
	namedInt    int64
	namedString string
)

var keyTypes = []*keyType{
	unsignedType[uint32](), numberType[float32](), unsignedType[uint64](), numberType[float64](),
	numberType[int32](), unsignedType[uint8](), numberType[namedInt](), unsignedType[uint16](),
	numberType[int8](), numberType[namedFloat](), numberType[int16](), numberType[int](),
	unsignedType[uintptr](),
	stringType[string](), stringType[namedString](),
	halfType("Float16", lanesort.Float16(), 10), halfType("BFloat16", lanesort.BFloat16(), 7),
	fixedType(16), fixedType(3), fixedType(37), packedType[int32](), packedType[int64](), boolType(), bytesType(),
}

func keyTypesOf(op Ops) []*keyType {
	if op == SortWith {
		return keyTypes[:1]
	}
	return slices.DeleteFunc(slices.Clone(keyTypes), func(kt *keyType) bool { return kt.ops&op == 0 })
}

func numberType[K lanesort.Number]() *keyType {
	return &keyType{fmt.Sprintf("%T", K(0)), sorttest.FormatOf[K](), false, func(words []uint64) keyArray {
		return numbersOf(mapped(words, sorttest.FromBits[K]))
	}, allOps}
}

func unsignedType[K uint8 | uint16 | uint32 | uint64 | uintptr]() *keyType {
	kt := numberType[K]()
	kt.from = func(words []uint64) keyArray {
		a := numbersOf(mapped(words, sorttest.FromBits[K]))
		a.bitField = lanesort.BitField[K]
		return a
	}
	return kt
}

func stringType[K ~string]() *keyType {
	return &keyType{fmt.Sprintf("%T", K("")), sorttest.Format{Width: 64}, true, func(words []uint64) keyArray {
		return ordered[K]{keys: mapped(words, func(word uint64) K { return K(textOf(word)) })}
	}, allOps &^ splits}
}

func (kt *keyType) generate(r *rand.Rand, p pattern, n int) keyArray {
	next, words := p.source(r, kt, n), make([]uint64, n)
	for i := range words {
		words[i] = next()
	}
	keys := kt.from(words)
	if p != sorted && p != reversed && p != nearlySorted {
		return keys
	}
	words = picked(words, Oracle(n, keys.compare))
	if p == reversed {
		slices.Reverse(words)
	}
	for i := 0; p == nearlySorted && i < min(n, 3); i++ {
		a, b := r.IntN(n), r.IntN(n)
		words[a], words[b] = words[b], words[a]
	}
	return kt.from(words)
}

// A keyArray is a slice of keys of some type. No method changes it.
type keyArray interface {
	fmt.Stringer
	compare(i, j int) int
	isNaN(i int) bool
	word(i int) uint64 // the bits of a number

	// format returns the option that says how to read the keys, or the zero Option.
	format() lanesort.Option
	// column returns a copy of the keys, and a check that it is still one.
	column() (col lanesort.Column, unchanged func() error)
	field() lanesort.Order[record]
	// verify makes t's call, whose first column these keys are, on a copy.
	verify(ctx context.Context, s lanesort.Sorter, t *instance) error
}

type ordered[K cmp.Ordered] struct {
	keys []K
	bits func(K) uint64 // nil for strings
	half *halfFormat    // nil unless the keys are the bits of half floats
}

func (a ordered[K]) order(x, y K) int {
	if a.half != nil {
		return cmp.Compare(a.half.value(a.bits(x)), a.half.value(a.bits(y)))
	}
	return cmp.Compare(x, y)
}

func (a ordered[K]) format() lanesort.Option {
	if a.half != nil {
		return a.half.option
	}
	return lanesort.Option{}
}

func (a ordered[K]) compare(i, j int) int { return a.order(a.keys[i], a.keys[j]) }
func (a ordered[K]) word(i int) uint64    { return a.bits(a.keys[i]) }

func (a ordered[K]) isNaN(i int) bool {
	key := a.keys[i]
	if a.half != nil {
		return math.IsNaN(a.half.value(a.bits(key)))
	}
	return key != key //nolint:gocritic // only a NaN differs from itself
}

func (a ordered[K]) String() string { return fmt.Sprint(mapped(a.keys, a.show)) }

func (a ordered[K]) column() (lanesort.Column, func() error) {
	keys := slices.Clone(a.keys)
	return lanesort.Col(keys), func() error { return a.expect(keys, a.keys) }
}

func (a ordered[K]) field() lanesort.Order[record] {
	return lanesort.By(func(r *record) K { return a.keys[r.row] })
}

func (a ordered[K]) show(key K) string {
	switch {
	case a.bits == nil:
		return fmt.Sprintf("%#v", key)
	case a.half != nil:
		return fmt.Sprintf("%v(%#x)", a.half.value(a.bits(key)), a.bits(key))
	case cmp.Compare(key, key+key) == 0 && a.bits(key) != 0: // -0, infinities and NaNs
		return fmt.Sprintf("%v(%#x)", key, a.bits(key))
	}
	return fmt.Sprint(key)
}

// expect compares keys bit for bit.
func (a ordered[K]) expect(got, want []K) error {
	for i := range want {
		if a.bits == nil && got[i] != want[i] || a.bits != nil && a.bits(got[i]) != a.bits(want[i]) {
			return fmt.Errorf("key %d is %s, want %s", i, a.show(got[i]), a.show(want[i]))
		}
	}
	return nil
}

type numbers[K lanesort.Number] struct {
	ordered[K]
	bitField func(lo, hi int) lanesort.Buckets[K] // nil unless K is unsigned
}

func numbersOf[K lanesort.Number](keys []K) numbers[K] {
	return numbers[K]{ordered: ordered[K]{keys: keys, bits: sorttest.Bits[K]}}
}

func mapped[From, To any](x []From, f func(From) To) []To {
	y := make([]To, len(x))
	for i := range x {
		y[i] = f(x[i])
	}
	return y
}

func picked[T any](x []T, indices []int) []T {
	return mapped(indices, func(i int) T { return x[i] })
}
