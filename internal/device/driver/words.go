package driver

import (
	"context"
	"unsafe"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// The host works on words of any width through blocks of uint64.
const (
	blockWords = 1 << 10 // a few blocks fit the first-level cache
	taskWords  = 1 << 16 // worth handing to another goroutine
)

// forBlocks covers [0, n) with calls for at most blockWords each, on all cores.
func forBlocks(ctx context.Context, n int, body func(block []uint64, at int)) error {
	return workers.Default().ForRange(ctx, n, taskWords, func(lo, hi int) {
		block := workers.Borrow[uint64](workers.Default(), blockWords)
		defer block.Release()
		for at := lo; at < hi; at += blockWords {
			body(block.Words[:min(blockWords, hi-at)], at)
		}
	})
}

// commitBlocks is forBlocks for writes to the caller's slices, which must not
// stop half-way.
func commitBlocks(n int, body func(block []uint64, at int)) {
	_ = forBlocks(context.Background(), n, body) // only cancellation fails it
}

func bytesIn[T lanesort.Number]() int { return int(unsafe.Sizeof(T(0))) }

// view returns the memory of words as narrower ones.
func view[To, From lanesort.Number](words []From) []To {
	size := len(words) * (bytesIn[From]() / bytesIn[To]())
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(words))), size)
}

// deviceWords views 32- or 64-bit words as a device holds them.
func deviceWords(w job.Words) []uint32 {
	if len(w.U64) > 0 {
		return view[uint32](w.U64)
	}
	return w.U32
}

// cut returns w[lo:hi], or nothing if w is empty.
func cut(w job.Words, lo, hi int) job.Words {
	switch w.Bits() {
	case 8:
		w.U8 = w.U8[lo:hi]
	case 16:
		w.U16 = w.U16[lo:hi]
	case 32:
		w.U32 = w.U32[lo:hi]
	case 64:
		w.U64 = w.U64[lo:hi]
	}
	return w
}

// load fills block from w[at:].
func load(block []uint64, w job.Words, at int) {
	switch w.Bits() {
	case 8:
		convert(block, w.U8[at:][:len(block)])
	case 16:
		convert(block, w.U16[at:][:len(block)])
	case 32:
		convert(block, w.U32[at:][:len(block)])
	case 64:
		copy(block, w.U64[at:])
	}
}

// store writes block to w[at:], cut to the width of w.
func store(w job.Words, at int, block []uint64) {
	switch w.Bits() {
	case 8:
		convert(w.U8[at:], block)
	case 16:
		convert(w.U16[at:], block)
	case 32:
		convert(w.U32[at:], block)
	case 64:
		copy(w.U64[at:], block)
	}
}

func convert[To, From keybits.Word](dst []To, src []From) {
	dst = dst[:len(src)]
	for i, word := range src {
		dst[i] = To(word)
	}
}

// lookUp replaces each index in block by w[index-base].
func lookUp(block []uint64, w job.Words, base int) {
	switch w.Bits() {
	case 8:
		lookUpIn(block, w.U8, base)
	case 16:
		lookUpIn(block, w.U16, base)
	case 32:
		lookUpIn(block, w.U32, base)
	case 64:
		lookUpIn(block, w.U64, base)
	}
}

func lookUpIn[W keybits.Word](block []uint64, words []W, base int) {
	for i, index := range block {
		block[i] = uint64(words[index-uint64(base)])
	}
}

// rank replaces each key in block, which came from that column, by its rank.
func rank(block []uint64, column *job.Key) {
	switch order := keybits.OrderOf(*column); column.Words.Bits() {
	case 8:
		rankAs[uint8](block, order)
	case 16:
		rankAs[uint16](block, order)
	case 32:
		rankAs[uint32](block, order)
	case 64:
		rankAs[uint64](block, order)
	}
}

func rankAs[W keybits.Word](block []uint64, order keybits.Order) {
	if order == (keybits.Order{}) {
		return
	}
	for i, key := range block {
		block[i] = uint64(keybits.OrderedBits(order, W(key)))
	}
}

// A grid is rows of neighbouring words, and where they lie in two slices.
type grid struct {
	rows, width    int
	dstAt, dstStep int
	srcAt, srcStep int
}

func (g grid) reversed() grid {
	return grid{g.rows, g.width, g.srcAt, g.srcStep, g.dstAt, g.dstStep}
}

// copyGrid copies between slices of one width, on all cores.
func copyGrid(dst, src job.Words, g grid) {
	if src.Len() == 0 {
		return
	}
	workers.Default().AllRanges(g.rows*g.width, taskWords, func(lo, hi int) {
		for row, column := lo/g.width, lo%g.width; lo < hi; row, column = row+1, 0 {
			n := min(g.width-column, hi-lo)
			copyWords(dst, g.dstAt+row*g.dstStep+column, src, g.srcAt+row*g.srcStep+column, n)
			lo += n
		}
	})
}

func copyAll(dst, src job.Words) { copyGrid(dst, src, grid{rows: 1, width: src.Len()}) }

func copyWords(dst job.Words, to int, src job.Words, from, n int) {
	switch src.Bits() {
	case 8:
		copy(dst.U8[to:], src.U8[from:from+n])
	case 16:
		copy(dst.U16[to:], src.U16[from:from+n])
	case 32:
		copy(dst.U32[to:], src.U32[from:from+n])
	case 64:
		copy(dst.U64[to:], src.U64[from:from+n])
	}
}

// scratch is host memory that is borrowed piece by piece and released together.
type scratch []workers.Buffer[uint64]

// words borrows n words of that many bits. A width of 0 borrows nothing.
func (s *scratch) words(width, n int) (w job.Words) {
	if width == 0 {
		return w
	}
	buffer := workers.Borrow[uint64](workers.Default(), workers.Pieces(n, 64/width))
	*s = append(*s, buffer)
	switch width {
	case 8:
		w.U8 = view[uint8](buffer.Words)[:n]
	case 16:
		w.U16 = view[uint16](buffer.Words)[:n]
	case 32:
		w.U32 = view[uint32](buffer.Words)[:n]
	case 64:
		w.U64 = buffer.Words
	}
	return w
}

func (s *scratch) release() {
	for _, buffer := range *s {
		buffer.Release()
	}
}
