package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tail masks the loads and stores of a step that has too few rows, or none.
// A nil tail masks nothing.
type tail struct {
	rows  reg.GPVirtual // a bit for each
	masks map[[2]int]op // by width and half
}

// newTail uses up the number of rows.
func newTail(x isa, t tables, rows reg.GPVirtual) *tail {
	m := &tail{rows: zero(), masks: map[[2]int]op{}}
	build.BTSL(rows.As32(), m.rows.As32())
	build.DECL(m.rows.As32())
	build.NEGQ(rows)
	for _, at := range [][2]int{{32, 0}, {64, 0}, {64, 1}} {
		width, half := at[0], at[1]
		if x == avx2 {
			m.masks[at] = x.load(element(width, address(t.padding), rows).Offset(half * x.bytes))
		} else {
			m.masks[at] = build.K()
			build.KMOVW(m.bits(half*x.lanes(width)).As32(), m.masks[at])
		}
	}
	return m
}

// bits returns a bit for each row from first on.
func (m *tail) bits(first int) reg.GPVirtual {
	bits := copyOf(m.rows)
	if first > 0 {
		build.SHRL(operand.U8(first), bits.As32())
	}
	return bits
}

func (m *tail) load(x isa, width, half int, src operand.Mem) reg.VecVirtual {
	if m == nil {
		return x.load(src)
	}
	v, mask := x.vector(), m.masks[[2]int{width, half}]
	switch {
	case x == avx2:
		build.VPMASKMOVD(src, mask, v)
	case width == 32:
		build.VMOVDQU32_Z(src, mask, v)
	default:
		build.VMOVDQU64_Z(src, mask, v)
	}
	return v
}

func (m *tail) store(x isa, width, half int, v op, dst operand.Mem) {
	if m == nil {
		x.move(v, dst)
		return
	}
	switch mask := m.masks[[2]int{width, half}]; {
	case x == avx2:
		build.VPMASKMOVD(v, mask, dst)
	case width == 32:
		build.VMOVDQU32(v, mask, dst)
	default:
		build.VMOVDQU64(v, mask, dst)
	}
}
