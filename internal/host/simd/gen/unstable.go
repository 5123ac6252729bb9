package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// blockBytes is simd.blockBytes.
const blockBytes = 1024

// prefetchBytes ahead covers the latency of memory at either end.
const prefetchBytes = 4096

// ends emits an unstable partition, which fills an array from both ends. It stores
// whole vectors, so either end needs a vector's room, which the two may share.
type ends struct {
	packer
	width        int
	flip, pivot  op
	dst, lowBits reg.Register
	left, right  reg.GPVirtual // the first key that is not yet written, and the end of those
}

func newEnds(x isa, t tables, width int, dst string) ends {
	v := view{isa: x, width: width}
	return ends{
		newPacker(x, t, width), width, v.signedArgument("flip"), v.signedArgument("pivot"),
		argument(dst), address(t.lowBits), build.GP64(), build.GP64(),
	}
}

// distribute stores one vector. It leaves it to its caller to add the vector's lanes to left,
// which so many vectors are pending. If valid is not nil, the lanes outside it are dropped.
func (e ends) distribute(keys reg.VecVirtual, pending int, valid reg.GPVirtual) {
	ordered := e.vector()
	e.xor(keys, e.flip, ordered)
	s := e.greater(e.width, ordered, e.pivot)
	if valid != nil {
		build.ANDL(valid.As32(), s.bits.As32())
		s.mask = nil
	}
	toLeft, toRight := element(e.width, e.dst, e.left).Offset(pending*e.bytes), element(e.width, e.dst, e.right)
	advance := func() {
		build.POPCNTL(s.bits.As32(), s.bits.As32())
		build.SUBQ(s.bits, e.left)
		build.SUBQ(s.bits, e.right)
	}
	if e.lanes(e.width) <= 8 {
		packed := e.bothSides(e.width, s)(keys)
		e.move(packed, toLeft)
		e.move(packed, toRight.Offset(-e.bytes))
		advance()
		return
	}
	left, right := e.eachSide(e.width, s)(keys)
	e.move(left, toLeft)
	advance()
	mask := build.K()
	build.KMOVW(element(16, e.lowBits, s.bits), mask)
	build.VMOVDQU32(right, mask, toRight)
}

// partitionEnds takes two vectors or more, from one array to another.
func partitionEnds(x isa, t tables, width int) {
	routine{isa: x.name, width: width, field: "partitionEnds"}.begin("func(dst, src *W, n int, flip, pivot W) int")
	e, lanes := newEnds(x, t, width, "dst"), x.lanes(width)
	src, n, i, valid := argument("src"), argument("n"), build.GP64(), zero()
	build.Comment("The odd keys go first, while there is room.")
	build.MOVQ(n, e.right)
	build.MOVQ(n, i)
	build.XORL(e.left.As32(), e.left.As32())
	build.ANDQ(operand.U8(lanes-1), i)
	build.BTSL(i.As32(), valid.As32())
	build.DECL(valid.As32())
	e.distribute(x.load(operand.Mem{Base: src}), 0, valid)
	build.ADDQ(i, e.left)

	steps := func(vectors int) {
		for j := range vectors {
			at := element(width, src, i).Offset(j * x.bytes)
			if e.distribute(x.load(at), j, nil); j*x.bytes%64 == 0 {
				build.PREFETCHT0(at.Offset(prefetchBytes)) // a selection reads from memory
			}
		}
		build.ADDQ(operand.U8(vectors*lanes), e.left)
		build.ADDQ(operand.U8(vectors*lanes), i)
	}
	build.TESTQ(operand.U32(lanes), n)
	build.JZ(operand.LabelRef("loop"))
	steps(1)
	loopLabel("loop")
	steps(2)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("loop"))
	build.Store(e.left, build.ReturnIndex(0))
	finish()
}

// partitionBlocks is the loop of simd.InPlace.
func partitionBlocks(x isa, t tables, width int) {
	routine{isa: x.name, width: width, field: "partitionBlocks"}.begin("func(keys *W, gaps *[4]int, blocks int, flip, pivot W)")
	e, lanes := newEnds(x, t, width, "keys"), x.lanes(width)
	gaps, blocks, readLeft, readRight := argument("gaps"), argument("blocks"), build.GP64(), build.GP64()
	edges := []reg.GPVirtual{e.left, readLeft, readRight, e.right}
	for i, edge := range edges {
		build.MOVQ(operand.Mem{Base: gaps, Disp: 8 * i}, edge)
	}
	// block reads from an edge, in that direction, a few vectors at a time.
	block := func(label string, edge reg.GPVirtual, direction int) {
		const group = 4
		end := address(operand.Mem{Base: edge, Disp: direction * blockBytes / (width / 8)})
		loopLabel(label)
		var loaded [group]reg.VecVirtual
		for j := range loaded {
			at := element(width, e.dst, edge).Offset(choose(direction > 0, j, -j-1) * x.bytes)
			if loaded[j] = x.load(at); j*x.bytes%64 == 0 {
				build.PREFETCHT0(at.Offset(direction * prefetchBytes))
			}
		}
		for j, keys := range loaded {
			e.distribute(keys, j, nil)
		}
		build.ADDQ(operand.U8(group*lanes), e.left)
		choose(direction > 0, build.ADDQ, build.SUBQ)(operand.U8(group*lanes), edge)
		build.CMPQ(edge, end)
		build.JNE(operand.LabelRef(label))
	}

	build.Label("next")
	build.Comment("Read beside the smaller gap. The other has room for a whole block.")
	build.CMPQ(address(operand.Mem{Base: readLeft, Index: readRight, Scale: 1}), address(operand.Mem{Base: e.left, Index: e.right, Scale: 1}))
	build.JGT(operand.LabelRef("right"))
	block("forward", readLeft, 1)
	build.JMP(operand.LabelRef("counted"))
	build.Label("right")
	block("backward", readRight, -1)
	build.Label("counted")
	build.DECQ(blocks)
	build.JNZ(operand.LabelRef("next"))
	for i, edge := range edges {
		build.MOVQ(edge, operand.Mem{Base: gaps, Disp: 8 * i})
	}
	finish()
}
