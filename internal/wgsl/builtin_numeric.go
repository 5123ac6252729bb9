package wgsl

import (
	"math"
	"slices"
)

// realBuiltins are the functions of one float that are an opcode each.
var realBuiltins = map[string]opcode{
	"floor": opFloor, "ceil": opCeil, "trunc": opTrunc, "round": opRound, "sqrt": opSqrt, "inverseSqrt": opInverseSqrt,
	"exp": opExp, "exp2": opExp2, "log": opLog, "log2": opLog2,
	"sin": opSin, "cos": opCos, "tan": opTan, "asin": opAsin, "acos": opAcos, "atan": opAtan,
	"sinh": opSinh, "cosh": opCosh, "tanh": opTanh, "asinh": opAsinh, "acosh": opAcosh, "atanh": opAtanh,
}

func numericBuiltins() map[string]builtin {
	table := map[string]builtin{
		"abs": primitive(1, numbers, opAbs), "min": primitive(2, numbers, opMin), "max": primitive(2, numbers, opMax),
		"pow": primitive(2, floats, opPow), "atan2": primitive(2, floats, opAtan2),
		"quantizeToF16": primitive(1, 1<<F32, opQuantize),

		"clamp":    onComponents(3, numbers, func(a alu, r []Reg) Reg { return a.clamp(r[0], r[1], r[2]) }),
		"saturate": onComponents(1, floats, func(a alu, r []Reg) Reg { return a.saturate(r[0]) }),
		"degrees":  onComponents(1, floats, func(a alu, r []Reg) Reg { return a.mul(r[0], a.number(180/math.Pi)) }),
		"radians":  onComponents(1, floats, func(a alu, r []Reg) Reg { return a.mul(r[0], a.number(math.Pi/180)) }),
		"fma":      onComponents(3, floats, func(a alu, r []Reg) Reg { return a.add(a.mul(r[0], r[1]), r[2]) }),
		"fract":    onComponents(1, floats, func(a alu, r []Reg) Reg { return a.sub(r[0], a.apply(opFloor, r[0])) }),
		"step": onComponents(2, floats, func(a alu, r []Reg) Reg {
			return a.choose(a.whole(0), a.whole(1), a.do(opLessEqual, r[0], r[1]))
		}),
		"sign": onComponents(1, signedNumbers, func(a alu, r []Reg) Reg {
			zero := a.whole(0)
			return a.choose(a.choose(zero, a.whole(-1), a.less(r[0], zero)), a.whole(1), a.less(zero, r[0]))
		}),
		"smoothstep": onComponents(3, floats, func(a alu, r []Reg) Reg {
			t := a.saturate(a.div(a.sub(r[2], r[0]), a.sub(r[1], r[0])))
			return a.mul(a.mul(t, t), a.sub(a.whole(3), a.mul(a.whole(2), t)))
		}),
		"mix": {3, lowerMix}, "ldexp": {2, lowerLdexp}, "frexp": {1, lowerFrexp}, "modf": {1, lowerModf},
	}
	for name, code := range realBuiltins {
		table[name] = primitive(1, floats, code)
	}
	return table
}

func (a alu) saturate(x Reg) Reg { return a.clamp(x, a.whole(0), a.whole(1)) }

func lowerMix(c *checker, call *expr, args []value) value {
	if t := args[2].typ; t.Kind == ScalarKind && args[0].typ.Kind == VectorKind {
		n := args[0].typ.Length
		args[2].typ, args[2].regs = flat(t.Scalar, n), slices.Repeat(args[2].regs, n)
	}
	return onComponents(3, floats, func(a alu, r []Reg) Reg {
		return a.add(a.mul(r[0], a.sub(a.whole(1), r[2])), a.mul(r[1], r[2]))
	}).lower(c, call, args)
}

func lowerLdexp(c *checker, _ *expr, args []value) value {
	if !c.alike(floats, stageOf(args...), args[:1]) || !c.takes(args[1:], flat(I32, args[0].typ.scalars)) {
		return value{}
	}
	a := c.on(args[0].typ.Scalar)
	return c.mapped(args[0].typ, func(r []Reg) Reg {
		if a.scalar == abstractFloat {
			return a.do(opLdexp, r[0], a.number(c.real(r[1], I32)))
		}
		return a.do(opLdexp, r[0], c.on(F32).cast(r[1], I32))
	}, args...)
}

func (c *checker) pair(builtin, firstName string, first value, secondName string, second value) value {
	t := c.resultOf(builtin, Field{Name: firstName, Type: first.typ}, Field{Name: secondName, Type: second.typ})
	return value{typ: t, regs: slices.Concat(first.regs, second.regs), stage: stageOf(first, second)}
}

// isAbstractPair reports whether t is what frexp or modf makes of an abstract number.
func (t *Type) isAbstractPair() bool {
	return t.Kind == StructKind && len(t.Fields) == 2 && t.Fields[0].Type.Scalar.isAbstract()
}

// castPair gives an abstract pair that type of float. An exponent becomes an i32.
func (c *checker) castPair(v value, to Scalar) value {
	first, second := v.typ.Fields[0], v.typ.Fields[1]
	builtin, other := "modf", to
	if second.Type.Scalar == abstractInt {
		builtin, other = "frexp", I32
	}
	return c.pair(builtin, first.Name, c.cast(v.part(first.Type, 0, first.scalar), to), second.Name, c.cast(v.part(second.Type, 0, second.scalar), other))
}

func lowerFrexp(c *checker, _ *expr, args []value) value {
	if !c.alike(floats, stageOf(args...), args) {
		return value{}
	}
	x, a := args[0], c.on(F32) // every f16 is a normal f32, so both parts are exact
	whole, exponent := I32, func(r []Reg) Reg { return a.apply(opExponent, r[0]) }
	if x.typ.Scalar == abstractFloat {
		a, whole = c.on(abstractFloat), abstractInt
		exponent = func(r []Reg) Reg { _, n := math.Frexp(c.real(r[0], abstractFloat)); return c.abstractInt(int64(n)) }
	}
	fraction := c.mapped(x.typ, func(r []Reg) Reg { return a.apply(opFraction, r[0]) }, x)
	return c.pair("frexp", "fract", fraction, "exp", c.mapped(flat(whole, x.typ.scalars), exponent, x))
}

func lowerModf(c *checker, _ *expr, args []value) value {
	if !c.alike(floats, stageOf(args...), args) {
		return value{}
	}
	x, a := args[0], c.on(args[0].typ.Scalar)
	whole := c.mapped(x.typ, func(r []Reg) Reg { return a.apply(opTrunc, r[0]) }, x)
	return c.pair("modf", "fract", c.mapped(x.typ, func(r []Reg) Reg { return a.sub(r[0], r[1]) }, x, whole), "whole", whole)
}
