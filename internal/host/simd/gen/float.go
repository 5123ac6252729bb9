package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These routines take short inputs or wait for memory, so AVX-512 would add nothing to AVX2.

// floatView loads a simd.FloatView, and returns an emitter of the ordered bits of one step of keys.
// constant loads the ordered bits of a zero and of a NaN.
func floatView(width int, constant func(name string) op) func(keys operand.Mem) []reg.VecVirtual {
	x := avx2
	zeroBits, nanBits, none := constant("zero"), constant("nan"), x.vector()
	magnitude, infinity := x.broadcast(width, argument("magnitude")), x.broadcast(width, argument("infinity"))
	x.xor(magnitude, magnitude, none)
	greater := byWidth(width, build.VPCMPGTW, build.VPCMPGTD, build.VPCMPGTQ)
	return func(keys operand.Mem) (ordered []reg.VecVirtual) {
		for part := range vectorsOf(width) {
			r, negative, nan := x.load(keys.Offset(part*x.bytes)), x.vector(), x.vector()
			greater(r, none, negative)
			x.and(magnitude, r, r)
			greater(infinity, r, nan)
			x.xor(negative, r, r)
			byWidth(width, build.VPSUBW, build.VPSUBD, build.VPSUBQ)(negative, r, r)
			x.xor(zeroBits, r, r)
			choose(width == 16, build.VPBLENDVB, build.VBLENDVPS)(nan, nanBits, r, r)
			ordered = append(ordered, r)
		}
		return ordered
	}
}

func orderedFloats(width int) {
	x := avx2
	routine{width: width, field: "orderedFloats"}.begin("func(dst, keys *W, n int, magnitude, infinity, zero, nan W)")
	ordered := floatView(width, func(name string) op { return x.broadcast(width, argument(name)) })
	dst, keys, i := argument("dst"), argument("keys"), zero()
	cover(x.stepOf(width), argument("n"), i, func(bool) {
		for part, r := range ordered(element(width, keys, i)) {
			x.move(r, element(width, dst, i).Offset(part*x.bytes))
		}
		build.PREFETCHT0(element(width, keys, i).Offset(prefetchBytes))
	})
	finish()
}

func floatRun(width int) {
	routine{width: width, field: "floatRun"}.begin("func(keys *W, n int, magnitude, infinity, zero, nan W) int")
	v := view{isa: avx2, width: width}
	findDescent(v, floatView(width, v.signedArgument))
}

// foldSigns is simd.FoldSigns.
func foldSigns(width int) {
	x := avx2
	routine{width: width, field: "foldSigns"}.begin("func(keys *W, n int, sign, infinity W) (tied uint32)")
	keys, n, i := argument("keys"), argument("n"), zero()
	sign, infinity := x.broadcast(width, argument("sign")), x.broadcast(width, argument("infinity"))
	none, tied := x.vector(), x.vector()
	x.xor(sign, sign, none)
	x.xor(sign, sign, tied)
	greater := byWidth(width, build.VPCMPGTW, build.VPCMPGTD, build.VPCMPGTQ)
	// The last step overlaps keys that will have changed by then, so it is read first.
	var tail []reg.VecVirtual
	for half := range vectorsOf(width) {
		tail = append(tail, x.load(element(width, keys, n).Offset((half-vectorsOf(width))*x.bytes)))
	}
	cover(x.stepOf(width), n, i, func(last bool) {
		for half, v := range tail {
			at, t := element(width, keys, i).Offset(half*x.bytes), x.vector()
			if !last {
				v = x.load(at)
			}
			build.VPANDN(v, sign, t)
			greater(infinity, t, t)
			x.or(t, tied, tied)
			byWidth(width, build.VPCMPEQW, build.VPCMPEQD, build.VPCMPEQQ)(sign, v, t)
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
