package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func mark(width int) {
	routine{width: width, field: "mark"}.begin("func(marks *uint64, keys *W, n int, limit, mask, flip W)")
	v := loadView(avx2, width)
	markAtMost(v, v.orderedStep)
}

func markFloats(width int) {
	routine{width: width, field: "markFloats"}.begin("func(marks *uint64, keys *W, n int, limit, magnitude, infinity, zero, nan W)")
	v := view{isa: avx2, width: width}
	markAtMost(v, floatView(width, v.signedArgument))
}

// markAtMost is the body of a routine that writes a word of marks for each 64 keys, of which n is a multiple.
func markAtMost(v view, ordered func(keys operand.Mem) []reg.VecVirtual) {
	w := newWalker()
	keys, marks, limit := w.array(v.width, "keys"), argument("marks"), v.signedArgument("limit")
	w.loop(64, func() {
		above, step := zero(), choose(v.width == 16, 32, v.step())
		for first := 0; first < 64; first += step {
			at := keys.Offset(first * v.width / 8)
			var bits reg.GPVirtual
			if v.width == 16 {
				bits = greaterHalves(ordered(at)[0], ordered(at.Offset(v.bytes))[0], limit)
			} else {
				bits = v.greaterBits(ordered(at), func(int) op { return limit })
			}
			build.SHLQ(operand.U8(first), bits)
			build.ORQ(bits, above)
			if first*v.width%512 == 0 {
				build.PREFETCHT0(at.Offset(prefetchBytes))
			}
		}
		build.NOTQ(above)
		build.MOVQ(above, operand.Mem{Base: marks})
		build.ADDQ(operand.U8(8), marks)
	})
	finish()
}

// greaterHalves uses up a and b, and returns a bit for each of their 16-bit lanes that exceeds limit.
func greaterHalves(a, b reg.VecVirtual, limit op) reg.GPVirtual {
	bits := build.GP64()
	build.VPCMPGTW(limit, a, a)
	build.VPCMPGTW(limit, b, b)
	build.VPACKSSWB(b, a, a)
	build.VPERMQ(operand.U8(0xD8), a, a)
	build.VPMOVMSKB(a, bits.As32())
	return bits
}
