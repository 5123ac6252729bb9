package nth

import (
	"context"
	"slices"
	"sort"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host"
	"github.com/lanesort/lanesort/internal/host/numeric"
	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// blockBytes of keys, and two copies, stay in the first-level cache.
const blockBytes = 8 << 10

// Number returns the key that a stable ascending sort would put at position k.
func Number[W keybits.Word](pool *workers.Pool, keys []W, k int, kind job.KeyKind) W {
	o := keybits.Order{Kind: kind}
	if width := keybits.Width[W](); width <= 16 && len(keys) > 1<<width {
		return byCounting(pool, keys, k, keybits.OrderedBits(o, W(0)))
	}
	word, before := selectWord(pool, keys, k, o)
	if kind != job.Float {
		return word
	}
	v := simd.FloatViewOf[W](o)
	if word != v.Zero && word != v.NaN {
		if word > v.Zero {
			return word - v.Zero
		}
		return v.Zero - word | v.Zero
	}
	// Zeros and NaNs keep their input order, and their bits.
	ties := k - before
	return keys[slices.IndexFunc(keys, func(key W) bool {
		ties -= simd.Bit(v.OrderedBits(key) == word)
		return ties < 0
	})]
}

// selectWord returns the word at position k among those that [numeric.Viewed] makes of keys,
// and how many sort before it.
func selectWord[W keybits.Word](pool *workers.Pool, keys []W, k int, o keybits.Order) (word W, before int) {
	ofWords := o
	if o.Kind == job.Float {
		ofWords.Kind = job.Unsigned
	}
	flip := keybits.OrderedBits(ofWords, W(0))
	sortedWords := func(room, keys []W) []W {
		for at := 0; at < len(keys); at += simd.ChunkLimit {
			words, _ := numeric.Viewed(room[at:], keys[at:min(at+simd.ChunkLimit, len(keys))], o)
			copy(room[at:], words)
		}
		_ = host.Keys(context.Background(), pool, room[:len(keys)], ofWords) // only a context makes it fail
		return room[:len(keys)]
	}
	try := func(b bracket) (word W, before int, found bool) {
		room := workers.Borrow[W](pool, max(2*b.samples, b.room(len(keys))))
		defer room.Release()
		drawn := room.Words[b.samples:][:b.samples]
		takeSample(drawn, keys)
		sample, lo, hi := sortedWords(room.Words, drawn), flip, ^flip
		if b.lo >= 0 {
			lo = sample[b.lo]
		}
		if b.hi < b.samples {
			hi = sample[b.hi]
		}
		within := band[W]{kept: room.Words}
		eachBatch(pool, len(keys), func(start, end int) { sift(&within, keys[start:end], o, lo^flip, hi^flip, 2*k < len(keys)) })
		return within.find(k, lo, hi, func(words []W, k int) (W, int) { return selectWord(pool, words, k, ofWords) })
	}
	for b := range brackets(len(keys), k) {
		if word, before, found := try(b); found {
			return word, before
		}
	}
	room := workers.Borrow[W](pool, len(keys))
	defer room.Release()
	words := sortedWords(room.Words, keys)
	return words[k], sort.Search(k, func(i int) bool { return words[i] == words[k] })
}

// sift adds keys to a band whose ends have the ordered bits lo and hi. Each block goes through
// up to four partitions, of which only the first sees much of it. That one discards the larger side.
func sift[W keybits.Word](b *band[W], keys []W, o keybits.Order, lo, hi W, mostAreAbove bool) {
	n := min(len(keys), 8*blockBytes/keybits.Width[W]())
	var room [2 * blockBytes / 8]uint64
	both := unsafe.Slice((*W)(unsafe.Pointer(&room)), 2*n)
	free, used := both[:n], both[n:]
	for block := range slices.Chunk(keys, n) {
		words, view := numeric.Viewed(used, block, o)
		upTo := func(words []W, limit W) (left, right []W) {
			free, used = used, free
			n := simd.PartitionEnds(used, words, view.Flip, limit)
			return used[:n], used[n:len(words)]
		}
		var below, atLo, atHi []W
		if mostAreAbove {
			words, _ = upTo(words, hi)
		}
		if lo > 0 {
			below, words = upTo(words, lo-1)
		}
		if !mostAreAbove {
			words, _ = upTo(words, hi)
		}
		if atLo, words = upTo(words, lo); len(words) > 0 {
			words, atHi = upTo(words, hi-1)
		}
		b.add(len(below), len(atLo), words, len(atHi))
	}
}

// byCounting takes integers so narrow that every value can have a counter.
func byCounting[W keybits.Word](pool *workers.Pool, keys []W, k int, flip W) W {
	values := int(^W(0)) + 1
	totals, counts := workers.Borrow[int](pool, values), workers.Borrow[uint32](pool, values)
	defer totals.Release()
	defer counts.Release()
	clear(totals.Words)
	for part := range slices.Chunk(keys, 1<<30) {
		clear(counts.Words)
		simd.Histogram(counts.Words, part, flip, 0)
		for i, count := range counts.Words {
			totals.Words[i] += int(count)
		}
	}
	return W(slices.IndexFunc(totals.Words, func(count int) bool {
		k -= count
		return k < 0
	})) ^ flip
}
