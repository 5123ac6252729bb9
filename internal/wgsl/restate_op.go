package wgsl

import (
	_ "embed"
	"strings"
)

//go:embed restate_float.wgsl
var floatFunctions string

// The forms of each opcode, from words to a word. The operands are @a and @b, and $ is the
// restated function's name. I, F and W view bits as i32, f32 and u32. They spell out the cases
// that older runtimes leave undefined. No compiler fuses or regroups across the parameter
// zero, whose value it cannot know.
var (
	unsignedForms = map[opcode]string{
		opEqual: "u32(@a == @b)", opNotEqual: "u32(@a != @b)", opLess: "u32(@a < @b)", opLessEqual: "u32(@a <= @b)",
		opAdd: "@a + @b", opSub: "@a - @b", opMul: "@a * @b", opDiv: "@a / max(@b, 1u)", opRem: "@a % max(@b, 1u)",
		opMin: "min(@a, @b)", opMax: "max(@a, @b)", opNegate: "0u - @a", opAbs: "@a",
		opAnd: "@a & @b", opAndNot: "@a & ~@b", opOr: "@a | @b", opXor: "@a ^ @b", opSecond: "@b",
		opShiftLeft: "@a << (@b & 31u)", opShiftRight: "@a >> (@b & 31u)",
		opFieldMask: "select(select(0xffffffffu, (1u << (@b & 31u)) - 1u, 32u > @b) << (@a & 31u), 0u, @a >= 32u)",
		opOnes:      "countOneBits(@a)", opReverse: "reverseBits(@a)",
		opLeadingZeros: "31u - firstLeadingBit(@a)", opTrailingZeros: "min(firstTrailingBit(@a), 32u)",
		opFirstLeading: "firstLeadingBit(@a)", opFirstTrailing: "firstTrailingBit(@a)",
		opToF32: "W(f32(@a))", opFromHalf: "W(unpack2x16float(@a).x)",
	}
	signedForms = map[opcode]string{
		opLess: "u32(I(@a) < I(@b))", opLessEqual: "u32(I(@a) <= I(@b))",
		opDiv: "(W(abs(I(@a))) / max(W(abs(I(@b))), 1u)) * select(1u, 0xffffffffu, (@a ^ @b) >= 0x80000000u)",
		opRem: "(W(abs(I(@a))) % max(W(abs(I(@b))), 1u)) * select(1u, 0xffffffffu, @a >= 0x80000000u)",
		opMin: "W(min(I(@a), I(@b)))", opMax: "W(max(I(@a), I(@b)))", opAbs: "W(abs(I(@a)))",
		opShiftRight: "W(I(@a) >> (@b & 31u))", opFirstLeading: "firstLeadingBit(@a ^ W(I(@a) >> 31u))", opToF32: "W(f32(I(@a)))",
	}
	floatForms = map[opcode]string{
		opEqual: "u32($_ordered(@a, @b) & ($_rank(@a) == $_rank(@b)))", opNotEqual: "u32(!$_ordered(@a, @b) | ($_rank(@a) != $_rank(@b)))",
		opLess: "u32($_ordered(@a, @b) & ($_rank(@a) < $_rank(@b)))", opLessEqual: "u32($_ordered(@a, @b) & ($_rank(@a) <= $_rank(@b)))",
		opAdd: "W(F(@a) + F(@b)) ^ zero", opSub: "W(F(@a) - F(@b)) ^ zero", opMul: "W(F(@a) * F(@b)) ^ zero",
		opDiv: "$_divide(@a, @b)", opSqrt: "$_sqrt(@a)", opRem: "W(F(@a) % F(@b))",
		opMin: "$_min(@a, @b)", opMax: "$_min(@a ^ 0x80000000u, @b ^ 0x80000000u) ^ 0x80000000u",
		opNegate: "@a ^ 0x80000000u", opAbs: "@a & 0x7fffffffu",
		opToI32:  "select(0u, W(i32(clamp(F(@a), -2147483648.0f, 2147483520.0f))), $_ordered(@a, @a))",
		opToU32:  "select(0u, u32(clamp(F(@a), 0.0f, 4294967040.0f)), $_ordered(@a, @a))",
		opToHalf: "pack2x16float(vec2<f32>(F(@a), 0.0f))", opQuantize: "W(unpack2x16float(pack2x16float(vec2<f32>(F(@a), 0.0f))).x)",
		opExponent: "W(frexp(F(@a)).exp)", opFraction: "W(frexp(F(@a)).fract)", opLdexp: "W(ldexp(F(@a), i32(clamp(F(@b), -65536.0f, 65536.0f))))",
		opPow: "W(pow(F(@a), F(@b)))", opAtan2: "W(atan2(F(@a), F(@b)))",
	}
)

// restate returns the WGSL for op, given that of its operands.
func (op Op) restate(name, a, b string) string {
	form := unsignedForms[op.code]
	if op.scalar == F32 {
		form = floatForms[op.code]
	} else if signed, differs := signedForms[op.code]; differs && op.scalar == I32 {
		form = signed
	}
	for builtin, code := range realBuiltins {
		if code == op.code && form == "" {
			form = "W(" + builtin + "(F(@a)))"
		}
	}
	return strings.NewReplacer(
		"@a", a, "@b", b, "$", name, "I(", "bitcast<i32>(", "F(", "bitcast<f32>(", "W(", "bitcast<u32>(",
	).Replace(form)
}
