// Package suffix builds suffix arrays on any [lanesort.Sorter].
package suffix

import (
	"context"
	"fmt"
	"math"
	"math/bits"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/workers"
)

// Array returns the offsets of text's suffixes in the order of [bytes.Compare].
// Any byte may occur, and text needs no terminator.
//
// It sorts suffixes by their first few bytes, and then again and again sorts
// those that still tie, doubling the length compared. So it takes more rounds,
// up to the logarithm of its length, on text with long repeats. Beside the
// Sorter's scratch it needs 25 bytes for each of text, the result included.
// Text of 2 GiB or more gives [lanesort.ErrTooLarge].
func Array(ctx context.Context, s lanesort.Sorter, text []byte) ([]int32, error) {
	if uint64(len(text)) > math.MaxInt32 {
		return nil, fmt.Errorf("%w: a suffix array of %d bytes needs offsets wider than int32", lanesort.ErrTooLarge, len(text))
	}
	// An empty sort finds a bad Sorter or context before anything is allocated.
	if err := lanesort.Keys[uint64](ctx, s, nil); err != nil {
		return nil, err
	}
	b := newBuilder(ctx, (*workers.Pool)(s.Info().Budget).OrDefault(), len(text))
	compared, keyBits, err := b.keyByPrefix(text)
	for err == nil && len(b.keys) > 0 {
		if err := lanesort.Pairs(ctx, s, b.keys, b.suffixes, lanesort.Bits(0, keyBits)); err != nil {
			return nil, err
		}
		keyBits, err = b.nextRound(compared)
		compared *= 2
	}
	if err != nil {
		return nil, err
	}
	return b.array, nil
}

// grain is how many suffixes a worker takes at a time.
const grain = 1 << 15

// A builder holds a suffix array in the making. A group is a run of suffixes in
// it that tie so far; one that stands alone is finished.
type builder struct {
	ctx  context.Context
	pool *workers.Pool

	array []int32
	// rank holds, for each suffix, where its group starts in array. The empty
	// suffix has rank -1.
	rank []int32

	// The rest has an entry for each unfinished suffix.
	suffixes []int32
	slots    []int32  // the places in array that they fill, ascending
	keys     []uint64 // the number of the group, then lowBits that may split it
	lowBits  int
	marks    []mark
}

// A mark says how a sorted key relates to the one before it.
type mark uint8

const (
	ties mark = iota
	splitsGroup
	startsGroup
)

func newBuilder(ctx context.Context, pool *workers.Pool, n int) *builder {
	b := &builder{
		ctx: ctx, pool: pool,
		array: make([]int32, n), rank: make([]int32, n+1),
		suffixes: make([]int32, n), slots: make([]int32, n), keys: make([]uint64, n), marks: make([]mark, n+1),
	}
	b.rank[n] = -1
	return b
}

// keyByPrefix makes one group of all suffixes. Each key is as many leading bytes
// as fit, in just the bits that the alphabet needs, with zeros past the end.
func (b *builder) keyByPrefix(text []byte) (compared, keyBits int, err error) {
	var symbols [256]uint64
	for _, c := range text {
		symbols[c] = 1
	}
	for c := 1; c < len(symbols); c++ {
		symbols[c] += symbols[c-1]
	}
	width := max(bits.Len64(symbols[255]), 1)
	compared = 64 / width
	b.lowBits = compared * width
	return compared, b.lowBits, b.pool.ForRange(b.ctx, len(text), grain, func(lo, hi int) {
		var key uint64
		for i := hi + min(compared, len(text)-hi) - 1; i >= lo; i-- {
			key = key>>width | symbols[text[i]]<<(b.lowBits-width)
			if i < hi {
				b.keys[i], b.suffixes[i], b.slots[i] = key, int32(i), int32(i)
			}
		}
	})
}

// A summary counts some sorted keys: at first a worker's, and then all before them.
type summary struct {
	unfinished, groups int
	lastHead           int // the last key that does not tie, or -1
}

// nextRound takes in the sorted keys, which compare that many bytes, and keys
// the suffixes that still tie by as many more.
func (b *builder) nextRound(compared int) (keyBits int, err error) {
	n := len(b.keys)
	summaries := make([]summary, workers.Pieces(n, grain))
	b.marks[n] = startsGroup
	if err := b.pool.ForRange(b.ctx, n, grain, func(lo, hi int) { summaries[lo/grain] = b.record(lo, hi) }); err != nil {
		return 0, err
	}
	var total summary
	for i, t := range summaries {
		summaries[i] = total
		total = summary{total.unfinished + t.unfinished, total.groups + t.groups, max(total.lastHead, t.lastHead)}
	}

	b.lowBits = bits.Len(uint(len(b.array)))
	if err := b.pool.ForRange(b.ctx, n, grain, func(lo, hi int) { b.regroup(lo, hi, summaries[lo/grain]) }); err != nil {
		return 0, err
	}
	n = total.unfinished
	b.keys, b.slots, b.suffixes = b.keys[:n], b.suffixes[:n], b.slots[:n]

	return b.lowBits + bits.Len(uint(max(total.groups, 1)-1)), b.pool.ForRange(b.ctx, n, grain, func(lo, hi int) {
		keys, suffixes, later := b.keys[lo:hi], b.suffixes[lo:hi], b.rank[compared:]
		for i, slot := range b.slots[lo:hi] {
			suffixes[i] = b.array[slot]
			keys[i] |= uint64(later[suffixes[i]] + 1)
		}
	})
}

// record puts sorted suffixes lo to hi-1 in their slots, and marks them.
func (b *builder) record(lo, hi int) summary {
	t := summary{lastHead: -1}
	keys := b.keys
	for i := lo; i < hi; i++ {
		b.array[b.slots[i]] = b.suffixes[i]
		switch {
		case i == 0 || keys[i]>>b.lowBits != keys[i-1]>>b.lowBits:
			b.marks[i] = startsGroup
		case keys[i] != keys[i-1]:
			b.marks[i] = splitsGroup
		default:
			b.marks[i] = ties
			t.unfinished++
			continue
		}
		t.lastHead = i
		if i+1 < len(keys) && keys[i+1] == keys[i] {
			t.unfinished++
			t.groups++
		}
	}
	return t
}

// regroup ranks suffixes lo to hi-1 and keeps the unfinished ones. Their new
// slots go into b.suffixes, which record has left free.
func (b *builder) regroup(lo, hi int, t summary) {
	for i := lo; i < hi; i++ {
		heads := b.marks[i] != ties
		if heads {
			t.lastHead = i
		}
		// The first part of a group keeps its rank, which spares a cache miss.
		if b.marks[t.lastHead] == splitsGroup {
			b.rank[b.array[b.slots[i]]] = b.slots[t.lastHead]
		}
		if heads {
			if b.marks[i+1] != ties {
				continue
			}
			t.groups++
		}
		b.keys[t.unfinished], b.suffixes[t.unfinished] = uint64(t.groups-1)<<b.lowBits, b.slots[i]
		t.unfinished++
	}
}
