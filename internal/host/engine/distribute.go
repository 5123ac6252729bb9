package engine

import (
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
)

// blockKeys is how many elements are classified at a time. Their ordered bits, buckets
// and places fit the first-level cache.
const blockKeys = 512

// A block is one worker's notes on up to blockKeys neighbouring elements.
type block struct {
	ordered [blockKeys]uint64
	buckets [blockKeys]uint16
	places  [blockKeys]int
}

// A distribution is a stable counting sort of n elements that it never sees.
type distribution struct {
	n int
	// offsets receives where each bucket starts, and then n.
	offsets []int
	// classify fills buckets for the elements from start on. It may use ordered,
	// which is as long.
	classify func(start int, buckets []uint16, ordered []uint64)
	// move puts the elements from start on in their places.
	move func(start int, places []int)
	// memo, if it has room for n buckets, saves classifying everything twice.
	memo []uint16
}

func (d *distribution) run(e executor) error {
	buckets := len(d.offsets) - 1
	// A chunk must outweigh its counters, and be short enough to cancel.
	const longestChunk = 1 << 21
	chunks := e.pool.Workers() * workers.Pieces(d.n, e.pool.Workers()*min(max(256*buckets, layout.BatchKeys), longestChunk))
	grain := max(workers.Pieces(d.n, chunks), layout.BatchKeys, 8*buckets)
	table := workers.Borrow[int](e.pool, workers.Pieces(d.n, grain)*buckets)
	defer table.Release()
	counters := func(lo int) []int { return table.Words[lo/grain*buckets:][:buckets] }

	if err := e.pool.ForRange(e.ctx, d.n, grain, func(lo, hi int) { d.count(e, lo, hi, counters(lo)) }); err != nil {
		return err
	}
	sum := 0
	for bucket := range buckets {
		d.offsets[bucket] = sum
		for at := bucket; at < len(table.Words); at += buckets {
			table.Words[at], sum = sum, sum+table.Words[at]
		}
	}
	d.offsets[buckets] = sum
	return e.pool.ForRange(e.ctx, d.n, grain, func(lo, hi int) { d.scatter(e, lo, hi, counters(lo)) })
}

func (d *distribution) count(e executor, lo, hi int, counts []int) {
	b := workers.Take[block](e.pool, 0)
	defer b.Release()
	clear(counts)
	for start := lo; start < hi; start += blockKeys {
		buckets := d.bucketsAt(&b.Value, start, hi)
		d.classify(start, buckets, b.Value.ordered[:len(buckets)])
		for _, bucket := range buckets {
			counts[bucket]++
		}
	}
}

func (d *distribution) scatter(e executor, lo, hi int, next []int) {
	b := workers.Take[block](e.pool, 0)
	defer b.Release()
	for start := lo; start < hi; start += blockKeys {
		buckets := d.bucketsAt(&b.Value, start, hi)
		if d.memo == nil {
			d.classify(start, buckets, b.Value.ordered[:len(buckets)])
		}
		places := b.Value.places[:len(buckets)]
		for i, bucket := range buckets {
			places[i] = next[bucket]
			next[bucket]++
		}
		d.move(start, places)
	}
}

func (d *distribution) bucketsAt(b *block, start, end int) []uint16 {
	length := min(blockKeys, end-start)
	if d.memo != nil {
		return d.memo[start:][:length]
	}
	return b.buckets[:length]
}
