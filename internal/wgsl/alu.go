package wgsl

import "math"

// An alu does arithmetic on one type of scalar.
type alu struct {
	*emitter
	scalar Scalar
}

func (e *emitter) on(s Scalar) alu { return alu{e, s} }

func (a alu) do(code opcode, x, y Reg) Reg {
	switch a.scalar {
	case abstractInt, abstractFloat:
		return a.foldAbstract(code, a.scalar, x, y)
	case F16:
		r := a.compute(Op{code, F32}, x, y)
		if code.compares() {
			return r
		}
		return a.on(F32).apply(opQuantize, r)
	default:
		return a.compute(Op{code, a.scalar}, x, y)
	}
}

func (a alu) apply(code opcode, x Reg) Reg { return a.do(code, x, x) }

func (a alu) add(x, y Reg) Reg  { return a.do(opAdd, x, y) }
func (a alu) sub(x, y Reg) Reg  { return a.do(opSub, x, y) }
func (a alu) mul(x, y Reg) Reg  { return a.do(opMul, x, y) }
func (a alu) div(x, y Reg) Reg  { return a.do(opDiv, x, y) }
func (a alu) less(x, y Reg) Reg { return a.do(opLess, x, y) }

func (a alu) clamp(x, low, high Reg) Reg { return a.do(opMin, a.do(opMax, x, low), high) }

// with takes a word as the second operand.
func (a alu) with(code opcode, x Reg, w uint32) Reg { return a.do(code, x, a.constant(w)) }

// dot sums the products of two lists of the same length.
func (a alu) dot(x, y []Reg) Reg {
	sum := a.mul(x[0], y[0])
	for i := 1; i < len(x); i++ {
		sum = a.add(sum, a.mul(x[i], y[i]))
	}
	return sum
}

// number returns the constant nearest to x, which must be in range.
func (a alu) number(x float64) Reg {
	switch a.scalar {
	case abstractInt:
		return a.abstractInt(int64(x))
	case abstractFloat:
		return a.abstractFloat(x)
	case F32, F16:
		w := word(float32(x))
		if a.scalar == F16 {
			w = fromHalf(toHalf(w))
		}
		if !isFinite(float64(float(w))) {
			a.undefined("%v does not fit in %s", x, a.scalar)
		}
		return a.constant(w)
	default:
		return a.whole(int64(x))
	}
}

// whole returns the constant n, which must be in range.
func (a alu) whole(n int64) Reg {
	switch {
	case a.scalar == abstractInt:
		return a.abstractInt(n)
	case floats.has(a.scalar):
		return a.number(float64(n))
	case a.scalar == I32 && n != int64(int32(n)), a.scalar == U32 && n != int64(uint32(n)):
		a.undefined("%d does not fit in %s", n, a.scalar)
	}
	return a.constant(uint32(n))
}

// cast converts x, which is of another scalar, as a constructor does.
func (a alu) cast(x Reg, from Scalar) Reg {
	switch to := a.scalar; {
	case from == to:
		return x
	case to == Bool:
		return a.on(from).do(opNotEqual, x, a.on(from).whole(0))
	case from == abstractInt:
		n, _ := a.integer(x, from)
		return a.whole(n)
	case from == abstractFloat:
		return a.castAbstractFloat(x)
	case floats.has(to):
		if !floats.has(from) {
			x = a.on(from).apply(opToF32, x)
		}
		if to == F16 {
			x = a.on(F32).apply(opQuantize, x)
		}
		return x
	case !floats.has(from):
		return x
	case to == I32:
		return a.on(F32).apply(opToI32, x)
	default:
		return a.on(F32).apply(opToU32, x)
	}
}

func (a alu) castAbstractFloat(r Reg) Reg {
	switch x := a.real(r, abstractFloat); a.scalar {
	case I32:
		return a.constant(truncate(x, math.MinInt32, math.MaxInt32))
	case U32:
		return a.constant(truncate(x, 0, math.MaxUint32))
	default:
		return a.number(x)
	}
}
