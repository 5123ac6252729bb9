package driver

import (
	"context"
	"unsafe"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/host/words"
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

// SizeOf returns the bytes in a T.
func SizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// view returns the memory of x, which holds no pointers, as whole words of another
// width. They need not be aligned.
func view[To lanesort.Number, From any](x []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), len(x)*SizeOf[From]()/SizeOf[To]())
}

// BytesOf returns the memory of x.
func BytesOf[T any](x []T) []byte { return view[byte](x) }

// WordsOf returns the memory of x as device words.
func WordsOf[T any](x []T) []uint32 { return view[uint32](x) }

// deviceWords views 32- or 64-bit words as a device holds them.
func deviceWords(w job.Words) []uint32 { return WordsOf(w.Bytes()) }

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
			words.Copy(dst, g.dstAt+row*g.dstStep+column, src, g.srcAt+row*g.srcStep+column, n)
			lo += n
		}
	})
}

func copyAll(dst, src job.Words) { copyGrid(dst, src, grid{rows: 1, width: src.Len()}) }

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
