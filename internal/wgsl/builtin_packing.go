package wgsl

// A packedField says how a scalar is kept in a part of a word.
type packedField struct {
	scalar         Scalar
	signed         bool
	encode, decode func(e *emitter, r Reg) Reg // nil to leave it as it is
}

var float16Field = packedField{
	scalar: F32,
	encode: func(e *emitter, r Reg) Reg { return e.on(F32).apply(opToHalf, r) },
	decode: func(e *emitter, r Reg) Reg { return e.on(U32).apply(opFromHalf, r) },
}

// normalizedField keeps a float from low to 1 as a multiple of 1/steps.
func normalizedField(low, steps float64) packedField {
	return packedField{
		scalar: F32, signed: low < 0,
		encode: func(e *emitter, r Reg) Reg {
			f := e.on(F32)
			scaled := f.mul(f.number(steps), f.clamp(r, f.number(low), f.whole(1)))
			return f.apply(opToI32, f.apply(opFloor, f.add(f.number(0.5), scaled)))
		},
		decode: func(e *emitter, r Reg) Reg {
			f := e.on(F32)
			return f.do(opMax, f.div(f.cast(r, I32), f.number(steps)), f.number(low))
		},
	}
}

func clampedField(s Scalar, low, high int64) packedField {
	return packedField{scalar: s, encode: func(e *emitter, r Reg) Reg {
		a := e.on(s)
		return a.clamp(r, a.whole(low), a.whole(high))
	}}
}

func packingBuiltins() map[string]builtin {
	signedByte, unsignedByte := packedField{scalar: I32, signed: true}, packedField{scalar: U32}
	table := map[string]builtin{
		"pack4xI8Clamp": packing(4, clampedField(I32, -128, 127)), "pack4xU8Clamp": packing(4, clampedField(U32, 0, 255)),
		"dot4I8Packed": packedDot(signedByte), "dot4U8Packed": packedDot(unsignedByte),
	}
	for format, field := range map[string]packedField{
		"4x8snorm": normalizedField(-1, 127), "4x8unorm": normalizedField(0, 255), "4xI8": signedByte, "4xU8": unsignedByte,
		"2x16snorm": normalizedField(-1, 32767), "2x16unorm": normalizedField(0, 65535), "2x16float": float16Field,
	} {
		n := int(format[0] - '0')
		table["pack"+format], table["unpack"+format] = packing(n, field), unpacking(n, field)
	}
	return table
}

func packing(n int, field packedField) builtin {
	return builtin{1, func(c *checker, _ *expr, args []value) value {
		if !c.takes(args, flat(field.scalar, n)) {
			return value{}
		}
		return single(u32Type, c.pack(args[0].regs, field), args[0].stage)
	}}
}

func unpacking(n int, field packedField) builtin {
	return builtin{1, func(c *checker, _ *expr, args []value) value {
		if !c.takes(args, u32Type) {
			return value{}
		}
		return value{typ: flat(field.scalar, n), regs: c.unpack(args[0].regs[0], n, field), stage: args[0].stage}
	}}
}

func packedDot(field packedField) builtin {
	return builtin{2, func(c *checker, _ *expr, args []value) value {
		if !c.takes(args, u32Type, u32Type) {
			return value{}
		}
		x, y := c.unpack(args[0].regs[0], 4, field), c.unpack(args[1].regs[0], 4, field)
		return single(flat(field.scalar, 1), c.on(field.scalar).dot(x, y), stageOf(args...))
	}}
}

// pack puts the first part in the lowest bits.
func (e *emitter) pack(parts []Reg, field packedField) Reg {
	u, width, packed := e.on(U32), uint32(32/len(parts)), Zero
	for i, r := range parts {
		if field.encode != nil {
			r = field.encode(e, r)
		}
		packed = u.add(packed, u.with(opShiftLeft, u.with(opAnd, r, 1<<width-1), uint32(i)*width))
	}
	return packed
}

func (e *emitter) unpack(packed Reg, n int, field packedField) []Reg {
	a, width, parts := e.on(U32), uint32(32/n), make([]Reg, n)
	if field.signed {
		a = e.on(I32)
	}
	for i := range parts {
		parts[i] = a.with(opShiftRight, a.with(opShiftLeft, packed, 32-uint32(i+1)*width), 32-width)
		if field.decode != nil {
			parts[i] = field.decode(e, parts[i])
		}
	}
	return parts
}
