package measure

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/workers"
)

// Distribution names a kind of input. The generators use only exact arithmetic,
// so that bench/cub/data.cuh makes the same bits.
type Distribution string

// The distributions. Floats lie in [0, 1) unless it says otherwise.
const (
	Uniform Distribution = "uniform" // random bits, so floats of any size and some NaNs
	Unit    Distribution = "unit"    // for integers, the same as Uniform
	Normal  Distribution = "normal"  // a sum of 12 uniforms; floats have mean 0 and variance 1
	Zipf    Distribution = "zipf"    // of 2^24 random values, the k-th has weight 1/k
	Few     Distribution = "few"     // 16 random values
	Sorted  Distribution = "sorted"  // evenly spaced
	Repeats Distribution = "repeats" // random values, each about 500 times
	Gaps    Distribution = "gaps"    // as Unit, but one float in a hundred is a NaN
)

var distributions = []Distribution{Uniform, Unit, Normal, Zipf, Few, Sorted, Repeats, Gaps}

type key interface {
	uint32 | int32 | float32 | uint64 | int64 | float64
}

const golden = 0x9e3779b97f4a7c15

// mix returns SplitMix64's output number i.
func mix(i uint64) uint64 {
	z := (i + 1) * golden
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// zipfRank draws an octave and a rank within it, and keeps it with probability
// octave/rank.
func zipfRank(i uint64) uint64 {
	for r := mix(i); ; r = mix(r) {
		octave := uint64(1) << (r & 0xffff * 24 >> 16)
		if rank := octave | r>>16&(octave-1); r>>40*rank < octave<<24 {
			return rank
		}
	}
}

// fractions returns key i of n as a fraction of 2^64.
func (d Distribution) fractions(n uint64) func(i uint64) uint64 {
	switch d {
	case Normal:
		return func(i uint64) (sum uint64) {
			for j := range uint64(12) {
				sum += mix(12*i+j) >> 4
			}
			return sum
		}
	case Zipf:
		return func(i uint64) uint64 { return mix(zipfRank(i)) }
	case Few:
		return func(i uint64) uint64 { return mix(mix(i) >> 60) }
	case Repeats:
		return func(i uint64) uint64 { return mix(mix(i) % (n/500 + 1)) }
	case Sorted:
		step := math.MaxUint64 / n
		return func(i uint64) uint64 { return step * (i % n) }
	}
	return mix
}

// generate fills keys with the draws from first on, and returns their checksum.
func generate[K key](keys []K, d Distribution, first int) uint64 {
	fraction := d.fractions(uint64(len(keys)))
	bell, bits := isFloat[K]() && d == Normal, !isFloat[K]() || d == Uniform
	var sign uint64
	if isSigned[K]() && !isFloat[K]() {
		sign = 1 << 63
	}
	var checksum atomic.Uint64
	inParallel(len(keys), func(lo, hi int) {
		var sum uint64
		for i := lo; i < hi; i++ {
			switch f := fraction(uint64(first + i)); {
			case bits:
				keys[i] = fromTopBits[K](f ^ sign)
			case d == Gaps && f%100 == 0:
				keys[i] = fromTopBits[K](math.MaxInt64)
			case bell:
				keys[i] = K(float64(int64(f-6<<60)) * 0x1p-60)
			case driver.WordsIn[K]() == 1:
				keys[i] = K(float64(f>>40) * 0x1p-24)
			default:
				keys[i] = K(float64(f>>11) * 0x1p-53)
			}
			sum += mix(bitsOf(keys[i]) + uint64(i)*golden)
		}
		checksum.Add(sum)
	})
	return checksum.Load()
}

func isFloat[K key]() bool  { return K(1)/2 != 0 }
func isSigned[K key]() bool { var zero K; return zero-1 < 0 }

func bitsOf[K key](k K) uint64 {
	if driver.WordsIn[K]() == 1 {
		return uint64(*(*uint32)(unsafe.Pointer(&k)))
	}
	return *(*uint64)(unsafe.Pointer(&k))
}

func fromTopBits[K key](bits uint64) K {
	if driver.WordsIn[K]() == 1 {
		top := uint32(bits >> 32)
		return *(*K)(unsafe.Pointer(&top))
	}
	return *(*K)(unsafe.Pointer(&bits))
}

// grain is how many keys one goroutine generates or checks at a time.
const grain = 1 << 18

func inParallel(n int, body func(lo, hi int)) {
	workers.Default().AllRanges(n, grain, body)
}
