package numeric

import (
	"cmp"
	"slices"

	"github.com/lanesort/lanesort/internal/keybits"
)

const (
	// minTally is the fewest keys that repay clearing a tally.
	minTally = 1 << 13
	// One multiplier in seven hashes maxDistinct keys to as many slots.
	maxDistinct = 64
	slotBits    = 10
	maxRehashes = 64
)

// tally counts distinct keys in a hash table without collisions, so that a key
// costs one comparison, whose outcome is predictable.
type tally[W keybits.Word] struct {
	multiplier uint64
	slots      [1 << slotBits]entry[W]
	// known[0] is zero, which every empty slot holds and only slot 0 is asked for.
	known    [maxDistinct]W
	distinct int
	rehashes int
}

type entry[W keybits.Word] struct {
	key   W
	count int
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

// sortByTally counts each value in src and writes them out to dst, which may be
// src. It reports false, having written nothing, if there are too many values or
// two of them tie.
func sortByTally[W keybits.Word](dst, src []W, o *keybits.Order) bool {
	var t tally[W]
	t.multiplier, t.distinct = golden, 1
	for src = t.count(src); len(src) > 0; src = t.count(src) {
		if !t.learn(src[0]) {
			return false
		}
	}
	values := slices.DeleteFunc(t.known[:t.distinct], func(key W) bool { return t.slot(key).count == 0 })
	compare := func(a, b W) int { return cmp.Compare(keybits.Rank(*o, a), keybits.Rank(*o, b)) }
	slices.SortFunc(values, compare)
	for i := 1; i < len(values); i++ {
		if compare(values[i-1], values[i]) == 0 {
			return false
		}
	}
	for _, key := range values {
		n := t.slot(key).count
		repeat(dst[:n], key)
		dst = dst[n:]
	}
	return true
}

func (t *tally[W]) slot(key W) *entry[W] { return &t.slots[uint64(key)*t.multiplier>>(64-slotBits)] }

// count stops at the first unknown key, and returns the keys from there.
func (t *tally[W]) count(keys []W) []W {
	for ; len(keys) >= 4; keys = keys[4:] {
		a, b, c, d := t.slot(keys[0]), t.slot(keys[1]), t.slot(keys[2]), t.slot(keys[3])
		if a.key != keys[0] || b.key != keys[1] || c.key != keys[2] || d.key != keys[3] {
			break
		}
		a.count++
		b.count++
		c.count++
		d.count++
	}
	for ; len(keys) > 0 && t.slot(keys[0]).key == keys[0]; keys = keys[1:] {
		t.slot(keys[0]).count++
	}
	return keys
}

// learn gives key a slot, changing the hash if it must, and reports whether it could.
func (t *tally[W]) learn(key W) bool {
	if t.distinct == maxDistinct {
		return false
	}
	var buffer [maxDistinct]entry[W]
	entries := buffer[:t.distinct+1]
	for i, known := range t.known[:t.distinct] {
		entries[i], *t.slot(known) = *t.slot(known), entry[W]{}
	}
	entries[t.distinct].key, t.known[t.distinct] = key, key
	for t.distinct++; t.collides(); t.multiplier *= golden {
		if t.rehashes++; t.rehashes > maxRehashes {
			return false
		}
	}
	for _, e := range entries {
		*t.slot(e.key) = e
	}
	return true
}

func (t *tally[W]) collides() bool {
	var taken [1 << slotBits]bool
	for _, key := range t.known[:t.distinct] {
		slot := &taken[uint64(key)*t.multiplier>>(64-slotBits)]
		if *slot {
			return true
		}
		*slot = true
	}
	return false
}
