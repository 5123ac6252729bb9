package engine

import (
	"math"
	"strings"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/host/strsort"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
)

const (
	// A slice of up to tiny keys is sorted in less time than a method can be chosen for it.
	tiny = 16
	// tinyBlock is how many keys of such slices are sorted together. Their places
	// fit a byte, with room for the padding of the last.
	tinyBlock = 256 - 4
)

// SortTiny finds each key's place by counting the keys before it, with no branch
// on any of them, and then moves a block of slices at once.
func (m numbers[W, V]) SortTiny(b batch[W, V]) (length int, all bool) {
	average := tiny
	if len(b.values) == 0 { // a network of vectors then starts sooner
		average /= 2
	}
	if len(b.keys) > b.count*average || b.count < 4 {
		return 1, false
	}
	var (
		ordered [256]uint64
		from    [256]uint8
	)
	length = len(b.keys) / b.count
	even := b.offsets == nil || areEven(b.offsets, length)
	all = true
	for i := 0; i < b.count; {
		first := b.start(i)
		if b.start(i+1)-first > tinyBlock {
			i, all = i+1, false
			continue
		}
		words.OrderedBitsOf(ordered[:min(tinyBlock, len(b.keys)-first)], b.keys[first:], m.order)
		var done int
		var longer bool
		if !even {
			var count int
			count, longer = placeSegments(&from, &ordered, b.offsets[i:])
			i, done = i+count, b.offsets[i+count]-b.offsets[i]
		} else {
			count := min(tinyBlock/length, b.count-i)
			i, done = i+count, count*length
			placeRows(&from, &ordered, done, length)
		}
		all = all && !longer
		reorder(b.keys[first:][:done], &from)
		if len(b.values) > 0 {
			reorder(b.values[first:][:done], &from)
		}
	}
	return tiny, all
}

func areEven(offsets []int, length int) bool {
	for i, offset := range offsets {
		if offset != offsets[0]+i*length {
			return false
		}
	}
	return true
}

// placeSegments does as many segments as fit a block, and reports whether any of
// them was too long, and so stays as it is.
func placeSegments(from *[256]uint8, ordered *[256]uint64, offsets []int) (count int, longer bool) {
	first, start := offsets[0], 0
	for _, offset := range offsets[1:] {
		end := offset - first
		switch {
		case end > tinyBlock:
			return count, longer
		case end-start <= 4:
			placeFour(from, ordered, uint8(start), end-start)
		case end-start <= tiny:
			place(from, ordered[start:end], uint8(start))
		default:
			for at := start; at < end; at++ {
				from[uint8(at)] = uint8(at)
			}
			longer = true
		}
		count, start = count+1, end
	}
	return count, longer
}

// placeRows does n keys in slices of that length.
func placeRows(from *[256]uint8, ordered *[256]uint64, n, length int) {
	for at := uint8(0); int(at) < n; at += uint8(length) {
		switch {
		case length == 2:
			swapped := uint8(simd.Bit(ordered[at+1] < ordered[at]))
			from[at], from[at+1] = at+swapped, at+1-swapped
		case length <= 4:
			placeFour(from, ordered, at, length)
		default:
			place(from, ordered[at:][:length], at)
		}
	}
}

// placeFour pads n keys to four with the greatest, whose places the next slice overwrites.
func placeFour(from *[256]uint8, ordered *[256]uint64, at uint8, n int) {
	padded := func(i uint8) uint64 { return ordered[at+i] | uint64(int64(n-1-int(i))>>63) }
	less := func(x, y uint64) uint8 { return uint8(simd.Bit(x < y)) }
	a, b, c, d := ordered[at], padded(1), padded(2), padded(3)
	ba, ca, da, cb, db, dc := less(b, a), less(c, a), less(d, a), less(c, b), less(d, b), less(d, c)
	from[at+ba+ca+da] = at
	from[at+1-ba+cb+db] = at + 1
	from[at+2-ca-cb+dc] = at + 2
	from[at+3-da-db-dc] = at + 3
}

func place(from *[256]uint8, ordered []uint64, at uint8) {
	var places [tiny]uint8
	for i, a := range ordered {
		before := places[i%tiny]
		for j := i + 1; j < len(ordered); j++ {
			later := uint8(simd.Bit(ordered[j] < a))
			before += later
			places[j%tiny] += 1 - later
		}
		from[at+before] = at + uint8(i)
	}
}

func reorder[W keybits.Word](x []W, from *[256]uint8) {
	var old [256]W
	copy(old[:], x)
	for i, at := range from[:len(x)] {
		x[i] = old[at]
	}
}

// SortTiny counts the keys before each, as for numbers. Their first bytes settle
// most comparisons, and no branch depends on the order.
func (m texts[V]) SortTiny(b batch[string, V]) (length int, all bool) {
	const fewTexts = 3 // make too few comparisons to earn their prefixes back
	var (
		heads  [tiny]uint64
		old    [tiny]string
		values [tiny]V
		flip   uint64
		before = -1
	)
	if m.descending {
		flip, before = math.MaxUint64, 1
	}
	all = true
	for s, end := 0, 0; s < b.count; s++ {
		start := end
		end = b.start(s + 1)
		keys := b.keys[start:end]
		if len(keys) > tiny || len(keys) < 2 {
			all = all && len(keys) < 2
			continue
		}
		if len(keys) == 2 && len(b.values) == 0 {
			first := simd.Bit(strings.Compare(keys[1], keys[0]) == before)
			keys[0], keys[1] = keys[first], keys[1-first]
			continue
		}
		var places [tiny]uint8
		for i, key := range keys {
			head, place := uint64(0), uint8(i)
			if len(keys) > fewTexts {
				head = strsort.Prefix(key, 0) ^ flip
			}
			old[i], heads[i] = key, head
			for j, other := range heads[:i] {
				first := uint8(simd.Bit(head < other))
				if head == other {
					first = uint8(simd.Bit(strings.Compare(key, old[j]) == before))
				}
				place -= first
				places[j] += first
			}
			places[i] = place
		}
		for i, place := range places[:len(keys)] {
			keys[place] = old[i]
		}
		if len(b.values) > 0 {
			copy(values[:], b.values[start:end])
			for i, place := range places[:len(keys)] {
				b.values[start+int(place)] = values[i]
			}
		}
	}
	return tiny, all
}
