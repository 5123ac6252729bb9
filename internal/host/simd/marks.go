package simd

import "github.com/lanesort/lanesort/internal/keybits"

// MarkAtMost sets bit i%64 of marks[i/64] to whether the ordered bits of keys[i] are at
// most limit. It clears the rest of the last word.
func MarkAtMost[W keybits.Word](marks []uint64, keys []W, v View[W], limit W) {
	done := len(keys) &^ 63
	if a := assembly[W](done); a != nil {
		a.mark(first(marks[:done/64]), first(keys), done, limit, v.Mask, v.Flip)
		marks, keys = marks[done/64:], keys[done:]
	}
	for i := 0; 64*i < len(keys); i++ {
		var word uint64
		for block, j := keys[64*i:], min(len(keys)-64*i, 64)-1; j >= 0; j-- {
			word += word + uint64(Bit(v.OrderedBits(block[j]) <= limit))
		}
		marks[i] = word
	}
}

// MarkFloatsAtMost is [MarkAtMost] for floats.
func MarkFloatsAtMost[W keybits.Word](marks []uint64, keys []W, v FloatView[W], limit W) {
	done := len(keys) &^ 63
	if a := assembly[W](done); a != nil {
		a.markFloats(first(marks[:done/64]), first(keys), done, limit, ^W(0)>>1, v.Infinity, v.Zero, v.NaN)
		marks, keys = marks[done/64:], keys[done:]
	}
	var ordered [64]W
	for i := 0; 64*i < len(keys); i++ {
		block := keys[64*i : min(64*i+64, len(keys))]
		v.orderAll(ordered[:], block)
		MarkAtMost(marks[i:], ordered[:len(block)], View[W]{Mask: ^W(0)}, limit)
	}
}
