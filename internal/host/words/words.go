// Package words works on a job's words of any width, mostly through blocks of uint64.
package words

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// Cut returns w[lo:hi], or nothing if w is empty.
func Cut(w job.Words, lo, hi int) job.Words {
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

// Load fills block from w[at:].
func Load(block []uint64, w job.Words, at int) {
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

// Store writes block to w[at:], cut to the width of w.
func Store[W keybits.Word](w job.Words, at int, block []W) {
	switch w.Bits() {
	case 8:
		convert(w.U8[at:], block)
	case 16:
		convert(w.U16[at:], block)
	case 32:
		convert(w.U32[at:], block)
	case 64:
		convert(w.U64[at:], block)
	}
}

func convert[To, From keybits.Word](dst []To, src []From) {
	dst = dst[:len(src)]
	for i, word := range src {
		dst[i] = To(word)
	}
}

// Copy copies n words of src, from position from on, to dst[to:].
func Copy(dst job.Words, to int, src job.Words, from, n int) {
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

// Of returns the memory of x, whose elements must be numbers.
func Of[T any](x []T) (w job.Words) {
	Set(&w, x)
	return w
}

// Set is Of into an empty w, for where the time to copy a Words would show.
func Set[T any](w *job.Words, x []T) {
	switch first := unsafe.Pointer(unsafe.SliceData(x)); unsafe.Sizeof(x[0]) {
	case 1:
		w.U8 = unsafe.Slice((*uint8)(first), len(x))
	case 2:
		w.U16 = unsafe.Slice((*uint16)(first), len(x))
	case 4:
		w.U32 = unsafe.Slice((*uint32)(first), len(x))
	default:
		w.U64 = unsafe.Slice((*uint64)(first), len(x))
	}
}
