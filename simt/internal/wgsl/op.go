package wgsl

import "math/bits"

// An Op is arithmetic on two words. The unary ones ignore the second.
type Op uint8

const (
	opAdd Op = iota
	opSub
	opMul
	opDiv
	opRem
	opAnd
	opAndNot
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opEqual
	opNotEqual
	opLess
	opLessEqual
	opMin
	opMax
	opSecond
	opFieldMask // b bits from bit a, cut off at the top of the word
	opOnes
	opLeadingZeros
	opTrailingZeros
	opFirstLeading
	opFirstTrailing
	opReverse
)

// Apply sets dst[i] to the result for a[i] and b[i]. It serves both constant
// folding and execution, so the two cannot disagree.
func (op Op) Apply(dst, a, b []uint32) {
	switch op {
	case opAdd:
		each(dst, a, b, func(x, y uint32) uint32 { return x + y })
	case opSub:
		each(dst, a, b, func(x, y uint32) uint32 { return x - y })
	case opMul:
		each(dst, a, b, func(x, y uint32) uint32 { return x * y })
	case opDiv: // WGSL divides by one in place of zero
		each(dst, a, b, func(x, y uint32) uint32 { return x / max(y, 1) })
	case opRem:
		each(dst, a, b, func(x, y uint32) uint32 { return x % max(y, 1) })
	case opAnd:
		each(dst, a, b, func(x, y uint32) uint32 { return x & y })
	case opAndNot:
		each(dst, a, b, func(x, y uint32) uint32 { return x &^ y })
	case opOr:
		each(dst, a, b, func(x, y uint32) uint32 { return x | y })
	case opXor:
		each(dst, a, b, func(x, y uint32) uint32 { return x ^ y })
	case opShiftLeft:
		each(dst, a, b, func(x, y uint32) uint32 { return x << (y % 32) })
	case opShiftRight:
		each(dst, a, b, func(x, y uint32) uint32 { return x >> (y % 32) })
	case opEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(x == y) })
	case opNotEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(x != y) })
	case opLess:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(x < y) })
	case opLessEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(x <= y) })
	case opMin:
		each(dst, a, b, func(x, y uint32) uint32 { return min(x, y) })
	case opMax:
		each(dst, a, b, func(x, y uint32) uint32 { return max(x, y) })
	case opSecond:
		copy(dst, b)
	case opFieldMask:
		each(dst, a, b, func(x, y uint32) uint32 { return (1<<y - 1) << x })
	case opOnes:
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(bits.OnesCount32(x)) })
	case opLeadingZeros:
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(bits.LeadingZeros32(x)) })
	case opTrailingZeros:
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(bits.TrailingZeros32(x)) })
	case opFirstLeading:
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(bits.Len32(x)) - 1 })
	case opFirstTrailing:
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(bits.Len32(x&-x)) - 1 })
	case opReverse:
		each(dst, a, b, func(x, _ uint32) uint32 { return bits.Reverse32(x) })
	}
}

// Of returns the result for one pair of words.
func (op Op) Of(a, b uint32) uint32 {
	var dst [1]uint32
	op.Apply(dst[:], []uint32{a}, []uint32{b})
	return dst[0]
}

// keeps reports whether the result is a whenever the second operand is b.
func (op Op) keeps(b uint32) bool {
	switch op {
	case opAdd, opSub, opOr, opXor, opShiftLeft, opShiftRight:
		return b == 0
	case opMul, opDiv:
		return b == 1
	default:
		return false
	}
}

// each is inlined together with f.
func each(dst, a, b []uint32, f func(x, y uint32) uint32) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		dst[i] = f(a[i], b[i])
	}
}

func truth(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}
