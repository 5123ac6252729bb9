package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func proxies(x isa, t tables, width int) {
	routine{isa: x.name, width: width, field: "proxies"}.begin("func(dst *uint32, keys *W, n int, mask, flip, lo W, shift, positionBits int, positionMask uint32)")
	v, dst, keys, i := loadView(x, max(width, 32)), argument("dst"), argument("keys"), zero()
	lo, shift := v.signedArgument("lo"), x.broadcast(v.width, argument("shift"))
	positionBits, positionMask := x.broadcast(32, argument("positionBits")), x.broadcast(32, argument("positionMask"))
	positions, stepSize := x.load(t.counting), build.GP64()
	build.MOVQ(operand.U32(x.step()), stepSize)
	step := x.broadcast(32, stepSize)
	cover(x.step(), argument("n"), i, func(last bool) {
		if last {
			build.VPADDD(t.counting, x.broadcast(32, i), positions)
		}
		var ordered []reg.VecVirtual
		if width == 16 {
			widened := x.vector()
			build.VPMOVZXWD(element(width, keys, i), widened)
			ordered = append(ordered, v.orderedBits(widened))
		} else {
			ordered = v.orderedStep(element(width, keys, i))
		}
		for _, r := range ordered {
			choose(v.width == 32, build.VPSUBD, build.VPSUBQ)(lo, r, r)
			choose(v.width == 32, build.VPSRLVD, build.VPSRLVQ)(shift, r, r)
		}
		p := ordered[0]
		if width == 64 {
			p = x.narrow(p, ordered[1])
		}
		build.VPSLLVD(positionBits, p, p)
		x.and(positionMask, positions, positions)
		x.or(positions, p, p)
		x.move(p, element(32, dst, i))
		if !last {
			build.VPADDD(step, positions, positions)
		}
	})
	finish()
}

// wideProxies is for AVX-512, whose networks alone are long enough for them.
func wideProxies(t tables, width int) {
	x := avx512
	routine{isa: x.name, width: width, field: "wideProxies"}.begin("func(dst *uint64, keys *W, n int, mask, flip, lo uint64, shift, positionBits int)")
	v, dst, keys, i := loadView(x, 64), argument("dst"), argument("keys"), zero()
	lo, shift, positionBits := v.signedArgument("lo"), x.broadcast(64, argument("shift")), x.broadcast(64, argument("positionBits"))
	counting := x.vector()
	build.VPMOVZXDQ(t.counting, counting)
	cover(x.lanes(64), argument("n"), i, func(bool) {
		loaded, positions := x.vector(), x.vector()
		choose(width == 32, build.VPMOVZXDQ, build.VMOVDQU64)(element(width, keys, i), loaded)
		p := v.orderedBits(loaded)
		build.VPSUBQ(lo, p, p)
		build.VPSRLVQ(shift, p, p)
		build.VPSLLVQ(positionBits, p, p)
		build.VPBROADCASTQ(i, positions)
		build.VPADDQ(counting, positions, positions)
		x.or(positions, p, p)
		x.move(p, element(64, dst, i))
	})
	finish()
}

func widen() {
	x := avx2
	routine{width: 64, field: "widen"}.begin("func(dst *W, proxies *uint32, n int, flip, lo W)")
	dst, proxies, flip, lo, i := argument("dst"), argument("proxies"), x.broadcast(64, argument("flip")), x.broadcast(64, argument("lo")), zero()
	cover(x.step(), argument("n"), i, func(bool) {
		for half := range 2 {
			v := x.vector()
			build.VPMOVZXDQ(element(32, proxies, i).Offset(half*x.bytes/2), v)
			build.VPADDQ(lo, v, v)
			x.xor(flip, v, v)
			x.move(v, element(64, dst, i).Offset(half*x.bytes))
		}
	})
	finish()
}

// gather takes the width of the keys and, for pairs, that of the values. It is scalar:
// vector gathers gain little on Sapphire Rapids, and lose on most other processors.
func gather(widths ...int) {
	onRows("", "gather", widths).begin("func(proxies *uint32, keys, keysOut *W, values, valuesOut *byte, n int, positionMask uint32)")
	proxies, mask, i := argument("proxies"), argument("positionMask"), zero()
	var src, dst []reg.Register
	for j := range widths {
		src, dst = append(src, argument(columnName(j))), append(dst, argument(columnName(j)+"Out"))
	}
	cover(unroll, argument("n"), i, func(bool) {
		const batch = 4 // stores to one cache line are quicker in a row
		for first := 0; first < unroll; first += batch {
			var positions [batch]reg.GPVirtual
			for j := range positions {
				positions[j] = build.GP64()
				build.MOVL(element(32, proxies, i).Offset(4*(first+j)), positions[j].As32())
				build.ANDL(mask.As32(), positions[j].As32())
			}
			for c, width := range widths {
				for j, position := range positions {
					moveWord(width, element(width, src[c], position), element(width, dst[c], i).Offset((first+j)*width/8))
				}
			}
		}
	})
	build.RET()
}
