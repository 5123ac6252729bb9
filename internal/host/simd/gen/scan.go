package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// view is a lanes.View in registers. AVX2 compares only signed integers, so it
// yields ranks with their top bit inverted.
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

func (v view) rank(keys op) reg.VecVirtual {
	r := v.vector()
	v.and(keys, v.mask, r)
	v.xor(v.flip, r, r)
	return r
}

// ranks returns those of one step of keys: one vector, or two of 64-bit keys.
func (v view) ranks(keys operand.Mem) (ranks []reg.VecVirtual) {
	for i := range v.width / 32 {
		ranks = append(ranks, v.rank(keys.Offset(i*v.bytes)))
	}
	return ranks
}

// greaterBits returns a bit for each key of a step, set where a > b.
func (v view) greaterBits(a []reg.VecVirtual, b func(i int) op) reg.GPVirtual {
	bits := v.greater(v.width, a[0], b(0))
	if len(a) == 2 {
		upper := v.greater(v.width, a[1], b(1))
		build.SHLL(operand.U8(v.lanes(v.width)), upper.As32())
		build.ORL(upper.As32(), bits.As32())
	}
	return bits
}

// cover runs body on steps that cover n keys, n being at least one step. The
// last step overlaps the one before, so there is no scalar tail.
func cover(label string, step int, n reg.Register, i reg.GPVirtual, body func(last bool)) {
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
	function(fmt.Sprint("bounds", width, x.name), "func(keys *byte, n int, mask, flip uint64) (lo, hi uint64)")
	v, keys, i := loadView(x, width), argument("keys"), zero()
	lo, hi := v.ranks(element(width, keys, i)), v.ranks(element(width, keys, i))
	cover("loop", x.step(), argument("n"), i, func(bool) {
		for j, r := range v.ranks(element(width, keys, i)) {
			x.widen(width, lo[j], hi[j], r, r)
		}
	})
	if width == 64 {
		x.widen(width, lo[0], hi[0], lo[1], hi[1])
	}
	for bit := x.step() / 2; bit >= width/32; bit /= 2 {
		small, large := x.vector(), x.vector()
		x.move(lo[0], small)
		x.move(hi[0], large)
		x.mirror(bit, small)
		x.mirror(bit, large)
		x.widen(width, lo[0], hi[0], small, large)
	}
	for j, extreme := range []reg.VecVirtual{lo[0], hi[0]} {
		r := build.GP64()
		build.VMOVQ(extreme.AsX(), r)
		build.Store(v.invertTop(r), build.ReturnIndex(j))
	}
	finish()
}

func run(x isa, width int) {
	function(fmt.Sprint("run", width, x.name), "func(keys *byte, n int, mask, flip uint64) int")
	v, keys, pairs, i, descents := loadView(x, width), argument("keys"), argument("n"), zero(), build.GP64()
	build.DECQ(pairs)
	cover("loop", x.step(), pairs, i, func(bool) {
		at := element(width, keys, i)
		next := v.ranks(at.Offset(width / 8))
		build.MOVQ(v.greaterBits(v.ranks(at), func(j int) op { return next[j] }), descents)
		build.TESTQ(descents, descents)
		build.JNZ(operand.LabelRef("found"))
	})
	build.Comment("The last key ends the run.")
	build.MOVQ(operand.U32(1<<x.step()), descents)
	build.Label("found")
	build.BSFQ(descents, descents)
	build.Store(address(operand.Mem{Base: i, Index: descents, Scale: 1, Disp: 1}), build.ReturnIndex(0))
	finish()
}

func proxies(x isa, t tables, width int) {
	function(fmt.Sprint("proxies", width, x.name), "func(dst *uint32, keys *byte, n int, mask, flip, lo, shift uint64)")
	v, dst, keys, i := loadView(x, width), argument("dst"), argument("keys"), zero()
	lo, shift := v.signedArgument("lo"), x.broadcast(width, argument("shift"))
	positions, stepSize := x.load(t.counting), build.GP64()
	build.MOVQ(operand.U32(x.step()), stepSize)
	step := x.broadcast(32, stepSize)
	cover("loop", x.step(), argument("n"), i, func(last bool) {
		if last {
			build.VPADDD(t.counting, x.broadcast(32, i), positions)
		}
		ranks := v.ranks(element(width, keys, i))
		for _, r := range ranks {
			choose(width == 32, build.VPSUBD, build.VPSUBQ)(lo, r, r)
			choose(width == 32, build.VPSRLVD, build.VPSRLVQ)(shift, r, r)
		}
		p := ranks[0]
		if width == 64 {
			p = x.narrow(p, ranks[1])
		}
		build.VPSLLD(operand.U8(8), p, p)
		x.or(positions, p, p)
		x.move(p, element(32, dst, i))
		if !last {
			build.VPADDD(step, positions, positions)
		}
	})
	finish()
}

// foldSigns serves short inputs, on which AVX-512 would add nothing.
func foldSigns(width int) {
	x := avx2
	function(fmt.Sprint("foldSigns", width, x.name), "func(keys *byte, n int, sign, infinity uint64) (tied uint32)")
	keys, n, i := argument("keys"), argument("n"), zero()
	sign, infinity := x.broadcast(width, argument("sign")), x.broadcast(width, argument("infinity"))
	none, tied := x.vector(), x.vector()
	x.xor(sign, sign, none)
	x.xor(sign, sign, tied)
	greater := choose(width == 32, build.VPCMPGTD, build.VPCMPGTQ)
	// The last step overlaps keys that will have changed by then, so it is read first.
	var tail []reg.VecVirtual
	for half := range width / 32 {
		tail = append(tail, x.load(element(width, keys, n).Offset((half-width/32)*x.bytes)))
	}
	cover("loop", x.step(), n, i, func(last bool) {
		for half, v := range tail {
			at, t := element(width, keys, i).Offset(half*x.bytes), x.vector()
			if !last {
				v = x.load(at)
			}
			build.VPANDN(v, sign, t)
			greater(infinity, t, t)
			x.or(t, tied, tied)
			choose(width == 32, build.VPCMPEQD, build.VPCMPEQQ)(sign, v, t)
			x.or(t, tied, tied)
			greater(v, none, t)
			build.VPANDN(t, sign, t)
			x.xor(t, v, v)
			x.move(v, at)
		}
	})
	lanes := build.GP32()
	build.VPMOVMSKB(tied, lanes)
	build.Store(lanes, build.ReturnIndex(0))
	finish()
}
