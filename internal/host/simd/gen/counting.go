package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// countOf returns the address of counts[key^flip - lo], for the key at m.
func countOf(width int, m operand.Mem, counts, flip, lo reg.GPVirtual) operand.Mem {
	key := loadWord(width, m)
	build.XORQ(flip, key)
	build.SUBQ(lo, key)
	return element(32, counts, key)
}

// histogram takes a multiple of unroll.
func histogram(width int) {
	routine{width: width, field: "histogram"}.begin("func(counts *uint32, keys *W, n int, flip, lo W)")
	w := newWalker()
	keys, counts, flip, lo := w.array(width, "keys"), argument("counts"), argument("flip"), argument("lo")
	w.loop(unroll, func() {
		var slots [unroll]operand.Mem
		for j := range slots {
			slots[j] = countOf(width, keys.Offset(j*width/8), counts, flip, lo)
		}
		for _, slot := range slots {
			increment(slot)
		}
	})
	build.RET()
}

// place takes a multiple of unroll, and claims places ahead of its stores as scatter does.
func place(width, valueWidth int) {
	onRows("", "place", []int{width, valueWidth}).begin("func(next *uint32, keys *W, values, valuesOut *byte, n int, flip, lo W)")
	const batch = unroll / 2
	w := newWalker()
	keys, values := w.array(width, "keys"), w.array(valueWidth, "values")
	next, dst, flip, lo := argument("next"), argument("valuesOut"), argument("flip"), argument("lo")
	w.loop(batch, func() {
		var places [batch]reg.GPVirtual
		for j := range places {
			places[j] = increment(countOf(width, keys.Offset(j*width/8), next, flip, lo))
		}
		for j, place := range places {
			to := element(valueWidth, dst, place).Offset(-valueWidth / 8)
			moveWord(valueWidth, values.Offset(j*valueWidth/8), to)
			build.PREFETCHT0(to.Offset(64))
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
	byWidth(width, build.VPSUBW, build.VPSUBD, build.VPSUBQ)(minusOne, ordered, ordered)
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

// These are simd.Golden and simd.longestProbe.
const golden, longestProbe = 0x9E37_79B9_7F4A_7C15, 32

// countInTable is simd.Table.Count for a multiple of unroll. A slot takes the room of two keys.
// It finds a batch of slots before it counts in any, as scatter does.
func countInTable(width int) {
	routine{width: width, field: "countInTable"}.begin("func(slots *byte, shift int, keys *W, n, vacant int) int")
	w, size := newWalker(), width/8
	keys, slots, shift, vacant := w.array(width, "keys"), argument("slots"), argument("shift"), argument("vacant")
	move, compare := choose(width == 32, build.MOVL, build.MOVQ), choose(width == 32, build.CMPL, build.CMPQ)
	multiplier, wrap, key, at, probes := build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.MOVQ(operand.U64(golden), multiplier)
	build.Comment("at is twice the number of a slot.")
	build.DECQ(shift)
	build.MOVQ(operand.I32(-1), wrap)
	build.SHRXQ(shift, wrap, wrap)
	build.DECQ(wrap)
	slot := element(width, slots, at)
	// look jumps unless key j is in its first slot.
	look := func(j int, at reg.GPVirtual, otherwise string) {
		move(keys.Offset(j*size), sized(width, key))
		build.MOVQ(key, at)
		build.IMULQ(multiplier, at)
		build.SHRXQ(shift, at, at)
		build.ANDQ(wrap, at)
		compare(sized(width, key), element(width, slots, at))
		build.JNE(operand.LabelRef(otherwise))
	}
	const batch = unroll / 2
	w.loop(batch, func() {
		var found [batch]reg.GPVirtual
		for j := range found {
			found[j] = build.GP64()
			look(j, found[j], "singly")
		}
		for _, at := range found {
			increment(element(width, slots, at).Offset(size))
		}
	})
	build.Label("done")
	build.Store(vacant, build.ReturnIndex(0))
	build.RET()

	build.Label("singly")
	look(0, at, "miss")
	build.Label("found")
	increment(slot.Offset(size))
	build.INCQ(w.i)
	build.JZ(operand.LabelRef("done"))
	build.TESTQ(operand.U32(batch-1), w.i)
	build.JNZ(operand.LabelRef("singly"))
	build.JMP(operand.LabelRef("loop"))

	build.Label("miss")
	build.MOVQ(operand.U32(longestProbe), probes)
	build.Label("probe")
	build.CMPL(slot.Offset(size), operand.U8(0))
	build.JEQ(operand.LabelRef("claim"))
	build.DECQ(probes)
	build.JZ(operand.LabelRef("full"))
	build.ADDQ(operand.U8(2), at)
	build.ANDQ(wrap, at)
	compare(sized(width, key), slot)
	build.JNE(operand.LabelRef("probe"))
	build.JMP(operand.LabelRef("found"))
	build.Label("claim")
	move(sized(width, key), slot)
	build.DECQ(vacant)
	build.JGE(operand.LabelRef("found"))
	build.Label("full")
	build.MOVQ(operand.I32(-1), vacant)
	build.Store(vacant, build.ReturnIndex(0))
	build.RET()
}
