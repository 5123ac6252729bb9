package wgsl

import (
	"math"
	"slices"
)

func bitBuiltins() map[string]builtin {
	table := map[string]builtin{"extractBits": {3, lowerExtractBits}, "insertBits": {4, lowerInsertBits}, "bitcast": {1, lowerBitcast}}
	for name, code := range map[string]opcode{
		"countOneBits": opOnes, "countLeadingZeros": opLeadingZeros, "countTrailingZeros": opTrailingZeros,
		"firstLeadingBit": opFirstLeading, "firstTrailingBit": opFirstTrailing, "reverseBits": opReverse,
	} {
		table[name] = primitive(1, concreteIntegers, code)
	}
	return table
}

func lowerExtractBits(c *checker, _ *expr, args []value) value {
	if !c.alike(concreteIntegers, runStage, args[:1]) || !c.takes(args[1:], u32Type, u32Type) {
		return value{}
	}
	t, offset := args[0].typ, args[1].regs[0]
	mask := c.on(U32).do(opFieldMask, offset, args[2].regs[0])
	return c.mapped(t, func(r []Reg) Reg { return c.on(t.Scalar).extract(r[0], mask, offset) }, args...)
}

// extract returns the bits of x under a mask that starts at offset, with their sign if a has one.
func (a alu) extract(x, mask, offset Reg) Reg {
	field := a.do(opAnd, x, mask)
	if a.scalar == I32 {
		above := a.apply(opLeadingZeros, mask)
		field = a.do(opShiftRight, a.do(opShiftLeft, field, above), above)
	}
	return a.do(opShiftRight, field, offset)
}

func lowerInsertBits(c *checker, _ *expr, args []value) value {
	if !c.alike(concreteIntegers, runStage, args[:2]) || !c.takes(args[2:], u32Type, u32Type) {
		return value{}
	}
	u, offset := c.on(U32), args[2].regs[0]
	mask := u.do(opFieldMask, offset, args[3].regs[0])
	return c.mapped(args[0].typ, func(r []Reg) Reg {
		return u.do(opOr, u.do(opAndNot, r[0], mask), u.do(opAnd, u.do(opShiftLeft, r[1], offset), mask))
	}, args...)
}

func lowerBitcast(c *checker, call *expr, args []value) value {
	if len(call.x.args) != 1 {
		refuse(call.line, "bitcast needs a type in angle brackets")
	}
	to, v := c.typeOf(call.x.args[0]), args[0]
	if v.typ.Scalar == abstractInt && slices.ContainsFunc(v.regs, func(r Reg) bool { n, _ := c.integer(r, abstractInt); return n > math.MaxInt32 }) {
		v = c.cast(v, U32)
	}
	from := c.concrete(v)
	if v.typ.Scalar.isAbstract() && v.typ.isFlat() && to.Size == v.typ.scalars*F16.Size() {
		from = c.cast(v, F16)
	}
	switch {
	case !to.isFlat() || !from.typ.isFlat() || to.Size != from.typ.Size || (to.traits|from.typ.traits)&holdsBool != 0:
		return value{}
	case to == from.typ:
	case from.typ.Scalar == F16:
		var words []Reg
		for pair := range slices.Chunk(from.regs, 2) {
			words = append(words, c.pack(pair, float16Field))
		}
		from.regs = words
	case to.Scalar == F16:
		var halves []Reg
		for _, w := range from.regs {
			halves = append(halves, c.unpack(w, 2, float16Field)...)
		}
		from.regs = halves
	}
	from.typ = to
	return from
}
