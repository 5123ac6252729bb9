package driver

import (
	"context"
	"sort"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/workers"
)

// A move names the words that a join reads, and where it writes them.
type move struct{ dst, src lanesort.Words }

// runs are two sorted runs of rows, at the positions [0, middle) and
// [middle, end). With indices, position i holds the row indices[i]-base.
type runs struct {
	columns     []lanesort.Key
	indices     lanesort.Words
	base        int
	middle, end int
}

// ranks fills block with one column's ranks, from position at on.
func (r *runs) ranks(block []uint64, column, at int) {
	key := &r.columns[column]
	if r.indices.Len() > 0 {
		load(block, r.indices, at)
		lookUp(block, key.Words, r.base)
	} else {
		load(block, key.Words, at)
	}
	rank(block, key)
}

// less compares the rows at two positions, from that column on.
func (r *runs) less(i, j, column int) bool {
	var pair [2]uint64
	for ; column < len(r.columns) && pair[0] == pair[1]; column++ {
		r.ranks(pair[:1], column, i)
		r.ranks(pair[1:], column, j)
	}
	return pair[0] < pair[1]
}

// fromLeft returns how many of the first n merged rows come from the left run,
// given that it is between lo and hi.
func (r *runs) fromLeft(n, lo, hi int) int {
	lo, hi = max(lo, n-(r.end-r.middle)), min(hi, n, r.middle)
	return lo + sort.Search(hi-lo, func(i int) bool { return r.less(r.middle+n-(lo+i)-1, lo+i, 0) })
}

// merge fills each move's dst with the first rows of the stable merge of r. It
// cuts the output into blocks by binary search, so all cores share the work.
func merge(ctx context.Context, moves []move, r runs) error {
	return workers.Default().ForRange(ctx, moves[0].dst.Len(), taskWords, func(lo, hi int) {
		memory := workers.Borrow[uint64](workers.Default(), 3*blockWords)
		defer memory.Release()
		left := r.fromLeft(lo, 0, lo)
		for at := lo; at < hi; at += blockWords {
			n := min(blockWords, hi-at)
			lefts := r.fromLeft(at+n, left, left+n) - left
			right := r.middle + at - left
			in, order, out := memory.Words[:n], memory.Words[n:2*n], memory.Words[2*n:3*n]

			r.ranks(in[:lefts], 0, left)
			r.ranks(in[lefts:], 0, right)
			r.interleave(order, in, lefts, left, right)
			for _, m := range moves {
				load(in[:lefts], m.src, left)
				load(in[lefts:], m.src, right)
				for i, from := range order {
					out[i] = in[from]
				}
				store(m.dst, at, out)
			}
			left += lefts
		}
	})
}

// interleave writes the order that merges ranks[:lefts] with ranks[lefts:]. They
// are the first column's, from the positions left and right on.
func (r *runs) interleave(order, ranks []uint64, lefts, left, right int) {
	tiesMatter := len(r.columns) > 1
	i, j, at := 0, lefts, 0
	for ; i < lefts && j < len(ranks); at++ {
		// Arithmetic in place of a branch that would be mispredicted half the time.
		takeRight := 0
		if ranks[j] < ranks[i] {
			takeRight = 1
		}
		if tiesMatter && ranks[i] == ranks[j] && r.less(right+j-lefts, left+i, 1) {
			takeRight = 1
		}
		order[at] = uint64(i + (j-i)&-takeRight)
		i, j = i+1-takeRight, j+takeRight
	}
	if i == lefts {
		i = j
	}
	for ; at < len(order); at, i = at+1, i+1 {
		order[at] = uint64(i)
	}
}

// joinBuckets interleaves the buckets of two neighbouring halves, which have
// those offsets, and writes the offsets of the whole.
func joinBuckets(ctx context.Context, moves []move, offsets, left, right []int) error {
	middle := left[len(left)-1]
	start := func(bucket int) int { return left[bucket] + right[bucket] }
	err := workers.Default().ForRange(ctx, moves[0].dst.Len(), taskWords, func(lo, hi int) {
		// place copies what falls within [lo, hi) of n words.
		place := func(to, from, n int) {
			skip := max(lo-to, 0)
			if n = min(n, hi-to) - skip; n > 0 {
				for _, m := range moves {
					copyWords(m.dst, to+skip, m.src, from+skip, n)
				}
			}
		}
		bucket := sort.Search(len(left)-1, func(b int) bool { return start(b+1) > lo })
		for ; start(bucket) < hi; bucket++ {
			place(start(bucket), left[bucket], left[bucket+1]-left[bucket])
			place(left[bucket+1]+right[bucket], middle+right[bucket], right[bucket+1]-right[bucket])
		}
	})
	if err != nil {
		return err
	}
	for bucket := range offsets {
		offsets[bucket] = start(bucket)
	}
	return nil
}
