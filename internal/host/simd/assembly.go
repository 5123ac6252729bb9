package simd

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// routines is the assembly for one instruction set and one type of key.
type routines[W keybits.Word] struct {
	network   networkRoutines[W]
	partition partitionRoutines[W]
	scatter   scatterRoutines[W]

	bounds        func(keys *W, n int, mask, flip W) (lo, hi W)
	run           func(keys *W, n int, mask, flip W) int
	proxies       func(dst *uint32, keys *W, n int, mask, flip, lo W, shift int)
	cells         func(dst *uint32, keys *W, n int, mask, flip, lo, hi W, shift int)
	floatRun      func(keys *W, n int, magnitude, infinity, zero, nan W) int
	orderedFloats func(dst, keys *W, n int, magnitude, infinity, zero, nan W)
	foldSigns     func(keys *W, n int, sign, infinity W) (tied uint32)
	count         func(counters *uint32, keys *W, n int, field uint64)
	countKnown    func(slots *uint64, keys *W, n int, multiplier uint64) (left int)
	gather        func(dst, src *W, proxies *uint32, n int)
	gatherPairs   func(keysOut, keys *W, valuesOut, values *byte, proxies *uint32, n int) // 32-bit keys and values only
}

// Networks are indexed by the bits that number their keys, and the rest by [Rows.shape].
type (
	networkRoutines[W keybits.Word]   [positionBits + 1]func(dst, src *W, n int, flip W)
	partitionRoutines[W keybits.Word] [3]func(keys, keysLeft, keysRight *W, values, valuesLeft, valuesRight *byte, n int, mask, flip, pivot W) int
	scatterRoutines[W keybits.Word]   [3]func(next *uint32, keys, keysOut *W, values, valuesOut *byte, n int, field uint64)
)

// step is the keys that a loop takes at once, and so the fewest that assembly takes.
// AVX-512's is twice that.
const step = 8

// lend hides p from escape analysis, which cannot know that routines keep no
// pointer and would move every caller's buffers to the heap.
func lend[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

func first[T any](x []T) *T { return lend(unsafe.SliceData(x)) }
