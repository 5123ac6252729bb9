package simd

import "github.com/lanesort/lanesort/internal/keybits"

// OrderedFloats sets dst[i] to keybits.OrderedBits(o, keys[i]), for floats. It does not
// yield to the scheduler, so keys should be a few thousand at most.
func OrderedFloats[W keybits.Word](dst, keys []W, o keybits.Order) {
	orderedFloats(dst[:len(keys)], keys, keybits.OrderedBits(o, W(0)), keybits.OrderedBits(o, ^W(0)))
}

// Cells sets dst[i] to (rank-lo)>>shift, which must fit, where rank is that of
// keys[i] clamped between lo and hi. Like OrderedFloats it takes short inputs.
func Cells[W keybits.Word](dst []uint32, keys []W, v View[W], lo, hi W, shift int) {
	cells(dst[:len(keys)], keys, v, lo, hi, shift)
}

// orderedFloatsGo takes the ranks of zero and of NaN.
func orderedFloatsGo[W keybits.Word](dst, keys []W, zero, nan W) {
	dst = dst[:len(keys)]
	infinity, top := keybits.Infinity[W](), keybits.Width[W]()-1
	for i, key := range keys {
		magnitude, negative := key<<1>>1, -(key >> top)
		rank := (magnitude ^ negative - negative) ^ zero
		if magnitude > infinity {
			rank = nan
		}
		dst[i] = rank
	}
}

func cellsGo[W keybits.Word](dst []uint32, keys []W, v View[W], lo, hi W, shift int) {
	dst = dst[:len(keys)]
	for i, key := range keys {
		dst[i] = uint32(uint64(min(max(v.OrderedBits(key), lo), hi)-lo) >> (shift & 63))
	}
}
