package wgsl

import "math/bits"

// An Op is arithmetic on two words. The unary ones ignore the second.
type Op struct {
	code   opcode
	scalar Scalar // of the first operand; never F16 or abstract
}

type opcode uint8

const (
	opEqual opcode = iota
	opNotEqual
	opLess
	opLessEqual

	opAdd
	opSub
	opMul
	opDiv
	opRem
	opMin
	opMax
	opNegate
	opAbs

	// On integers.
	opAnd
	opAndNot
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opSecond
	opFieldMask // b bits from bit a, cut off at the top of the word
	opOnes
	opLeadingZeros
	opTrailingZeros
	opFirstLeading
	opFirstTrailing
	opReverse
	opToF32
	opFromHalf // the f32 for the bits of an f16

	// On floats.
	opToI32
	opToU32
	opToHalf   // the bits of the nearest f16
	opQuantize // the f32 for the nearest f16
	opExponent // frexp's, as an i32
	opFraction // frexp's
	opLdexp    // whose second operand is a float too
	opPow
	opAtan2
	opFloor
	opCeil
	opTrunc
	opRound
	opSqrt
	opInverseSqrt
	opExp
	opExp2
	opLog
	opLog2
	opSin
	opCos
	opTan
	opAsin
	opAcos
	opAtan
	opSinh
	opCosh
	opTanh
	opAsinh
	opAcosh
	opAtanh
)

func (code opcode) compares() bool { return code <= opLessEqual }

// Apply sets dst[i] to the result for a[i] and b[i]. It serves both constant
// folding and execution, so the two cannot disagree.
func (op Op) Apply(dst, a, b []uint32) {
	if op.scalar == F32 {
		op.code.applyFloat(dst, a, b)
		return
	}
	if op.scalar == I32 && op.code.applySigned(dst, a, b) {
		return
	}
	switch op.code {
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
	case opNegate:
		each(dst, a, b, func(x, _ uint32) uint32 { return -x })
	case opAbs:
		copy(dst, a)
	case opToF32:
		each(dst, a, b, func(x, _ uint32) uint32 { return word(float32(x)) })
	case opFromHalf:
		each(dst, a, b, func(x, _ uint32) uint32 { return fromHalf(x) })
	}
}

// Of returns the result for one pair of words.
func (op Op) Of(a, b uint32) uint32 {
	if op.code == opAdd && op.scalar != F32 { // most atomics and reductions
		return a + b
	}
	return op.ofAny(a, b)
}

func (op Op) ofAny(a, b uint32) uint32 {
	var dst [1]uint32
	op.Apply(dst[:], []uint32{a}, []uint32{b})
	return dst[0]
}

// applySigned reports false for what is the same without a sign.
func (code opcode) applySigned(dst, a, b []uint32) bool {
	switch code {
	case opDiv: // Go agrees with WGSL on the least number over -1
		each(dst, a, b, func(x, y uint32) uint32 { return uint32(int32(x) / int32(max(y, 1))) })
	case opRem:
		each(dst, a, b, func(x, y uint32) uint32 { return uint32(int32(x) % int32(max(y, 1))) })
	case opShiftRight:
		each(dst, a, b, func(x, y uint32) uint32 { return uint32(int32(x) >> (y % 32)) })
	case opLess:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(int32(x) < int32(y)) })
	case opLessEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(int32(x) <= int32(y)) })
	case opMin:
		each(dst, a, b, func(x, y uint32) uint32 { return uint32(min(int32(x), int32(y))) })
	case opMax:
		each(dst, a, b, func(x, y uint32) uint32 { return uint32(max(int32(x), int32(y))) })
	case opAbs:
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(max(int32(x), -int32(x))) })
	case opFirstLeading: // the first bit that differs from the sign
		each(dst, a, b, func(x, _ uint32) uint32 { return uint32(bits.Len32(x^uint32(int32(x)>>31))) - 1 })
	case opToF32:
		each(dst, a, b, func(x, _ uint32) uint32 { return word(float32(int32(x))) })
	default:
		return false
	}
	return true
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
