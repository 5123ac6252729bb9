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
	gather    gatherRoutines[W]
	place     placeRoutines[W]

	partitionEnds   func(dst, src *W, n int, flip, pivot W) int
	partitionBlocks func(keys *W, gaps *[4]int, blocks int, flip, pivot W)
	bounds          func(keys *W, n int, mask, flip W) (lo, hi W)
	run             func(keys *W, n int, mask, flip W) int
	proxies         func(dst *uint32, keys *W, n int, mask, flip, lo W, shift, positionBits int, positionMask uint32)
	wideProxies     func(dst *uint64, keys *W, n int, mask, flip, lo uint64, shift, positionBits int) // AVX-512 only
	prefetch        func(first *byte, bytes int)
	floatRun        func(keys *W, n int, magnitude, infinity, zero, nan W) int
	orderedFloats   func(dst, keys *W, n int, magnitude, infinity, zero, nan W)
	foldSigns       func(keys *W, n int, sign, infinity W) (tied uint32)
	mark            func(marks *uint64, keys *W, n int, limit, mask, flip W)
	markFloats      func(marks *uint64, keys *W, n int, limit, magnitude, infinity, zero, nan W)
	count           func(counters *uint32, keys *W, n int, field uint64)
	histogram       func(counts *uint32, keys *W, n int, flip, lo W)
	fill            func(dst *W, room int, counts *uint32, n int, first, flip W) (keys, written int)
	countInTable    func(slots *byte, shift int, keys *W, n, vacant int) int
	widen           func(dst *W, proxies *uint32, n int, flip, lo W) // 64-bit keys only
}

// Networks are indexed by the bits that number their keys, and the rest by [Rows.shape].
type (
	networkRoutines[W keybits.Word]   [10]func(dst, src *W, n int, flip W)
	partitionRoutines[W keybits.Word] [3]func(keys, keysLeft, keysRight *W, values, valuesLeft, valuesRight *byte, n int, mask, flip, pivot W) int
	gatherRoutines[W keybits.Word]    [3]func(proxies *uint32, keys, keysOut *W, values, valuesOut *byte, n int, positionMask uint32)
	scatterRoutines[W keybits.Word]   [3]func(next *uint32, keys, keysOut *W, values, valuesOut *byte, n int, field uint64)
	placeRoutines[W keybits.Word]     [3]func(next *uint32, keys *W, values, valuesOut *byte, n int, flip, lo W)
)

// step is the keys that a loop takes at once, and so the fewest that assembly takes.
// AVX-512's is twice that, and so is that of 16-bit keys.
const step = 8

// wideAssembly is assembly for networks, partitions and hash tables, which 16-bit keys lack.
func wideAssembly[W keybits.Word](n int) *routines[W] {
	if unsafe.Sizeof(W(0)) < 4 {
		return nil
	}
	return assembly[W](n)
}

// lend hides p from escape analysis, which cannot know that routines keep no
// pointer and would move every caller's buffers to the heap.
func lend[T any](p *T) *T {
	address := uintptr(unsafe.Pointer(p))
	return *(**T)(unsafe.Pointer(&address))
}

func first[T any](x []T) *T { return lend(unsafe.SliceData(x)) }
