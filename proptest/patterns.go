package proptest

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
)

// A pattern is a way to choose keys.
type pattern int

const (
	fewValues pattern = iota
	uniform
	extremes
	ordinary
	sprinkled
	window
	skewed
	repeated
	sorted
	reversed
	nearlySorted
	constant
	patterns
)

var patternNames = [patterns]string{
	"few-valued", "uniform", "extreme", "ordinary", "sprinkled", "window", "skewed",
	"repeated", "sorted", "reversed", "nearly sorted", "constant",
}

// source returns a stream of the bits of keys. Only the low kt.width count.
func (p pattern) source(r *rand.Rand, kt *keyType, n int) func() uint64 {
	special := kt.specials()
	extreme := func() uint64 { return special[r.IntN(len(special))] }
	mixed := func() uint64 {
		if r.IntN(8) == 0 {
			return extreme()
		}
		return r.Uint64()
	}
	switch p {
	case uniform:
		return r.Uint64
	case extremes:
		return extreme
	case ordinary:
		return func() uint64 { return kt.nearest(r.NormFloat64() * 100) }
	case sprinkled:
		return mixed
	case window: // all other digits are constant
		base, varying := r.Uint64(), drawBitRange(r, kt.width, 20)
		return func() uint64 { return base ^ varying.of(r.Uint64())<<varying.lo }
	case skewed:
		return func() uint64 { return r.Uint64() >> (64 - r.IntN(kt.width+1)) }
	case constant:
		return palette(r, 1, extreme)
	case fewValues:
		return palette(r, 2+r.IntN(6), []func() uint64{extreme, mixed}[r.IntN(2)])
	}
	return palette(r, logUniform(r, 2*n), mixed)
}

func palette(r *rand.Rand, size int, source func() uint64) func() uint64 {
	values := make([]uint64, size)
	for i := range values {
		values[i] = source()
	}
	return func() uint64 { return values[r.IntN(size)] }
}

// specials returns the bits of the keys that sorts get wrong.
func (kt *keyType) specials() []uint64 {
	sign := uint64(1) << (kt.width - 1)
	if kt.kind != float {
		return []uint64{0, 1, 255, 256, sign - 1, sign, sign + 1, math.MaxUint64 - 1, math.MaxUint64}
	}
	infinity, one := kt.nearest(math.Inf(1)), kt.nearest(1)
	quiet := infinity >> 1 &^ infinity
	var both []uint64
	for _, magnitude := range []uint64{0, 0, 1, one, infinity - 1, infinity, infinity + 1, infinity | quiet, sign - 1} {
		both = append(both, magnitude, magnitude|sign)
	}
	return both
}

// nearest returns the bits of the key that is nearest to x.
func (kt *keyType) nearest(x float64) uint64 {
	switch {
	case kt.kind != float:
		return uint64(int64(x))
	case kt.width == 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// textOf turns bits into a string. Strings share long prefixes, extend one
// another by zero bytes, and are not always UTF-8.
func textOf(word uint64) string {
	prefixes := [...]string{"", "", "a", "a\x00", "\xff", "1234567", "12345678", strings.Repeat("prefix/", 5)}
	text := prefixes[word%8]
	if word >>= 3; word%4 == 0 {
		return text + strings.Repeat("\x00", int(word>>2%3))
	}
	return text + strconv.FormatUint(word, 36)
}
