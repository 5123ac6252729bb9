package keybits

import (
	"cmp"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/lanesort/lanesort/job"
)

// samples has the zeros, the infinities and the extremes with their neighbours,
// each single bit, and some random words.
func samples[W Word]() []W {
	random := rand.New(rand.NewPCG(1, 2))
	sign := W(1) << (Width[W]() - 1)
	var words []W
	for _, landmark := range []W{0, 1 << 4, Infinity[W](), sign - 1, W(random.Uint64())} {
		for _, word := range []W{landmark - 1, landmark, landmark + 1} {
			words = append(words, word, word^sign)
		}
	}
	for bit := range Width[W]() {
		words = append(words, 1<<bit, W(random.Uint64()))
	}
	return words
}

func checkOrderedBits[W Word, T Word | int8 | int16 | int32 | int64 | float32 | float64](t *testing.T, o Order, value func(W) T) {
	t.Helper()
	words := samples[W]()
	isNaN := func(w W) bool { return math.IsNaN(float64(value(w))) }
	for _, o.Descending = range []bool{false, true} {
		for _, a := range words {
			if ordered := OrderedBits(o, a); ordered>>o.Bits(Width[W]()) != 0 {
				t.Fatalf("%+v: %#x has ordered bits %#x, wider than Bits says", o, a, ordered)
			}
			for _, b := range words {
				want := cmp.Compare(value(a), value(b))
				if o.Descending {
					want = -want
				}
				if o.NaNLast && isNaN(a) != isNaN(b) {
					want = map[bool]int{true: 1, false: -1}[isNaN(a)]
				}
				if got := cmp.Compare(OrderedBits(o, a), OrderedBits(o, b)); got != want {
					t.Fatalf("%+v: %#x and %#x compare as %d, want %d", o, a, b, got, want)
				}
			}
		}
	}
}

func checkIntegers[W Word, S int8 | int16 | int32 | int64](t *testing.T) {
	t.Helper()
	checkOrderedBits(t, Order{Kind: job.Signed}, func(w W) S { return S(w) })
	width := uint8(Width[W]())
	for _, skip := range [][2]uint8{{0, 0}, {3, 0}, {0, 3}, {1, width - 2}, {width, 0}, {2, width - 2}} {
		checkOrderedBits(t, Order{SkipLow: skip[0], SkipHigh: skip[1]}, func(w W) W { return w << skip[1] >> skip[1] >> skip[0] })
	}
}

func TestOrderedBitsCompareAsIntegersDo(t *testing.T) {
	checkIntegers[uint8, int8](t)
	checkIntegers[uint16, int16](t)
	checkIntegers[uint32, int32](t)
	checkIntegers[uint64, int64](t)
}

func TestOrderedBitsCompareAsFloatsDo(t *testing.T) {
	for _, nanLast := range []bool{false, true} {
		checkOrderedBits(t, Order{Kind: job.Float, NaNLast: nanLast}, math.Float32frombits)
		checkOrderedBits(t, Order{Kind: job.Float, NaNLast: nanLast}, math.Float64frombits)
	}
}
