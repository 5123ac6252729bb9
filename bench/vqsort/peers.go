//go:build vqsort

package main

// #cgo CXXFLAGS: -std=c++17 -O3 -march=native -fopenmp -DNDEBUG
// #cgo LDFLAGS: -fopenmp -latomic
// #cgo pkg-config: libhwy-contrib libhwy
// #include "peers.h"
import "C"

import (
	"runtime"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
)

// pair is Highway's K32V32.
type pair struct{ value, key uint32 }

func elementOf[E key | pair]() uint32 {
	switch any(*new(E)).(type) {
	case uint32:
		return C.U32
	case uint64:
		return C.U64
	case int64:
		return C.I64
	case float32:
		return C.F32
	case float64:
		return C.F64
	}
	return C.PAIR
}

// vqsort sorts each n elements of x.
func vqsort[E key | pair](x []E, n int) {
	C.highway_sort(elementOf[E](), unsafe.Pointer(&x[0]), C.size_t(n), C.size_t(len(x)/n))
}

// ips4o sorts each n elements of x, on as many threads as lanesort has.
func ips4o[K key](x []K, n int) {
	C.ips4o_sort(elementOf[K](), unsafe.Pointer(&x[0]), C.size_t(n), C.size_t(len(x)/n), C.int(runtime.GOMAXPROCS(0)))
}

// restrictHighway holds Highway to one instruction set, and returns its name for it.
func restrictHighway(path simd.Path) string {
	return C.GoString(C.highway_restrict(C.int(simd.Bit(path == simd.AVX512))))
}
