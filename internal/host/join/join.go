// Package join puts together the results for two halves of a job, on all cores.
package join

import (
	"context"
	"sort"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/compare"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A Move names the words that a join reads, and where it writes them.
type Move struct{ Dst, Src job.Words }

// Runs are two sorted runs of rows, at the positions [0, Middle) and
// [Middle, End). With Indices, position i holds the row Indices[i]-Base.
type Runs struct {
	Columns     []job.Key
	Indices     job.Words
	Base        int
	Middle, End int
}

// read fills dst with one column's ordered bits, from position at on.
func (r *Runs) read(dst []uint64, column, at int) {
	if r.Indices.Len() == 0 {
		words.OrderedBits(dst, &r.Columns[column], at)
		return
	}
	words.Load(dst, r.Indices, at)
	words.OrderedBitsAt(dst, &r.Columns[column], dst, -r.Base, 1)
}

// less compares the rows at two positions, from that column on.
func (r *Runs) less(i, j, column int) bool {
	var pair [2]uint64
	for ; column < len(r.Columns) && pair[0] == pair[1]; column++ {
		r.read(pair[:1], column, i)
		r.read(pair[1:], column, j)
	}
	return pair[0] < pair[1]
}

// fromLeft returns how many of the next n merged rows come from the left run,
// when the runs have been used up to those positions.
func (r *Runs) fromLeft(n, left, right int) int {
	return compare.MergePath(n, r.Middle-left, r.End-right, func(j, i int) bool { return r.less(right+j, left+i, 0) })
}

// Merge fills each move's Dst with the first rows of the stable merge of r. It
// cuts the output into blocks by binary search, so all cores share the work.
func Merge(ctx context.Context, moves []Move, r Runs) error {
	return workers.Default().ForRange(ctx, moves[0].Dst.Len(), layout.BatchKeys, func(lo, hi int) {
		memory := workers.Borrow[uint64](workers.Default(), 2*mergeBlock)
		defer memory.Release()
		left := r.fromLeft(lo, 0, r.Middle)
		for at := lo; at < hi; at += mergeBlock {
			n := min(mergeBlock, hi-at)
			b := block{ordered: memory.Words[:n], order: memory.Words[n : 2*n], left: left, right: r.Middle + at - left}
			b.lefts = r.fromLeft(n, b.left, b.right)
			r.read(b.ordered[:b.lefts], 0, b.left)
			r.read(b.ordered[b.lefts:], 0, b.right)
			if len(r.Columns) == 1 {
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

// A block is the rows that make up one part of a merge.
type block struct {
	// ordered is the first column's ordered bits: lefts of them from position left on, and the
	// rest from position right on.
	ordered            []uint64
	lefts, left, right int
	order              []uint64 // receives indices into ordered
}

// interleave fills order from both ends at once, since each step of either waits
// for the one before. Arithmetic stands in for branches that cannot be predicted.
func (b *block) interleave() {
	ordered, order := b.ordered, b.order
	i, lastI, j, lastJ := 0, b.lefts-1, b.lefts, len(ordered)-1
	front, back := 0, len(order)-1
	for ; i <= lastI && j <= lastJ; front, back = front+1, back-1 {
		rightFirst, leftLast := 0, 0
		if ordered[j] < ordered[i] {
			rightFirst = 1
		}
		if ordered[lastJ] < ordered[lastI] {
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
func (b *block) interleaveRows(r *Runs) {
	i, j := 0, b.lefts
	for at := range b.order {
		if i == b.lefts || j < len(b.ordered) && (b.ordered[j] < b.ordered[i] ||
			b.ordered[j] == b.ordered[i] && r.less(b.right+j-b.lefts, b.left+i, 1)) {
			b.order[at] = uint64(j)
			j++
		} else {
			b.order[at] = uint64(i)
			i++
		}
	}
}

// move writes the block's words of m.Src, in order, to m.Dst[at:].
func (b *block) move(m Move, at int) {
	switch m.Src.Bits() {
	case 8:
		moveBlock(b, m.Dst.U8[at:], m.Src.U8)
	case 16:
		moveBlock(b, m.Dst.U16[at:], m.Src.U16)
	case 32:
		moveBlock(b, m.Dst.U32[at:], m.Src.U32)
	case 64:
		moveBlock(b, m.Dst.U64[at:], m.Src.U64)
	}
}

// moveBlock overwrites the ordered bits, which have served.
func moveBlock[W keybits.Word](b *block, dst, src []W) {
	rows := unsafe.Slice((*W)(unsafe.Pointer(&b.ordered[0])), len(b.ordered))
	copy(rows[:b.lefts], src[b.left:])
	copy(rows[b.lefts:len(b.order)], src[b.right:])
	dst = dst[:len(b.order)]
	for i, from := range b.order {
		dst[i] = rows[from]
	}
}

// Buckets interleaves the buckets of two neighbouring halves, which have
// those offsets, and writes the offsets of the whole.
func Buckets(ctx context.Context, moves []Move, offsets, left, right []int) error {
	middle := left[len(left)-1]
	start := func(bucket int) int { return left[bucket] + right[bucket] }
	err := workers.Default().ForRange(ctx, moves[0].Dst.Len(), layout.BatchKeys, func(lo, hi int) {
		// place copies what falls within [lo, hi) of n words.
		place := func(to, from, n int) {
			skip := max(lo-to, 0)
			if n = min(n, hi-to) - skip; n > 0 {
				for _, m := range moves {
					words.Copy(m.Dst, to+skip, m.Src, from+skip, n)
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
