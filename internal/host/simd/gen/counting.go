package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// histogram takes a multiple of unroll.
func histogram(width int) {
	routine{width: width, field: "histogram"}.begin("func(counts *uint32, keys *W, n int, flip, lo W)")
	w := newWalker()
	keys, counts, flip, lo := w.array(width, "keys"), argument("counts"), argument("flip"), argument("lo")
	w.loop(unroll, func() {
		var slots [unroll]operand.Mem
		for j := range slots {
			key := build.GP64()
			choose(width == 32, build.MOVL, build.MOVQ)(keys.Offset(j*width/8), sized(width, key))
			build.XORQ(flip, key)
			build.SUBQ(lo, key)
			slots[j] = element(32, counts, key)
		}
		for _, slot := range slots {
			increment(32, slot)
		}
	})
	build.RET()
}

// fill stores a cache line of each key whatever its count, and more only for a count beyond
// that. It stops before a key whose last store would pass room.
func fill(width int) {
	x := avx2
	routine{width: width, field: "fill"}.begin("func(dst *W, room int, counts *uint32, n int, first, flip W) (keys, written int)")
	dst, room, counts, n, i, at := argument("dst"), argument("room"), argument("counts"), argument("n"), zero(), zero()
	ordered, flip, minusOne := x.broadcast(width, argument("first")), x.broadcast(width, argument("flip")), x.vector()
	line := 2 * x.lanes(width)
	build.VPCMPEQD(flip, flip, minusOne)
	build.SUBQ(operand.U8(line), room)
	loopLabel("key")
	end, key := build.GP64(), x.vector()
	build.MOVL(element(32, counts, i), end.As32())
	build.ADDQ(at, end)
	build.CMPQ(end, room)
	build.JGT(operand.LabelRef("done"))
	x.xor(ordered, flip, key)
	choose(width == 32, build.VPSUBD, build.VPSUBQ)(minusOne, ordered, ordered)
	build.Label("line")
	x.move(key, element(width, dst, at))
	x.move(key, element(width, dst, at).Offset(x.bytes))
	build.ADDQ(operand.U8(line), at)
	build.CMPQ(at, end)
	build.JLT(operand.LabelRef("line"))
	build.MOVQ(end, at)
	build.INCQ(i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("key"))
	build.Label("done")
	build.Store(i, build.ReturnIndex(0))
	build.Store(at, build.ReturnIndex(1))
	finish()
}
