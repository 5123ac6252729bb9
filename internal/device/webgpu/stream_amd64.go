//go:build !purego

package webgpu

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// stream is copy for words that no cache could keep. It reads ahead and writes
// around the caches, which on a Xeon's 16 cores is 1.6 times as fast.
func stream(dst, src []uint32) {
	n := min(len(dst), len(src))
	head := int(-uintptr(unsafe.Pointer(unsafe.SliceData(dst))) / 4 % lineWords)
	lines := (n - head) / lineWords
	if lines <= 0 || !cpu.X86.HasAVX {
		copy(dst, src)
		return
	}
	tail := head + lines*lineWords
	copy(dst[:head], src)
	streamLines(&dst[head], &src[head], lines)
	copy(dst[tail:], src[tail:])
}

// streamLines copies at least one cache line to an aligned dst.
//
//go:noescape
func streamLines(dst, src *uint32, lines int)
