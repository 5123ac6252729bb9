package numeric

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

const (
	// minCounted is the fewest keys that repay clearing a histogram.
	minCounted = 1 << 13
	// One multiplier in seven hashes maxDistinct keys to as many slots.
	maxDistinct = 64
	maxRehashes = 64
)

// histogram counts distinct keys in a hash table without collisions, so that a key
// costs one comparison, whose outcome is predictable.
type histogram struct {
	simd.Table
	// known[0] is zero, which every empty slot holds and only slot 0 is asked for.
	known    [maxDistinct]uint64
	distinct int
	rehashes int
}

// fewValues reports whether keys seem to have few values, yet more than two
// partitions would separate.
func fewValues[W keybits.Word](keys []W) bool {
	var buffer [mediumSample]W
	seen := buffer[:0]
	for i := range mediumSample {
		if key := keys[samplePosition(i, len(keys)/mediumSample)]; !slices.Contains(seen, key) {
			seen = append(seen, key)
		}
	}
	return len(seen) > 4 && len(seen) < 21
}

// sortByCounting counts each value in src and writes them out to dst, which may be
// src. It reports false, having written nothing, if there are too many values or
// two of them tie.
func sortByCounting[W keybits.Word](dst, src []W, o *keybits.Order) bool {
	var t histogram
	t.Multiplier, t.distinct = golden, 1
	for i := 0; i < len(src); {
		end := min(len(src), i+chunk)
		if i += simd.CountKnown(&t.Table, src[i:end]); i < end && !t.learn(uint64(src[i])) {
			return false
		}
	}
	values := slices.DeleteFunc(t.known[:t.distinct], func(key uint64) bool { return t.Counts[t.Slot(key)] == 0 })
	compare := func(a, b uint64) int {
		return cmp.Compare(keybits.OrderedBits(*o, W(a)), keybits.OrderedBits(*o, W(b)))
	}
	slices.SortFunc(values, compare)
	for i := 1; i < len(values); i++ {
		if compare(values[i-1], values[i]) == 0 {
			return false
		}
	}
	for _, key := range values {
		n := t.Counts[t.Slot(key)]
		repeat(dst[:n], W(key))
		dst = dst[n:]
	}
	return true
}

// learn gives key a slot, changing the hash if it must, and reports whether it could.
func (t *histogram) learn(key uint64) bool {
	if t.distinct == maxDistinct {
		return false
	}
	var counts [maxDistinct]uint64
	for i, known := range t.known[:t.distinct] {
		slot := t.Slot(known)
		counts[i], t.Keys[slot], t.Counts[slot] = t.Counts[slot], 0, 0
	}
	t.known[t.distinct] = key
	for t.distinct++; t.collides(); t.Multiplier *= golden {
		if t.rehashes++; t.rehashes > maxRehashes {
			return false
		}
	}
	for i, known := range t.known[:t.distinct] {
		t.Keys[t.Slot(known)], t.Counts[t.Slot(known)] = known, counts[i]
	}
	return true
}

func (t *histogram) collides() bool {
	var taken [1 << simd.SlotBits]bool
	for _, key := range t.known[:t.distinct] {
		if taken[t.Slot(key)] {
			return true
		}
		taken[t.Slot(key)] = true
	}
	return false
}
