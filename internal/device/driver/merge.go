package driver

import (
	"context"
	"sort"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A move names the words that a join reads, and where it writes them.
type move struct{ dst, src job.Words }

// runs are two sorted runs of rows, at the positions [0, middle) and
// [middle, end). With indices, position i holds the row indices[i]-base.
type runs struct {
	columns     []job.Key
	indices     job.Words
	base        int
	middle, end int
}

// ranks fills dst with one column's ranks, from position at on.
func (r *runs) ranks(dst []uint64, column, at int) {
	key := &r.columns[column]
	if r.indices.Len() > 0 {
		load(dst, r.indices, at)
		lookUp(dst, key.Words, r.base)
	} else {
		load(dst, key.Words, at)
	}
	rank(dst, key)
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
		memory := workers.Borrow[uint64](workers.Default(), 2*mergeBlock)
		defer memory.Release()
		left := r.fromLeft(lo, 0, lo)
		for at := lo; at < hi; at += mergeBlock {
			n := min(mergeBlock, hi-at)
			b := block{ranks: memory.Words[:n], order: memory.Words[n : 2*n], left: left, right: r.middle + at - left}
			b.lefts = r.fromLeft(at+n, left, left+n) - left
			r.ranks(b.ranks[:b.lefts], 0, b.left)
			r.ranks(b.ranks[b.lefts:], 0, b.right)
			if len(r.columns) == 1 {
				b.interleave()
			} else {
				b.interleaveRows(&r)
			}
			for _, m := range moves {
				b.move(m, at)
			}
			left += b.lefts
		}
	})
}

// mergeBlock is long enough to hide a binary search, and fits the second-level cache.
const mergeBlock = 1 << 13

// A block is the rows that make up one stretch of a merge.
type block struct {
	// ranks are the first column's: lefts of them from position left on, and the
	// rest from position right on.
	ranks              []uint64
	lefts, left, right int
	order              []uint64 // receives indices into ranks
}

// interleave fills order from both ends at once, since each step of either waits
// for the one before. Arithmetic stands in for branches that cannot be predicted.
func (b *block) interleave() {
	ranks, order := b.ranks, b.order
	i, lastI, j, lastJ := 0, b.lefts-1, b.lefts, len(ranks)-1
	front, back := 0, len(order)-1
	for ; i <= lastI && j <= lastJ; front, back = front+1, back-1 {
		rightFirst, leftLast := 0, 0
		if ranks[j] < ranks[i] {
			rightFirst = 1
		}
		if ranks[lastJ] < ranks[lastI] {
			leftLast = 1
		}
		order[front] = uint64(i + (j-i)&-rightFirst)
		order[back] = uint64(lastJ + (lastI-lastJ)&-leftLast)
		i, j = i+1-rightFirst, j+rightFirst
		lastI, lastJ = lastI-leftLast, lastJ-1+leftLast
	}
	if i > lastI {
		i = j
	}
	for ; front <= back; front, i = front+1, i+1 {
		order[front] = uint64(i)
	}
}

// interleaveRows is interleave where later columns break ties.
func (b *block) interleaveRows(r *runs) {
	i, j := 0, b.lefts
	for at := range b.order {
		if i == b.lefts || j < len(b.ranks) && (b.ranks[j] < b.ranks[i] ||
			b.ranks[j] == b.ranks[i] && r.less(b.right+j-b.lefts, b.left+i, 1)) {
			b.order[at] = uint64(j)
			j++
		} else {
			b.order[at] = uint64(i)
			i++
		}
	}
}

// move writes the block's words of m.src, in order, to m.dst[at:].
func (b *block) move(m move, at int) {
	switch m.src.Bits() {
	case 8:
		moveBlock(b, m.dst.U8[at:], m.src.U8)
	case 16:
		moveBlock(b, m.dst.U16[at:], m.src.U16)
	case 32:
		moveBlock(b, m.dst.U32[at:], m.src.U32)
	case 64:
		moveBlock(b, m.dst.U64[at:], m.src.U64)
	}
}

// moveBlock overwrites the ranks, which have served.
func moveBlock[W keybits.Word](b *block, dst, src []W) {
	words := view[W](b.ranks)
	copy(words[:b.lefts], src[b.left:])
	copy(words[b.lefts:len(b.order)], src[b.right:])
	dst = dst[:len(b.order)]
	for i, from := range b.order {
		dst[i] = words[from]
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
