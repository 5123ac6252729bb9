package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// network emits a sort of more than size/2 and at most size keys.
func network(x isa, t tables, width, size int) {
	routine{x.name, width, "network", fmt.Sprint("x", size), bits.Len(uint(size - 1))}.begin("func(dst, src *W, n int, flip W)")
	lanes := x.lanes(width)
	count := size / lanes
	c := newCircuit(x, width, count)
	src, dst, padding, lastStart := argument("src"), argument("dst"), address(t.padding), argument("n")
	build.SUBQ(operand.U8(lanes), lastStart)
	flip := c.slot(2 * count)
	word := argument("flip")
	if c.signed() {
		build.BTCQ(operand.U8(63), word)
	}
	x.broadcastTo(width, word, c.free[0])
	x.move(c.free[0], flip)

	// A vector that would pass the end starts earlier instead.
	clamped := func(vector int) reg.Register {
		start := build.GP64()
		build.MOVQ(operand.U32(vector*lanes), start)
		build.CMPQ(start, lastStart)
		build.CMOVQGT(lastStart, start)
		return start
	}
	c.input = func(vector int, v op) {
		if vector < count/2 {
			x.move(operand.Mem{Base: src, Disp: vector * x.bytes}, v)
			x.xor(flip, v, v)
			return
		}
		// The keys that it then repeats become the largest key.
		start := clamped(vector)
		x.move(element(width, src, start), v)
		x.xor(flip, v, v)
		repeated := element(width, padding, start).Offset(-vector * x.bytes)
		x.or(repeated, v, v)
		if c.signed() {
			x.move(repeated, c.temporary)
			build.VPSLLQ(operand.U8(63), c.temporary, c.temporary)
			x.xor(c.temporary, v, v)
		}
	}

	staged := c.slot(count)
	for row, wire := range c.sort() {
		c.add(gate{wires: []int{wire}, output: true, inPlace: func(v op) {
			x.xor(flip, v, v)
			if row < count/2 {
				x.move(v, operand.Mem{Base: dst, Disp: row * x.bytes})
			}
			if row >= count/2-1 {
				x.move(v, staged.Offset(row*x.bytes))
			}
		}})
	}
	c.emit()
	for row := count / 2; row < count; row++ {
		start := clamped(row)
		x.move(staged.Idx(start, uint8(width/8)), c.free[0])
		x.move(c.free[0], element(width, dst, start))
	}
	finish()
}

// sort adds the gates that sort all lanes of all wires. It returns the wires in
// the order of their keys.
func (c *circuit) sort() []int {
	count := len(c.queues)
	vectorBits, laneBits := c.vectorBits(), c.laneBits()
	c.sortColumns(0, count)

	// wires is indexed by the position's bits outside the lanes, the others being zero.
	wires := make([]int, count<<laneBits)
	for i := range count {
		wires[i] = i
	}
	l := c.inOrder(vectorBits)
	for _, m := range c.route() {
		inLanes := 0
		for _, bit := range l {
			if bit >= 0 {
				inLanes |= 1 << bit
			}
		}
		next, leaving, before := l, m.bit, slices.Clone(wires)
		if m.trade != nil {
			next, leaving = l.after(m.trade, m.bit)
		}
		for position := range wires {
			if position&(inLanes|1<<m.bit) != 0 {
				continue
			}
			partner := position | 1<<m.bit
			if m.mirror {
				partner ^= (1<<m.bit - 1) &^ inLanes
			}
			a, b := before[position], before[partner]
			if lanes := l.below(m.bit); m.mirror && lanes != 0 {
				c.add(gate{wires: []int{b}, inPlace: func(v op) { c.mirror(lanes, v) }})
			}
			if m.trade != nil {
				c.add(gate{wires: []int{a, b}, split: func(a, b, lower op) {
					m.trade.lower(b, a, lower)
					m.trade.upper(b, a, b)
				}})
			} else {
				c.compare(a, b)
			}
			wires[position|1<<leaving] = b
		}
		l = next
	}
	rows := make([]int, count)
	for row := range rows {
		rows[row] = wires[row<<laneBits]
	}
	return rows
}

// signed reports whether keys need their top bit inverted: AVX2 has no 64-bit
// minimum, and compares only signed integers.
func (c *circuit) signed() bool { return c.isa == avx2 && c.width == 64 }

func (c *circuit) compare(a, b int) {
	c.add(gate{wires: []int{a, b}, split: func(a, b, lower op) {
		switch {
		case c.signed():
			build.VPCMPGTQ(b, a, c.temporary)
			build.VBLENDVPD(c.temporary, b, a, lower)
			build.VBLENDVPD(c.temporary, a, b, b)
		case c.isa == avx2:
			build.VPMINUD(b, a, lower)
			build.VPMAXUD(b, a, b)
		case c.width == 32:
			// Intel has one port for a 512-bit minimum or maximum, and two for a^b^lower.
			build.VPMINUD(b, a, lower)
			build.VPTERNLOGD(operand.U8(0x96), lower, a, b)
		default:
			build.VPMINUQ(b, a, lower)
			build.VPTERNLOGQ(operand.U8(0x96), lower, a, b)
		}
	}})
}

// sortColumns is Batcher's odd-even merge sort, which takes fewer comparisons
// than a bitonic one, run on every lane at once.
func (c *circuit) sortColumns(first, count int) {
	if count > 1 {
		c.sortColumns(first, count/2)
		c.sortColumns(first+count/2, count/2)
		c.mergeColumns(first, count, 1)
	}
}

func (c *circuit) mergeColumns(first, count, stride int) {
	if 2*stride == count {
		c.compare(first, first+stride)
		return
	}
	c.mergeColumns(first, count, 2*stride)
	c.mergeColumns(first+stride, count, 2*stride)
	for i := first + stride; i+stride < first+count; i += 2 * stride {
		c.compare(i, i+stride)
	}
}
