package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
)

// These routines wait for memory, so AVX-512 would add nothing to AVX2.

func orderedFloats(width int) {
	x := avx2
	function(fmt.Sprint("orderedFloats", width, x.name), "func(dst, keys *byte, n int, magnitude, infinity, zero, nan uint64)")
	constant := func(name string) op { return x.broadcast(width, argument(name)) }
	mask, infinity, zeroRank, nanRank := constant("magnitude"), constant("infinity"), constant("zero"), constant("nan")
	dst, keys, i, none := argument("dst"), argument("keys"), zero(), x.vector()
	x.xor(mask, mask, none)
	greater := choose(width == 32, build.VPCMPGTD, build.VPCMPGTQ)
	cover("loop", x.step(), argument("n"), i, func(bool) {
		for part := range width / 32 {
			r, negative, nan := x.load(element(width, keys, i).Offset(part*x.bytes)), x.vector(), x.vector()
			greater(r, none, negative)
			x.and(mask, r, r)
			greater(infinity, r, nan)
			x.xor(negative, r, r)
			choose(width == 32, build.VPSUBD, build.VPSUBQ)(negative, r, r)
			x.xor(zeroRank, r, r)
			build.VBLENDVPS(nan, nanRank, r, r)
			x.move(r, element(width, dst, i).Offset(part*x.bytes))
		}
	})
	finish()
}

func cells(width int) {
	x := avx2
	function(fmt.Sprint("cells", width, x.name), "func(dst *uint32, keys *byte, n int, mask, flip, lo, hi, shift uint64)")
	v, dst, keys, i := loadView(x, width), argument("dst"), argument("keys"), zero()
	lo, hi, shift := v.signedArgument("lo"), v.signedArgument("hi"), x.broadcast(width, argument("shift"))
	cover("loop", x.step(), argument("n"), i, func(bool) {
		ranks := v.ranks(element(width, keys, i))
		for _, r := range ranks {
			x.widen(width, r, r, hi, lo)
			choose(width == 32, build.VPSUBD, build.VPSUBQ)(lo, r, r)
			choose(width == 32, build.VPSRLVD, build.VPSRLVQ)(shift, r, r)
		}
		if width == 64 {
			ranks[0] = x.narrow(ranks[0], ranks[1])
		}
		x.move(ranks[0], element(32, dst, i))
	})
	finish()
}
