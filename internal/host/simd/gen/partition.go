package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// column is an array that a partition moves: the keys or the values.
type column struct {
	width            int
	src, left, right reg.Register
	loaded           []reg.VecVirtual
}

// partitioner emits a stable partition. It stores whole vectors, of which only
// the first lanes count. Neither side can get ahead of the input, so the rest
// lands on words that have been read, even when a side is the input itself.
type partitioner struct {
	view
	columns     []column
	left, right reg.GPVirtual // keys on each side so far
	pack32      reg.Register
	pack64      reg.Register
	nibbles     op
}

// partition takes the width of the keys and, for pairs, that of the values.
func partition(x isa, t tables, widths ...int) {
	onRows(x.name, "partition", widths).begin("func(keys, keysLeft, keysRight *W, values, valuesLeft, valuesRight *byte, n int, mask, flip, pivot W) int")
	p := partitioner{view: loadView(x, widths[0]), left: zero(), right: zero()}
	pivot, n, i := p.signedArgument("pivot"), argument("n"), zero()
	for j, width := range widths {
		name := columnName(j)
		p.columns = append(p.columns, column{width: width, src: argument(name), left: argument(name + "Left"), right: argument(name + "Right")})
		switch {
		case x == avx512:
		case width == 32 && p.pack32 == nil:
			p.pack32, p.nibbles = address(t.pack32), x.load(t.nibbles)
		case width == 64 && p.pack64 == nil:
			p.pack64 = address(t.pack64)
		}
	}

	loopLabel("loop")
	for j := range p.columns {
		c := &p.columns[j]
		for half := range c.width / 32 {
			c.loaded = append(c.loaded, x.load(element(c.width, c.src, i).Offset(half*x.bytes)))
		}
	}
	var ordered []reg.VecVirtual
	for _, keys := range p.columns[0].loaded {
		ordered = append(ordered, p.orderedBits(keys))
	}
	p.distribute(p.greaterBits(ordered, func(int) op { return pivot }))
	build.ADDQ(operand.U8(x.step()), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("loop"))

	build.Store(p.left, build.ReturnIndex(0))
	finish()
}

// distribute stores one step of every column. A set bit sends a key right.
func (p partitioner) distribute(bits reg.GPVirtual) {
	p.store(32, 0, bits)
	if p.columns[0].width == 32 && p.columns[len(p.columns)-1].width == 32 {
		p.advance(p.step(), bits)
		return
	}
	lanes, lower := p.lanes(64), build.GP64()
	build.MOVL(bits.As32(), lower.As32())
	build.ANDL(operand.U32(1<<lanes-1), lower.As32())
	build.SHRL(operand.U8(lanes), bits.As32())
	for half, bits := range []reg.GPVirtual{lower, bits} {
		p.store(64, half, bits)
		p.advance(lanes, bits)
	}
}

// store sends one vector of each column of that width to both sides.
func (p partitioner) store(width, half int, bits reg.GPVirtual) {
	var packLeft, packRight func(src, dst op)
	for _, c := range p.columns {
		if c.width != width {
			continue
		}
		if packLeft == nil {
			packLeft, packRight = p.packers(width, bits)
		}
		left, right := p.vector(), p.vector()
		packLeft(c.loaded[half], left)
		packRight(c.loaded[half], right)
		p.move(left, element(width, c.left, p.left))
		p.move(right, element(width, c.right, p.right))
		if p.isa == avx512 {
			// Beyond the second-level cache this saved pairs a fifth on Sapphire Rapids.
			build.PREFETCHT0(element(width, c.left, p.left).Offset(512))
			build.PREFETCHT0(element(width, c.right, p.right).Offset(512))
		}
	}
}

// packers return emitters that gather the lanes with a clear bit, and those
// with a set one, at the start of a vector.
func (p partitioner) packers(width int, bits reg.GPVirtual) (unset, set func(src, dst op)) {
	if p.isa == avx512 {
		compress := func(k op) func(src, dst op) {
			// The zeroing form: merging would wait for the old contents of dst.
			return func(src, dst op) { choose(width == 32, build.VPCOMPRESSD_Z, build.VPCOMPRESSQ_Z)(src, k, dst) }
		}
		k, inverse := build.K(), build.K()
		build.KMOVW(bits.As32(), k)
		build.KNOTW(k, inverse)
		return compress(inverse), compress(k)
	}
	permute := func(order op) func(src, dst op) {
		return func(src, dst op) { build.VPERMD(src, order, dst) }
	}
	entry := build.GP64()
	build.MOVL(bits.As32(), entry.As32())
	if width == 64 {
		build.SHLL(operand.U8(5), entry.As32())
		at := operand.Mem{Base: p.pack64, Index: entry, Scale: 1}
		set = permute(p.load(at))
		build.XORL(operand.U32(15<<5), entry.As32())
		return permute(p.load(at)), set
	}
	unpack := func() op {
		order := p.vector()
		build.VPBROADCASTD(element(32, p.pack32, entry), order)
		build.VPSRLVD(p.nibbles, order, order)
		return order
	}
	set = permute(unpack())
	build.XORL(operand.U32(255), entry.As32())
	return permute(unpack()), set
}

func (p partitioner) advance(lanes int, bits reg.GPVirtual) {
	build.POPCNTL(bits.As32(), bits.As32())
	build.ADDQ(bits, p.right)
	build.ADDQ(operand.U8(lanes), p.left)
	build.SUBQ(bits, p.left)
}
