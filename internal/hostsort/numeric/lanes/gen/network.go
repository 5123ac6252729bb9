package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// network emits a sort of more than size/2 and at most size 32-bit keys.
func network(x isa, t tables, size int) {
	function(fmt.Sprint("network", size, x.name), "func(dst, src *uint32, n int, flip uint64)")
	count := size / x.step()
	c := newCircuit(x, count)
	src, dst, padding, lastStart := argument("src"), argument("dst"), address(t.padding), argument("n")
	build.SUBQ(operand.U8(x.step()), lastStart)
	flip := c.slot(2 * count)
	build.VPBROADCASTD(operand.NewParamAddr("flip", 24), c.free[0])
	x.move(c.free[0], flip)

	// A vector that would pass the end starts earlier instead.
	clamped := func(vector int) reg.Register {
		start := build.GP64()
		build.MOVQ(operand.U32(vector*x.step()), start)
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
		// The keys that it then repeats become the largest rank.
		start := clamped(vector)
		x.move(element(32, src, start), v)
		x.xor(flip, v, v)
		x.or(element(32, padding, start).Offset(-vector*x.bytes), v, v)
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
		x.move(staged.Idx(start, 4), c.free[0])
		x.move(c.free[0], element(32, dst, start))
	}
	finish()
}

// sort adds the gates that sort all lanes of all wires. It returns the wires in
// the order of their keys.
func (c *circuit) sort() []int {
	count := len(c.queues)
	vectorBits, laneBits := bits.Len(uint(count-1)), bits.Len(uint(c.step()-1))
	c.sortColumns(0, count)

	// wires is indexed by the position's bits outside the lanes, the others being zero.
	wires := make([]int, count<<laneBits)
	for i := range count {
		wires[i] = i
	}
	l := inOrder(laneBits, vectorBits)
	for _, m := range c.route(vectorBits, laneBits) {
		inLanes := 0
		for _, bit := range l[:laneBits] {
			inLanes |= 1 << bit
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

func (c *circuit) compare(a, b int) {
	c.add(gate{wires: []int{a, b}, split: func(a, b, lower op) {
		build.VPMINUD(b, a, lower)
		if c.isa == avx2 {
			build.VPMAXUD(b, a, b)
		} else {
			// Intel has one port for a 512-bit maximum, and two for a^b^lower.
			build.VPTERNLOGD(operand.U8(0x96), lower, a, b)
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
