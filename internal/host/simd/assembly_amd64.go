//go:build !purego

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"

	"github.com/lanesort/lanesort/internal/keybits"
)

func widest() Path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2:
		return Go
	case !cpu.X86.HasAVX512F:
		return AVX2
	}
	return AVX512
}

// assembly returns the widest routines in use that take n keys, or nil if Go must.
// This is the one place where the width of a key chooses code.
func assembly[W keybits.Word](n int) *routines[W] {
	switch size := unsafe.Sizeof(W(0)); {
	case size == 1 || active == Go || n < step || size == 2 && n < 2*step:
		return nil
	case size == 2:
		return (*routines[W])(unsafe.Pointer(&routines16AVX2))
	}
	narrow, wide := unsafe.Pointer(&routines32AVX2), unsafe.Pointer(&routines32AVX512)
	if unsafe.Sizeof(W(0)) == 8 {
		narrow, wide = unsafe.Pointer(&routines64AVX2), unsafe.Pointer(&routines64AVX512)
	}
	if active == AVX2 || n <= 2*step {
		return (*routines[W])(narrow)
	}
	return (*routines[W])(wide)
}
