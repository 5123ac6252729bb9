package vm

import (
	"math/bits"
)

// A mask is a set of the lanes of a subgroup.
type mask struct{ low, high uint64 }

func (m mask) empty() bool         { return m.low|m.high == 0 }
func (m mask) or(n mask) mask      { return mask{m.low | n.low, m.high | n.high} }
func (m mask) and(n mask) mask     { return mask{m.low & n.low, m.high & n.high} }
func (m mask) without(n mask) mask { return mask{m.low &^ n.low, m.high &^ n.high} }

func (m mask) has(lane int) bool {
	if lane >= 64 {
		m.low = m.high
	}
	return m.low>>(lane&63)&1 != 0
}

func laneMask(lane int) mask { return mask{1 << uint(lane), 1 << uint(lane-64)} }

func (m mask) first() int {
	if m.low != 0 {
		return bits.TrailingZeros64(m.low)
	}
	return 64 + bits.TrailingZeros64(m.high)
}

// A laneList spells out a mask, since a list is quicker to walk.
type laneList struct {
	mask  mask
	count int
	lanes [MaxWidth]uint8
}

func (l *laneList) set(m mask) {
	count := 0
	for half, word := range [2]uint64{m.low, m.high} {
		for ; word != 0; word &= word - 1 {
			l.lanes[count] = uint8(64*half + bits.TrailingZeros64(word))
			count++
		}
	}
	l.mask, l.count = m, count
}

// maskOf packs a register of bools.
func maskOf(register []uint32) mask {
	if len(register) <= 64 {
		return mask{low: pack(register)}
	}
	return mask{pack(register[:64]), pack(register[64:])}
}

func pack(register []uint32) (word uint64) {
	for i := len(register); i >= 4; i -= 4 { // every width is a multiple of 4
		four := (*[4]uint32)(register[i-4:])
		word = word<<4 | uint64(four[0]&1|four[1]&1<<1|four[2]&1<<2|four[3]&1<<3)
	}
	return word
}

func fill(register []uint32, word uint32) {
	for i := range register {
		register[i] = word
	}
}

// A layout deals the invocations of a workgroup to subgroups.
type layout struct {
	width       int // lanes in lockstep
	reported    int // subgroup_size
	occupied    int // lanes that are given an invocation
	subgroups   int
	interleaved bool
}

func newLayout(config Config, invocations int) layout {
	l := layout{width: config.Width, reported: config.Width, occupied: config.Width}
	switch config.Quirk {
	case PartialSubgroups:
		l.occupied /= 2
	case MisreportedWidth:
		l.reported *= 2
	case InterleavedLanes:
		l.interleaved = true
	case NoQuirk, NoSubgroups:
	}
	l.subgroups = (invocations + l.occupied - 1) / l.occupied
	return l
}

func (l *layout) invocation(subgroup, lane int) int {
	if l.interleaved {
		return lane*l.subgroups + subgroup
	}
	return subgroup*l.occupied + lane
}

func (l *layout) lane(invocation int) int {
	if l.interleaved {
		return invocation / l.subgroups
	}
	return invocation % l.occupied
}
