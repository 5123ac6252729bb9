package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// view is a simd.View in registers. AVX2 compares only signed integers, so it
// yields ordered bits with their top bit inverted.
type view struct {
	isa
	width      int
	mask, flip op
}

func loadView(x isa, width int) view {
	v := view{isa: x, width: width, mask: x.broadcast(width, argument("mask"))}
	v.flip = v.signedArgument("flip")
	return v
}

func (v view) invertTop(r reg.Register) reg.Register {
	build.BTCQ(operand.U8(v.width-1), r)
	return r
}

func (v view) signedArgument(name string) op {
	return v.broadcast(v.width, v.invertTop(argument(name)))
}

func (v view) orderedBits(keys op) reg.VecVirtual {
	r := v.vector()
	if v.isa == avx512 {
		v.move(keys, r)
		build.VPTERNLOGD(operand.U8(0x6A), v.flip, v.mask, r) // r&mask ^ flip
		return r
	}
	v.and(keys, v.mask, r)
	v.xor(v.flip, r, r)
	return r
}

// orderedStep returns the ordered bits of one step of keys: one vector, or two of 64-bit keys.
func (v view) orderedStep(keys operand.Mem) (ordered []reg.VecVirtual) {
	for i := range vectorsOf(v.width) {
		ordered = append(ordered, v.orderedBits(keys.Offset(i*v.bytes)))
	}
	return ordered
}

// greaterBits returns a bit for each key of a step, set where a > b.
func (v view) greaterBits(a []reg.VecVirtual, b func(i int) op) reg.GPVirtual {
	bits := v.greater(v.width, a[0], b(0)).bits
	if len(a) == 2 {
		upper := v.greater(v.width, a[1], b(1)).bits
		build.SHLL(operand.U8(v.lanes(v.width)), upper.As32())
		build.ORL(upper.As32(), bits.As32())
	}
	return bits
}

// cover runs body on steps that cover n keys, n being at least one step. The
// last step overlaps the one before, so there is no scalar tail.
func cover(step int, n reg.Register, i reg.GPVirtual, body func(last bool)) {
	const label = "loop"
	build.SUBQ(operand.U8(step), n)
	loopLabel(label)
	body(false)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef(label))
	build.MOVQ(n, i)
	body(true)
}

func bounds(x isa, width int) {
	routine{isa: x.name, width: width, field: "bounds"}.begin("func(keys *W, n int, mask, flip W) (lo, hi W)")
	v, keys, i := loadView(x, width), argument("keys"), zero()
	lo, hi := v.orderedStep(element(width, keys, i)), v.orderedStep(element(width, keys, i))
	cover(x.stepOf(width), argument("n"), i, func(bool) {
		for j, r := range v.orderedStep(element(width, keys, i)) {
			x.widen(width, lo[j], hi[j], r, r)
		}
	})
	if width == 64 {
		x.widen(width, lo[0], hi[0], lo[1], hi[1])
	}
	for bit := x.step() / 2; bit >= vectorsOf(width); bit /= 2 {
		small, large := x.vector(), x.vector()
		x.move(lo[0], small)
		x.move(hi[0], large)
		x.mirror(bit, small)
		x.mirror(bit, large)
		x.widen(width, lo[0], hi[0], small, large)
	}
	if width == 16 {
		small, large := x.vector(), x.vector()
		build.VPSRLD(operand.U8(16), lo[0], small)
		build.VPSRLD(operand.U8(16), hi[0], large)
		x.widen(width, lo[0], hi[0], small, large)
	}
	for j, extreme := range []reg.VecVirtual{lo[0], hi[0]} {
		r := build.GP64()
		build.VMOVQ(extreme.AsX(), r)
		v.invertTop(r)
		build.Store(sized(width, r), build.ReturnIndex(j))
	}
	finish()
}

func run(x isa, width int) {
	routine{isa: x.name, width: width, field: "run"}.begin("func(keys *W, n int, mask, flip W) int")
	v := loadView(x, width)
	findDescent(v, v.orderedStep)
}

// findDescent is the body of a routine that returns how many of the first keys are in order.
func findDescent(v view, ordered func(keys operand.Mem) []reg.VecVirtual) {
	x, width := v.isa, v.width
	keys, pairs, i, descents := argument("keys"), argument("n"), zero(), build.GP64()
	build.DECQ(pairs)
	cover(x.stepOf(width), pairs, i, func(bool) {
		at := element(width, keys, i)
		next := ordered(at.Offset(width / 8))
		build.MOVQ(v.greaterBits(ordered(at), func(j int) op { return next[j] }), descents)
		build.TESTQ(descents, descents)
		build.JNZ(operand.LabelRef("found"))
	})
	build.Comment("The last key ends the run.")
	build.MOVQ(choose[op](width == 16, operand.U64(1<<x.bytes), operand.U32(1<<x.step())), descents)
	build.Label("found")
	build.BSFQ(descents, descents)
	if width == 16 {
		build.SHRQ(operand.U8(1), descents)
	}
	build.Store(address(operand.Mem{Base: i, Index: descents, Scale: 1, Disp: 1}), build.ReturnIndex(0))
	finish()
}

func prefetch(width int) {
	routine{width: width, field: "prefetch"}.begin("func(first *byte, bytes int)")
	first, bytes, i := argument("first"), argument("bytes"), zero()
	build.Label("loop")
	build.PREFETCHT0(element(8, first, i))
	build.ADDQ(operand.U8(64), i)
	build.CMPQ(i, bytes)
	build.JLT(operand.LabelRef("loop"))
	build.RET()
}
