//go:build vqsort

package main

// #cgo CXXFLAGS: -std=c++17
// #cgo pkg-config: libhwy-contrib libhwy
// #include "highway.h"
import "C"

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
)

// The element types that vqsort is asked to sort.
const (
	highwayUint32  = C.HIGHWAY_U32
	highwayUint64  = C.HIGHWAY_U64
	highwayInt64   = C.HIGHWAY_I64
	highwayFloat32 = C.HIGHWAY_F32
	highwayFloat64 = C.HIGHWAY_F64
	highwayPair    = C.HIGHWAY_PAIR
)

// highwaySort sorts each n elements of x.
func highwaySort[E key | pair](elementType uint32, x []E, n int) {
	C.highway_sort(elementType, unsafe.Pointer(&x[0]), C.size_t(n), C.size_t(len(x)/n))
}

// restrict holds both libraries to one instruction set, and returns Highway's name for it.
func restrict(path simd.Path) string {
	simd.Use(path)
	var avx512 C.int
	if path == simd.AVX512 {
		avx512 = 1
	}
	return C.GoString(C.highway_restrict(avx512))
}
