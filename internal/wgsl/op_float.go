package wgsl

import (
	"math"

	"github.com/x448/float16"
)

func word(f float32) uint32  { return math.Float32bits(f) }
func float(w uint32) float32 { return math.Float32frombits(w) }

// toHalf undoes fromHalf even for a signalling NaN, since kernels carry packed integers in f16.
func toHalf(w uint32) uint32 {
	if nan, err := float16.FromNaN32ps(float(w)); err == nil {
		return uint32(nan.Bits())
	}
	return uint32(float16.Fromfloat32(float(w)).Bits())
}

func fromHalf(w uint32) uint32 {
	const quiet16, quiet32 = 1 << 9, 1 << 22
	half := float16.Frombits(uint16(w))
	if half.IsNaN() && w&quiet16 == 0 {
		return word(half.Float32()) &^ quiet32
	}
	return word(half.Float32())
}

// The greatest integers that an f32 can also hold, where its conversions stop.
const (
	maxFloatI32 = 1<<31 - 1<<7
	maxFloatU32 = 1<<32 - 1<<8
)

// truncate takes NaN to zero.
func truncate(x, low, high float64) uint32 {
	if math.IsNaN(x) {
		return 0
	}
	return uint32(int64(min(max(x, low), high)))
}

// applyFloat rounds each result to the nearest f32, and keeps subnormal numbers.
func (code opcode) applyFloat(dst, a, b []uint32) {
	switch code {
	case opAdd:
		each(dst, a, b, func(x, y uint32) uint32 { return word(float(x) + float(y)) })
	case opSub:
		each(dst, a, b, func(x, y uint32) uint32 { return word(float(x) - float(y)) })
	case opMul:
		each(dst, a, b, func(x, y uint32) uint32 { return word(float(x) * float(y)) })
	case opDiv:
		each(dst, a, b, func(x, y uint32) uint32 { return word(float(x) / float(y)) })
	case opEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(float(x) == float(y)) })
	case opNotEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(float(x) != float(y)) })
	case opLess:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(float(x) < float(y)) })
	case opLessEqual:
		each(dst, a, b, func(x, y uint32) uint32 { return truth(float(x) <= float(y)) })
	case opToI32:
		each(dst, a, b, func(x, _ uint32) uint32 { return truncate(float64(float(x)), math.MinInt32, maxFloatI32) })
	case opToU32:
		each(dst, a, b, func(x, _ uint32) uint32 { return truncate(float64(float(x)), 0, maxFloatU32) })
	case opToHalf:
		each(dst, a, b, func(x, _ uint32) uint32 { return toHalf(x) })
	case opQuantize:
		each(dst, a, b, func(x, _ uint32) uint32 { return fromHalf(toHalf(x)) })
	case opExponent:
		each(dst, a, b, func(x, _ uint32) uint32 { _, n := math.Frexp(float64(float(x))); return uint32(n) })
	default:
		f := realFunctions[code]
		each(dst, a, b, func(x, y uint32) uint32 { return word(float32(f(float64(float(x)), float64(float(y))))) })
	}
}

// realFunctions serve abstract floats as they are, and the others after rounding.
var realFunctions = [...]func(x, y float64) float64{
	opAdd: func(x, y float64) float64 { return x + y },
	opSub: func(x, y float64) float64 { return x - y },
	opMul: func(x, y float64) float64 { return x * y },
	opDiv: func(x, y float64) float64 { return x / y },
	opRem: math.Mod, opPow: math.Pow, opAtan2: math.Atan2,
	opMin: skippingNaN(math.Min), opMax: skippingNaN(math.Max),
	opLdexp: func(x, y float64) float64 { return math.Ldexp(x, int(int32(truncate(y, -1<<16, 1<<16)))) },

	opNegate:      func(x, _ float64) float64 { return -x },
	opInverseSqrt: func(x, _ float64) float64 { return 1 / math.Sqrt(x) },
	opFraction:    func(x, _ float64) float64 { fraction, _ := math.Frexp(x); return fraction },

	opAbs: unary(math.Abs), opSqrt: unary(math.Sqrt),
	opFloor: unary(math.Floor), opCeil: unary(math.Ceil), opTrunc: unary(math.Trunc), opRound: unary(math.RoundToEven),
	opExp: unary(math.Exp), opExp2: unary(math.Exp2), opLog: unary(math.Log), opLog2: unary(math.Log2),
	opSin: unary(math.Sin), opCos: unary(math.Cos), opTan: unary(math.Tan),
	opAsin: unary(math.Asin), opAcos: unary(math.Acos), opAtan: unary(math.Atan),
	opSinh: unary(math.Sinh), opCosh: unary(math.Cosh), opTanh: unary(math.Tanh),
	opAsinh: unary(math.Asinh), opAcosh: unary(math.Acosh), opAtanh: unary(math.Atanh),
}

func unary(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func skippingNaN(f func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return f(x, y)
	}
}
