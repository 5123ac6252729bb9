package proptest

import (
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/sorttest"
)

// A pattern is a way to choose keys.
type pattern int

const (
	fewValues pattern = iota
	uniform
	extremes
	realistic
	realisticSprinkled
	crowded
	anyKind
	sprinkled
	window
	repeated
	sorted
	reversed
	nearlySorted
	constant
	patterns
)

var patternNames = [patterns]string{
	"few-valued", "uniform", "extreme", "realistic", "realistic and extreme", "crowded", "any kind of", "sprinkled",
	"window", "repeated", "sorted", "reversed", "nearly sorted", "constant",
}

// crowdedKinds put many keys in a small part of their range.
var crowdedKinds = []sorttest.Distribution{
	sorttest.Clusters, sorttest.Nested, sorttest.Repeats, sorttest.Zipf, sorttest.Magnitudes, sorttest.Hitters,
}

// source returns a stream of the bits of keys. Only the low kt.Width count.
func (p pattern) source(r *rand.Rand, kt *keyType, n int) func() uint64 {
	special := kt.Extremes()
	extreme := func() uint64 { return special[r.IntN(len(special))] }
	withExtremes := func(oneIn int, others func() uint64) func() uint64 {
		return func() uint64 {
			if r.IntN(oneIn) == 0 {
				return extreme()
			}
			return others()
		}
	}
	oneOf := func(kinds []sorttest.Distribution) func() uint64 {
		source, i := kinds[r.IntN(len(kinds))].Vary(r, n).Source(kt.Format, n, r.Uint64()), uint64(0)
		return func() uint64 {
			i++
			return source(i - 1)
		}
	}
	mixed := withExtremes(8, r.Uint64)
	switch p {
	case uniform:
		return r.Uint64
	case extremes:
		return extreme
	case realistic:
		return oneOf(sorttest.Real)
	case realisticSprinkled:
		return withExtremes(1+logUniform(r, n), oneOf(sorttest.Real))
	case crowded:
		return oneOf(crowdedKinds)
	case anyKind:
		return oneOf(sorttest.All)
	case sprinkled:
		return mixed
	case window: // all other digits are constant
		base, varying := r.Uint64(), drawBitRange(r, kt.Width, 20)
		return func() uint64 { return base ^ varying.of(r.Uint64())<<varying.lo }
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
