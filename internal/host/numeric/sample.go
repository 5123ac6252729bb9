package numeric

import (
	"math"
	"math/bits"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// samplePosition picks a different place in each stride, so that periodic input
// does not fool a sample.
func samplePosition(i, stride int) int {
	offset, _ := bits.Mul64(uint64(i+stride)*simd.Golden, uint64(stride))
	return i*stride + int(offset)
}

// sortedSample fills sample, of up to SmallLimit, with the ordered bits of some keys, in order.
func sortedSample[W keybits.Word](sample, keys []W, v simd.View[W]) {
	stride := len(keys) / len(sample)
	for i := range sample {
		sample[i] = v.OrderedBits(keys[samplePosition(i, stride)])
	}
	if len(sample) <= simd.NetworkLimit[W]() {
		simd.Network(sample, sample, 0)
		return
	}
	var spare [SmallLimit]W
	var proxies [SmallLimit]uint32
	sortUnsigned(sample, spare[:], proxies[:], part[W]{hi: ^W(0)})
}

// middle returns the pivot that divides a sorted sample most evenly.
func middle[W keybits.Word](sample []W) W {
	// Copies of the median join the side that has fewer keys.
	median, i, j := sample[len(sample)/2], len(sample)/2-1, len(sample)/2
	for i >= 0 && sample[i] == median && sample[j] == median {
		i, j = i-1, j+1
	}
	if i >= 0 && sample[i] != median {
		return median - 1
	}
	return median
}

// estimateValues returns about how many values the keys behind a sorted sample have, by
// Chao's estimator (1984), or a great many if the sample cannot tell.
func estimateValues[W keybits.Word](sample []W) int {
	var repeats, twiceOrMore, thriceOrMore, run int
	for i := 1; i < len(sample); i++ {
		run = (run + 1) & -simd.Bit(sample[i] == sample[i-1])
		repeats, twiceOrMore, thriceOrMore = repeats+simd.Bit(run > 0), twiceOrMore+simd.Bit(run == 1), thriceOrMore+simd.Bit(run == 2)
	}
	seen := len(sample) - repeats
	once, twice := seen-twiceOrMore, twiceOrMore-thriceOrMore
	if twice < 6 && once > len(sample)/4 {
		return math.MaxInt32 / 2
	}
	return seen + once*once/(2*twice+1)
}

// commonValues returns how many equally common values would tie as often as those of a sorted sample do.
func commonValues[W keybits.Word](sample []W) int {
	var ties, run int
	for i := 1; i < len(sample); i++ {
		run = (run + 1) & -simd.Bit(sample[i] == sample[i-1])
		ties += run
	}
	if ties == 0 {
		return math.MaxInt
	}
	return (len(sample)*(len(sample)-1) + ties) / (2 * ties)
}

// spreads reports whether a sorted sample reaches enough buckets of a radix pass over p.
func (s *sorter[W]) spreads(sample []W, p *part[W]) bool {
	width, _ := s.digitWidth(p)
	shift, reached := max(bitLen(p.hi-p.lo)-width, 0), 1
	for i := 1; i < len(sample); i++ {
		reached += simd.Bit((sample[i]^sample[i-1])>>(shift&63) != 0)
	}
	return 16*reached >= s.spread*min(len(sample), 1<<width/2)
}
