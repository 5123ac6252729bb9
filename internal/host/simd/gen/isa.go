package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set. Its methods hide what differs between the two.
// A width is the number of bits in a lane, and operands are in Go's order.
type isa struct {
	name  string
	bytes int // in a vector
}

var (
	avx2   = isa{"AVX2", 32}
	avx512 = isa{"AVX512", 64}
)

type op = operand.Op

// vector is a vector register, virtual or physical.
type vector interface {
	op
	reg.Vec
}

func choose[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func byWidth[T any](width int, of16, of32, of64 T) T {
	return choose(width == 16, of16, choose(width == 32, of32, of64))
}

func (x isa) lanes(width int) int { return 8 * x.bytes / width }

// step is how many keys a loop takes at once: a vector of 32-bit words.
func (x isa) step() int { return x.lanes(32) }

// stepOf is step for a routine that takes 16-bit keys a vector at a time.
func (x isa) stepOf(width int) int { return x.lanes(min(width, 32)) }

// vectorsOf returns how many vectors such a step has.
func vectorsOf(width int) int { return max(width/32, 1) }

func (x isa) vector() reg.VecVirtual { return choose(x == avx2, build.YMM, build.ZMM)() }

func (x isa) move(src, dst op) { choose(x == avx2, build.VMOVDQU, moveWide)(src, dst) }

func moveWide(src, dst op) { build.VMOVDQU64(src, dst) }

func (x isa) load(src operand.Mem) reg.VecVirtual {
	v := x.vector()
	x.move(src, v)
	return v
}

func (x isa) and(a, b, dst op) {
	if x == avx2 {
		build.VPAND(a, b, dst)
	} else {
		build.VPANDD(a, b, dst)
	}
}

func (x isa) or(a, b, dst op) {
	if x == avx2 {
		build.VPOR(a, b, dst)
	} else {
		build.VPORD(a, b, dst)
	}
}

func (x isa) xor(a, b, dst op) {
	if x == avx2 {
		build.VPXOR(a, b, dst)
	} else {
		build.VPXORD(a, b, dst)
	}
}

func (x isa) broadcast(width int, word reg.Register) reg.VecVirtual {
	v := x.vector()
	x.broadcastTo(width, word, v)
	return v
}

func (x isa) broadcastTo(width int, word reg.Register, v vector) {
	build.VMOVQ(word, v.AsX())
	byWidth(width, build.VPBROADCASTW, build.VPBROADCASTD, build.VPBROADCASTQ)(v.AsX(), v)
}

// greater returns the lanes where a > b as signed integers. A 16-bit lane gets two bits.
func (x isa) greater(width int, a, b op) sides {
	s := sides{bits: build.GP64()}
	compare := byWidth(width, build.VPCMPGTW, build.VPCMPGTD, build.VPCMPGTQ)
	if x == avx2 {
		v := x.vector()
		compare(b, a, v)
		byWidth(width, build.VPMOVMSKB, build.VMOVMSKPS, build.VMOVMSKPD)(v, s.bits.As32())
	} else {
		s.mask = build.K()
		compare(b, a, s.mask)
		build.KMOVW(s.mask, s.bits.As32())
	}
	return s
}

// widen lowers lo to include small and raises hi to include large, as signed integers.
func (x isa) widen(width int, lo, hi, small, large op) {
	switch {
	case width == 16:
		build.VPMINSW(small, lo, lo)
		build.VPMAXSW(large, hi, hi)
	case width == 32:
		build.VPMINSD(small, lo, lo)
		build.VPMAXSD(large, hi, hi)
	case x == avx512:
		build.VPMINSQ(small, lo, lo)
		build.VPMAXSQ(large, hi, hi)
	default:
		below, above := x.vector(), x.vector()
		build.VPCMPGTQ(small, lo, below)
		build.VPCMPGTQ(hi, large, above)
		build.VBLENDVPD(below, small, lo, lo)
		build.VBLENDVPD(above, large, hi, hi)
	}
}

// mirror moves each 32-bit lane i of v to lane i^bits.
func (x isa) mirror(bits int, v op) {
	selector := func(bits int) operand.U8 { return operand.U8(0b11_10_01_00 ^ bits*0b01_01_01_01) }
	if bits&3 != 0 {
		build.VPSHUFD(selector(bits&3), v, v)
	}
	switch {
	case bits < 4:
	case x == avx2:
		build.VPERM2I128(operand.U8(1), v, v, v)
	default:
		build.VSHUFI32X4(selector(bits>>2), v, v, v)
	}
}

// narrow returns the low halves of the 64-bit lanes of a, then those of b.
func (x isa) narrow(a, b reg.VecVirtual) reg.VecVirtual {
	if x == avx2 {
		build.VSHUFPS(operand.U8(0x88), b, a, a)
		build.VPERMQ(operand.U8(0xD8), a, a)
	} else {
		build.VPMOVQD(a, a.AsY())
		build.VPMOVQD(b, b.AsY())
		build.VINSERTI64X4(operand.U8(1), b.AsY(), a, a)
	}
	return a
}

// argument loads an integer or pointer parameter.
func argument(name string) reg.GPVirtual {
	r := build.GP64()
	build.Load(build.Param(name), r)
	return r
}

// element addresses base[index].
func element(width int, base, index reg.Register) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: uint8(width / 8)}
}

func zero() reg.GPVirtual {
	r := build.GP64()
	build.XORL(r.As32(), r.As32())
	return r
}

func copyOf(bits reg.GPVirtual) reg.GPVirtual {
	r := build.GP64()
	build.MOVL(bits.As32(), r.As32())
	return r
}

func address(m operand.Mem) reg.GPVirtual {
	r := build.GP64()
	build.LEAQ(m, r)
	return r
}

func finish() {
	build.VZEROUPPER()
	build.RET()
}
