package main

import (
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// A bitonic network compares keys whose positions differ in one bit. Some bits
// of a position choose the vector and the others the lane. Comparing across
// vectors uses every lane and needs no shuffle, so before each comparison the
// network trades its bit out of the lane number. This file finds the cheapest
// sequence of trades.

// layout gives the bit of the position that each bit of the lane number holds,
// or -1. Lanes are of 32 bits, so with 64-bit keys the lowest holds none.
type layout [4]int

// trade is a pair of shuffles of two vectors. Lane bit cycle[0] comes to choose
// the vector, the later ones each move up a place in cycle, and the bit that
// chose the vector takes the last.
type trade struct {
	cycle        []int
	cost         int
	lower, upper func(...op)
}

func (x isa) trades() []trade {
	with := func(shuffle func(...op), selector operand.U8) func(...op) {
		return func(ops ...op) { shuffle(append([]op{selector}, ops...)...) }
	}
	trades := []trade{
		{[]int{1}, 2, build.VPUNPCKLQDQ, build.VPUNPCKHQDQ},
		{[]int{1, 0}, 2, build.VPUNPCKLDQ, build.VPUNPCKHDQ},
		{[]int{0, 1}, 2, with(build.VSHUFPS, 0x88), with(build.VSHUFPS, 0xDD)},
	}
	if x == avx2 {
		halves := func(o ...op) { build.VPERM2I128(o[0], o[1], o[2], o[3]) }
		return append(trades, trade{[]int{2}, 4, with(halves, 0x20), with(halves, 0x31)})
	}
	return append(trades,
		trade{[]int{3}, 3, with(build.VSHUFI32X4, 0x44), with(build.VSHUFI32X4, 0xEE)},
		trade{[]int{2, 3}, 3, with(build.VSHUFI32X4, 0x88), with(build.VSHUFI32X4, 0xDD)})
}

// after returns the layout once bit has entered the lanes, and the bit that left.
func (l layout) after(t *trade, bit int) (layout, int) {
	for _, lane := range slices.Backward(t.cycle) {
		l[lane], bit = bit, l[lane]
	}
	return l, bit
}

// below returns the lane bits that hold position bits under bit.
func (l layout) below(bit int) (lanes int) {
	for lane, held := range l {
		if held >= 0 && held < bit {
			lanes |= 1 << lane
		}
	}
	return lanes
}

// inOrder returns the layout whose lanes hold the bits from first upwards.
func (c *circuit) inOrder(first int) layout {
	l := layout{-1, -1, -1, -1}
	for i := range c.laneBits() {
		l[i+c.width/64] = first + i
	}
	return l
}

func (c *circuit) vectorBits() int { return bits.Len(uint(len(c.queues) - 1)) }

func (c *circuit) laneBits() int { return bits.Len(uint(c.lanes(c.width) - 1)) }

// move is one layer of a network: a trade of bit, or else a comparison on it.
type move struct {
	bit    int
	trade  *trade
	mirror bool // the comparison starts a merge, so one half is reversed first
}

// route returns the layers that merge sorted columns into sorted rows, by
// Dijkstra's algorithm over layouts and comparisons done.
func (c *circuit) route() []move {
	vectorBits, laneBits := c.vectorBits(), c.laneBits()
	var comparisons []move
	for top := vectorBits; top < vectorBits+laneBits; top++ {
		for bit := top; bit >= 0; bit-- {
			comparisons = append(comparisons, move{bit: bit, mirror: bit == top})
		}
	}
	type state struct {
		layout
		done int
	}
	type path struct {
		state
		moves []move
	}
	trades := slices.DeleteFunc(c.trades(), func(t trade) bool { return c.width == 64 && slices.Contains(t.cycle, 0) })
	seen := map[state]bool{}
	byCost := map[int][]path{0: {{state: state{layout: c.inOrder(vectorBits)}}}}
	for cost := 0; ; cost++ {
		for len(byCost[cost]) > 0 {
			p := byCost[cost][0]
			byCost[cost] = byCost[cost][1:]
			if p.state == (state{c.inOrder(0), len(comparisons)}) {
				return p.moves
			}
			if seen[p.state] {
				continue
			}
			seen[p.state] = true
			extend := func(m move, price int, to state) {
				byCost[cost+price] = append(byCost[cost+price], path{to, append(slices.Clip(p.moves), m)})
			}
			for bit := range vectorBits + laneBits {
				if slices.Contains(p.layout[:], bit) {
					continue
				}
				if p.done < len(comparisons) && comparisons[p.done].bit == bit {
					m, price := comparisons[p.done], 0
					if lanes := p.below(bit); m.mirror {
						price = min(lanes&3, 1) + 2*min(lanes>>2, 1)
					}
					extend(m, price, state{p.layout, p.done + 1})
				}
				for j := range trades {
					next, _ := p.after(&trades[j], bit)
					extend(move{bit: bit, trade: &trades[j]}, trades[j].cost, state{next, p.done})
				}
			}
		}
	}
}
