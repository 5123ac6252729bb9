//go:build !purego

package simd

import "github.com/lanesort/lanesort/internal/keybits"

func orderedFloats[W keybits.Word](dst, keys []W, zero, nan W) {
	n, magnitude, infinity := len(keys), uint64(^W(0)>>1), uint64(keybits.Infinity[W]())
	switch {
	case pathFor[W](n) == Go:
		orderedFloatsGo(dst, keys, zero, nan)
	case wide[W]():
		orderedFloats64AVX2(at(dst, 0), at(keys, 0), n, magnitude, infinity, uint64(zero), uint64(nan))
	default:
		orderedFloats32AVX2(at(dst, 0), at(keys, 0), n, magnitude, infinity, uint64(zero), uint64(nan))
	}
}

func cells[W keybits.Word](dst []uint32, keys []W, v View[W], lo, hi W, shift int) {
	n, mask, flip := len(keys), uint64(v.Mask), uint64(v.Flip)
	switch {
	case pathFor[W](n) == Go:
		cellsGo(dst, keys, v, lo, hi, shift)
	case wide[W]():
		cells64AVX2(&dst[0], at(keys, 0), n, mask, flip, uint64(lo), uint64(hi), uint64(shift))
	default:
		cells32AVX2(&dst[0], at(keys, 0), n, mask, flip, uint64(lo), uint64(hi), uint64(shift))
	}
}
