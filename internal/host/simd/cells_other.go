//go:build !amd64 || purego

package simd

import "github.com/lanesort/lanesort/internal/keybits"

func orderedFloats[W keybits.Word](dst, keys []W, zero, nan W) { orderedFloatsGo(dst, keys, zero, nan) }

func cells[W keybits.Word](dst []uint32, keys []W, v View[W], lo, hi W, shift int) {
	cellsGo(dst, keys, v, lo, hi, shift)
}
