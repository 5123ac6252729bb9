package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sides says which lanes of a vector go right: as a number and, on AVX-512, as a mask.
type sides struct {
	bits reg.GPVirtual
	mask op // or nil
}

// packer sorts the lanes of a vector by their side.
type packer struct {
	isa
	tables   tables
	orders   map[int]reg.Register // the address of the table for each width
	nibbles  map[int]op
	backward op
}

// newPacker loads what bothSides needs for vectors of those widths.
func newPacker(x isa, t tables, widths ...int) packer {
	p := packer{isa: x, tables: t, orders: map[int]reg.Register{}, nibbles: map[int]op{}}
	for _, width := range widths {
		switch {
		case p.orders[width] != nil || x.lanes(width) > 8:
		case x.lanes(width) == 4:
			p.orders[width] = address(t.pack4)
		case width == 32:
			p.orders[width], p.nibbles[width], p.backward = address(t.pack8), x.load(t.nibbles), x.load(t.backward)
		default:
			p.orders[width], p.nibbles[width] = address(t.pack8), x.vector()
			build.VPMOVZXDQ(t.nibbles, p.nibbles[width])
		}
	}
	return p
}

// bothSides returns an emitter that puts first the lanes that go left, and then
// backwards those that go right. It takes vectors of up to eight lanes.
func (p packer) bothSides(width int, s sides) func(src op) reg.VecVirtual {
	order, permute := p.vector(), build.VPERMD
	if p.lanes(width) == 4 {
		entry := build.GP64()
		build.LEAQ(operand.Mem{Base: s.bits, Index: s.bits, Scale: 1}, entry)
		build.ADDQ(entry, entry)
		p.move(element(64, p.orders[width], entry), order)
	} else {
		build.VPBROADCASTD(element(32, p.orders[width], s.bits), order)
		choose(width == 32, build.VPSRLVD, build.VPSRLVQ)(p.nibbles[width], order, order)
		permute = choose(width == 32, build.VPERMD, build.VPERMQ)
	}
	return func(src op) reg.VecVirtual {
		packed := p.vector()
		permute(src, order, packed)
		return packed
	}
}

// eachSide returns an emitter of two vectors, which start with the lanes of either side in order.
func (p packer) eachSide(width int, s sides) func(src op) (left, right reg.VecVirtual) {
	if p.isa == avx2 {
		pack := p.bothSides(width, s)
		return func(src op) (left, right reg.VecVirtual) {
			if left, right = pack(src), p.vector(); width == 32 {
				build.VPERMD(left, p.backward, right)
			} else {
				build.VPERMQ(operand.U8(0b00_01_10_11), left, right)
			}
			return left, right
		}
	}
	if s.mask == nil {
		s.mask = build.K()
		build.KMOVW(s.bits.As32(), s.mask)
	}
	inverse := build.K()
	build.KNOTW(s.mask, inverse)
	return func(src op) (left, right reg.VecVirtual) {
		// The zeroing form: merging would wait for the register's old contents, and
		// the form that stores is very slow on Zen 4.
		compress := choose(width == 32, build.VPCOMPRESSD_Z, build.VPCOMPRESSQ_Z)
		left, right = p.vector(), p.vector()
		compress(src, inverse, left)
		compress(src, s.mask, right)
		return left, right
	}
}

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
	packer         packer
	columns        []column
	pivot          op
	i, left, right reg.GPVirtual // keys read, and on each side
	tail           *tail         // nil in a full step
}

// partition takes the width of the keys and, for pairs, that of the values.
func partition(x isa, t tables, widths ...int) {
	onRows(x.name, "partition", widths).begin("func(keys, keysLeft, keysRight *W, values, valuesLeft, valuesRight *byte, n int, mask, flip, pivot W) int")
	p := partitioner{view: loadView(x, widths[0]), packer: packer{isa: x}, i: zero(), left: zero(), right: zero()}
	if p.pivot = p.signedArgument("pivot"); x == avx2 {
		p.packer = newPacker(x, t, widths...)
	}
	for j, width := range widths {
		name := columnName(j)
		p.columns = append(p.columns, column{width: width, src: argument(name), left: argument(name + "Left"), right: argument(name + "Right")})
	}
	end := argument("n")
	build.ANDQ(operand.I8(-x.step()), end)
	// Zen 5 is a tenth quicker if two steps are read before either is stored.
	steps := choose(x == avx512 && slices.Equal(widths, []int{32, 32}), 2, 1)
	if steps == 2 {
		build.TESTQ(operand.U32(x.step()), end)
		build.JZ(operand.LabelRef("loop"))
		p.take(1)
		build.JMP(operand.LabelRef("test"))
	}
	loopLabel("loop")
	p.take(steps)
	build.Label("test")
	build.CMPQ(p.i, end)
	build.JLT(operand.LabelRef("loop"))

	rest := argument("n")
	build.SUBQ(p.i, rest)
	p.tail = newTail(x, t, rest)
	p.distribute(p.read(0))
	left := argument("n")
	build.SUBQ(p.right, left)
	build.Store(left, build.ReturnIndex(0))
	finish()
}

// prefetches reports whether a step asks for the lines ahead of it. Beyond the second-level cache, those of
// the sides saved pairs a fifth on Sapphire Rapids, and those of the input a tenth on Zen 5.
func (p *partitioner) prefetches() bool {
	return p.isa == avx512 && p.tail == nil && len(p.columns) > 1
}

// take reads so many full steps, and then stores them.
func (p *partitioner) take(steps int) {
	var loaded [][]column
	for step := range steps {
		loaded = append(loaded, p.read(step))
	}
	for _, columns := range loaded {
		p.distribute(columns)
	}
	build.ADDQ(operand.U8(steps*p.step()), p.i)
}

// read returns the columns with one step loaded, which is so many ahead.
func (p *partitioner) read(ahead int) []column {
	columns := slices.Clone(p.columns)
	for j := range columns {
		c := &columns[j]
		c.loaded = nil
		for half := range c.width / 32 {
			at := element(c.width, c.src, p.i).Offset((ahead*c.width/32 + half) * p.bytes)
			if c.loaded = append(c.loaded, p.tail.load(p.isa, c.width, half, at)); p.prefetches() {
				build.PREFETCHT0(at.Offset(2048))
			}
		}
	}
	return columns
}

// distribute stores one step of every column.
func (p *partitioner) distribute(loaded []column) {
	p.columns = loaded
	hasWide := slices.ContainsFunc(loaded, func(c column) bool { return c.width == 64 })
	var whole sides
	var halves [2]sides
	if p.width == 32 {
		whole = p.sidesOf(0)
	} else {
		halves = [2]sides{p.sidesOf(0), p.sidesOf(1)}
	}
	lanes := p.lanes(64)
	switch {
	case p.width == 32 && hasWide:
		halves = [2]sides{{bits: copyOf(whole.bits)}, {bits: copyOf(whole.bits)}}
		build.ANDL(operand.U32(1<<lanes-1), halves[0].bits.As32())
		build.SHRL(operand.U8(lanes), halves[1].bits.As32())
	case p.width == 64 && p.columns[len(p.columns)-1].width == 32:
		whole.bits = copyOf(halves[1].bits)
		build.SHLL(operand.U8(lanes), whole.bits.As32())
		build.ORL(halves[0].bits.As32(), whole.bits.As32())
	}
	if p.store(32, 0, whole); !hasWide {
		p.advance(p.step(), whole.bits)
		return
	}
	for half, s := range halves {
		p.store(64, half, s)
		p.advance(lanes, s.bits)
	}
}

// sidesOf compares one vector of the keys. Lanes past their end go left, after all others.
func (p *partitioner) sidesOf(half int) sides {
	s := p.greater(p.width, p.orderedBits(p.columns[0].loaded[half]), p.pivot)
	if p.tail != nil {
		build.ANDL(p.tail.bits(half*p.lanes(p.width)).As32(), s.bits.As32())
	}
	return s
}

// store sends one vector of each column of that width to both sides.
func (p *partitioner) store(width, half int, s sides) {
	var pack func(src op) (left, right reg.VecVirtual)
	for _, c := range p.columns {
		if c.width != width {
			continue
		}
		if pack == nil {
			pack = p.packer.eachSide(width, s)
		}
		left, right := pack(c.loaded[half])
		toLeft, toRight := element(width, c.left, p.left), element(width, c.right, p.right)
		p.tail.store(p.isa, width, half, left, toLeft)
		p.tail.store(p.isa, width, half, right, toRight)
		if p.prefetches() {
			build.PREFETCHT0(toLeft.Offset(512))
			build.PREFETCHT0(toRight.Offset(512))
		}
	}
}

func (p *partitioner) advance(lanes int, bits reg.GPVirtual) {
	build.POPCNTL(bits.As32(), bits.As32())
	build.ADDQ(bits, p.right)
	build.ADDQ(operand.U8(lanes), p.left)
	build.SUBQ(bits, p.left)
}
