package engine

import (
	"math"
	"math/bits"
)

// A searchTable counts how many of some ascending bounds do not exceed a word.
// It cuts their range into equal cells, so that a binary search need only cover
// the bounds in one cell.
type searchTable struct {
	padded      []uint64 // the bounds, then enough of the greatest word to end any search
	bounds      int
	least, span uint64
	shift       int
	before      []uint16 // for each cell, the bounds in earlier cells
	firstStep   int
}

func newSearchTable(bounds []uint64) *searchTable {
	const spareBits, mostBits = 3, 16 // eight cells to a bound, within the cache
	t := &searchTable{bounds: len(bounds), least: bounds[0], span: bounds[len(bounds)-1] - bounds[0]}
	t.shift = max(bits.Len64(t.span)-min(bits.Len(uint(len(bounds)))+spareBits, mostBits), 0)
	t.before = make([]uint16, t.span>>t.shift+1)
	for _, bound := range bounds {
		t.before[(bound-t.least)>>t.shift]++
	}
	var sum, fullest uint16
	for cell, count := range t.before {
		t.before[cell], sum, fullest = sum, sum+count, max(fullest, count)
	}
	t.firstStep = 1 << (bits.Len16(fullest) - 1)
	t.padded = make([]uint64, len(bounds)+2*t.firstStep)
	for i := copy(t.padded, bounds); i < len(t.padded); i++ {
		t.padded[i] = math.MaxUint64
	}
	return t
}

// search takes each step for all words at once, and without a branch, so that
// their loads overlap. It takes at most blockKeys.
func (t *searchTable) search(counts []uint16, ordered []uint64) {
	var block [blockKeys]uint32
	found := block[:len(ordered)]
	least, span, shift, before := t.least, t.span, t.shift&63, t.before
	for i, word := range ordered {
		offset, below := bits.Sub64(word, least, 0)
		beyond, within := bits.Sub64(offset&(below-1), span, 0)
		found[i] = uint32(before[(span+beyond&-within)>>shift])
	}
	for step := uint32(t.firstStep); step > 0; step /= 2 {
		probes := t.padded[step-1:]
		for i, word := range ordered {
			_, below := bits.Sub64(word, probes[found[i]], 0)
			found[i] += step & uint32(below-1)
		}
	}
	for i, count := range found {
		counts[i] = uint16(min(count, uint32(t.bounds)))
	}
}
