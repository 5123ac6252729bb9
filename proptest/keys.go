package proptest

import (
	"cmp"
	"context"
	"fmt"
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
}

type (
	namedFloat  float32
	namedInt    int64
	namedString string
)

// Numbers come first, since a multisplit takes only them.
var keyTypes = []*keyType{
	unsignedType[uint32](), numberType[float32](), unsignedType[uint64](), numberType[float64](),
	numberType[int32](), unsignedType[uint8](), numberType[namedInt](), unsignedType[uint16](),
	numberType[int8](), numberType[namedFloat](), numberType[int16](), numberType[int](),
	unsignedType[uintptr](),
	stringType[string](), stringType[namedString](),
}

func keyTypesOf(op Ops) []*keyType {
	if op&(Multisplit|MultisplitPairs) != 0 {
		return keyTypes[:slices.IndexFunc(keyTypes, func(kt *keyType) bool { return kt.text })]
	}
	return keyTypes
}

func numberType[K lanesort.Number]() *keyType {
	return &keyType{fmt.Sprintf("%T", K(0)), sorttest.FormatOf[K](), false, func(words []uint64) keyArray {
		return numbersOf(mapped(words, sorttest.FromBits[K]))
	}}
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
	}}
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

	// column returns a copy of the keys, and a check that it is still one.
	column() (col lanesort.Column, unchanged func() error)
	field() lanesort.Order[record]
	// verify makes t's call, whose first column these keys are, on a copy.
	verify(ctx context.Context, s lanesort.Sorter, t *instance) error
}

type ordered[K cmp.Ordered] struct {
	keys []K
	bits func(K) uint64 // nil for strings
}

func (a ordered[K]) compare(i, j int) int { return cmp.Compare(a.keys[i], a.keys[j]) }
func (a ordered[K]) word(i int) uint64    { return a.bits(a.keys[i]) }

func (a ordered[K]) isNaN(i int) bool {
	key := a.keys[i]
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
	return numbers[K]{ordered: ordered[K]{keys, sorttest.Bits[K]}}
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
