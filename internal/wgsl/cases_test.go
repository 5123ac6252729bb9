package wgsl_test

import "slices"

// A family is expressions that are tried on each of some scalar types. They see
// T for the type, and three vec4<T>: a, b and c. Floats are between -4 and 4, and
// p is abs(a) + 0.25. They also see u and v, vec4u of any bits, and n, one of 0 to 40.
//
// Each gives a scalar or a vec4: an integer or bool unless it has an accuracy. One
// with a semicolon is statements, which end in an assignment to r.
type family struct {
	types    []string
	accuracy *accuracy
	exprs    []string
}

// An accuracy is how far a float may be from the simulator's, which rounds to nearest.
// It is the specification's or, where that is inherited from a formula, what the
// formula's terms allow on these inputs.
type accuracy struct{ ulps, absolute32, absolute16 float64 }

var (
	integers, floats = []string{"u32", "i32"}, []string{"f32", "f16"}
	numbers          = slices.Concat(integers, floats)
	onlyU32, onlyI32 = []string{"u32"}, []string{"i32"}
	onlyF32, onlyF16 = []string{"f32"}, []string{"f16"}

	exact, rounded = &accuracy{}, &accuracy{ulps: 1}
)

// summing is the accuracy of a sum whose terms may cancel, and are together of that size.
func summing(size float64) *accuracy { return &accuracy{4, size * 0x1p-22, size * 0x1p-9} }

var arithmeticCases = []family{
	{numbers, nil, []string{"a == b", "a != b", "a < b", "a <= b", "a > b", "a >= b", "vec4<bool>(a)", "all(a < b)", "any(a == c)"}},
	{onlyU32, nil, []string{
		"!(a < b)", "(a < b) & (b < c)", "(a < b) | (b < c)", "(a < b) == (b < c)", "(a < b) != (b < c)",
		"a.x < b.x && b.y < c.y", "a.x < b.x || b.y < c.y", "select(a < b, b < c, a < c)", "vec4i(a)", "vec4i(a < b)",
	}},
	{integers, nil, []string{
		"a + b", "a - b", "a * b", "a / b", "a % b", "(a & vec4(0xffff)) % (b & vec4(0xff))", "a.x + b", "a - b.x", "a * 3", "100 / a", "a / 8", "a % 8",
		"a & b", "a | b", "a ^ b", "~a", "a << (n % 32)", "a >> (n % 32)",
		"abs(a)", "min(a, b)", "max(a, b)", "clamp(a, min(b, c), max(b, c))", "dot(a, b)", "dot(a.xy, b.zw)",
		"select(a, b, u < v)", "select(a, b, u.x < v.x)",
		"countOneBits(a)", "countLeadingZeros(a)", "countTrailingZeros(a)", "firstLeadingBit(a)", "firstTrailingBit(a)", "reverseBits(a)",
		"extractBits(a, n.x, n.y)", "insertBits(a, b, n.x, n.y)", "bitcast<vec4<T>>(u)",
	}},
	{onlyI32, nil, []string{"-a", "sign(a)", "vec4u(a)", "pack4xI8(a)", "pack4xI8Clamp(a)", "unpack4xI8(u.x)", "dot4I8Packed(u.x, v.x)"}},
	{onlyU32, nil, []string{"pack4xU8(a)", "pack4xU8Clamp(a)", "unpack4xU8(u.x)", "dot4U8Packed(u.x, v.x)"}},
	{integers, rounded, []string{"vec4f(a)"}},

	{floats, nil, []string{"vec4i(a * 8)", "vec4u(p * 8)", "frexp(p).exp"}},
	{floats, exact, []string{
		"-a", "abs(a)", "sign(a)", "min(a, b)", "max(a, b)", "clamp(a, min(b, c), max(b, c))", "saturate(a)", "step(a, b)",
		"floor(a)", "ceil(a)", "trunc(a)", "round(a)", "select(a, b, u < v)", "vec4<T>(n)", "vec4<T>(u < v)",
		"frexp(p).fract", "modf(a).whole", "modf(a).fract", "ldexp(p, vec4i(n % 9) - 4)", "transpose(mat2x4<T>(a, b))[2].xyxy",
	}},
	{floats, rounded, []string{
		"a + b", "a - b", "a * b", "a.x - b", "a * b.x", "fract(a)", "(mat2x4<T>(a, b) + mat2x4<T>(b, c))[1]",
		"(mat2x4<T>(a, b) - mat2x4<T>(b, c))[0]", "(mat2x4<T>(a, b) * c.x)[1]", "(c.y * mat2x4<T>(a, b))[0]",
	}},
	{floats, &accuracy{ulps: 3}, []string{"b / p", "2 / p", "inverseSqrt(p)", "degrees(p)", "radians(p)"}},
	{floats, &accuracy{ulps: 5}, []string{"sqrt(p)"}},
	{floats, &accuracy{ulps: 12}, []string{"exp(a)", "exp2(a)", "length(p)", "length(p.x)", "cosh(a)"}},
	{floats, &accuracy{4, 0x1p-21, 0x1p-7}, []string{"log(p)", "log2(p)"}},
	{floats, &accuracy{ulps: 48}, []string{"pow(p, b)"}},
	{floats, &accuracy{1, 0x1p-11, 0x1p-7}, []string{"sin(a * 0.75)", "cos(a * 0.75)"}},
	{floats, &accuracy{4, 0x1p-8, 0x1p-4}, []string{"tan(a / 4)"}},
	{floats, &accuracy{4, 4096 * 0x1p-23, 0x1p-7}, []string{"asin(a / 4)", "acos(a / 4)", "atan(a)", "atan2(p, b)"}},
	{floats, &accuracy{16, 1e-5, 0x1p-6}, []string{"sinh(a)", "tanh(a)", "asinh(p)", "acosh(p + 1)", "atanh(a / 8)"}},
	{floats, summing(4), []string{"normalize(p)", "smoothstep(-p, p, b)"}},
	{floats, summing(64), []string{
		"(floor(a * 4) + 0.125) % (floor(p) + 1)", "fma(a, b, c)", "mix(a, b, c)", "mix(a, b, c.x)", "dot(a, b)", "distance(a, b)",
		"cross(a.xyz, b.xyz).xyzz", "faceForward(a, round(b), round(c) + 0.125)", "reflect(a, b / 4)",
		"refract(a / 8, b / 8, 0.5)", "refract(vec4<T>(1, 0, 0, 0), vec4<T>(0, 1, 0, 0), 2)",
		"determinant(mat2x2<T>(a.xy, b.xy))", "mat3x4<T>(a, b, c) * p.xyz", "(p * mat3x4<T>(a, b, c)).xyzz",
		"(mat3x4<T>(a, b, c) * mat2x3<T>(p.xyz, p.wzy))[1]",
	}},
	{floats, summing(1024), []string{"determinant(mat3x3<T>(a.xyz, b.xyz, c.xyz))", "determinant(mat4x4<T>(a, b, c, p))"}},

	{onlyF32, nil, []string{
		"bitcast<vec4u>(a)", "pack4x8snorm(round(a * 40) / 127)", "pack4x8unorm(round(a * 80) / 255)",
		"pack2x16snorm(round(a.xy * 9000) / 32767)", "pack2x16unorm(round(a.xy * 20000) / 65535)", "pack2x16float(round(a.xy * 256) / 256)",
	}},
	{onlyF32, exact, []string{"bitcast<vec4f>((u >> vec4(9u)) | vec4(0x3f800000u))", "unpack2x16float((u.x & 0xbfffbfff) | 0x04000400).xyxy"}},
	{onlyF32, &accuracy{ulps: 3}, []string{"unpack4x8snorm(u.x)", "unpack4x8unorm(u.x)", "unpack2x16snorm(u.x).xyxy", "unpack2x16unorm(u.x).xyxy"}},
	{onlyF32, &accuracy{ulps: 1 << 13}, []string{"quantizeToF16(p)"}},
	{onlyF16, nil, []string{"bitcast<vec2u>(a).xyxy"}},
	{onlyF16, exact, []string{"let w = (u & vec4(0xbfffbfffu)) | vec4(0x04000400u); r = bitcast<vec4h>(w.xy);"}},
	{onlyF16, rounded, []string{"vec4h(vec4f(n) / 7 + 1)", "vec4h(mat2x4f(mat2x4h(a, b))[1])"}},

	{integers, nil, []string{
		"atomicStore(&cells_T[t], a.x); r = vec4(atomicAdd(&cells_T[t], b.x), atomicSub(&cells_T[t], c.x), atomicLoad(&cells_T[t]), 0);",
		"atomicStore(&cells_T[t], a.x); r = vec4(atomicMin(&cells_T[t], b.x), atomicMax(&cells_T[t], c.x), atomicExchange(&cells_T[t], a.y), 0);",
		"atomicStore(&cells_T[t], a.x); atomicAnd(&cells_T[t], b.x); r = vec4(atomicOr(&cells_T[t], c.x), atomicXor(&cells_T[t], a.y), atomicLoad(&cells_T[t]), 0);",
		"atomicStore(&cells_T[t], a.x); loop { let was = atomicCompareExchangeWeak(&cells_T[t], select(a.x, b.x, u.x < v.x), c.x); " +
			"r = vec4(was.old_value, T(was.exchanged), atomicLoad(&cells_T[t]), 0); if was.exchanged || (u.x < v.x && a.x != b.x) { break; } }",
	}},
	{onlyU32, nil, []string{
		"arrayLength(&input)", "if t == 9 { beacon = a; } r = workgroupUniformLoad(&beacon);",
		"atomicStore(&cells_T[t], a.x); workgroupBarrier(); storageBarrier(); r = vec4(atomicLoad(&cells_T[t ^ 33]));",
	}},
}

// subgroupCases also see lane and width.
var subgroupCases = []family{
	{onlyU32, nil, []string{
		"width", "lane", "subgroupBallot(a.x < b.x)", "subgroupAll(n.x > 1)", "subgroupAny(n.x < 2)",
		"subgroupElect()", "if a.x < b.x { r.x = u32(subgroupElect()); }",
		"if a.x < b.x { r = subgroupBallot(true) + subgroupExclusiveAdd(c) + subgroupBroadcastFirst(a); }",
	}},
	{integers, nil, slices.Concat(movesBetweenLanes, sumsOverLanes, []string{
		"subgroupAnd(a | b | c)", "subgroupOr(a & b & c)", "subgroupXor(a)", "subgroupMul(a | vec4<T>(1))", "subgroupExclusiveMul(a)", "subgroupInclusiveMul(a)",
	})},
	{floats, exact, movesBetweenLanes},
	{floats, summing(1024), sumsOverLanes},
	{floats, &accuracy{ulps: 128}, []string{"subgroupMul(1 + a / 8)", "subgroupExclusiveMul(1 + a / 8)", "subgroupInclusiveMul(1 + a / 8)"}},
}

var (
	sumsOverLanes     = []string{"subgroupAdd(a)", "subgroupExclusiveAdd(a)", "subgroupInclusiveAdd(a)"}
	movesBetweenLanes = []string{
		"subgroupMin(a)", "subgroupMax(a)", "subgroupBroadcast(a, 2u)", "subgroupBroadcastFirst(a)",
		"subgroupShuffle(a, n.x % width)", "subgroupShuffleXor(a, 3u)",
		"select(b, subgroupShuffleUp(a, 2u), lane >= 2)", "select(b, subgroupShuffleDown(a, 1u), lane + 1 < width)",
		"quadBroadcast(a, 1u)", "quadSwapX(a)", "quadSwapY(a)", "quadSwapDiagonal(a)",
	}
)

// restatedCases are what wgpu cannot compile or gets wrong, by type. The device runs the second of each pair in place of the first.
var restatedCases = map[string]map[string]string{
	"u32": {
		"subgroupElect()": "lane == 0",
		"if a.x < b.x { r.x = u32(subgroupElect()); }": "if a.x < b.x { r.x = u32(subgroupMin(lane) == lane); }",
	},
	// wgpu leaves the remainder of a negative number to Vulkan, where it is undefined. NVIDIA's is unsigned.
	"i32": {"a % b": "select(a - a / b * b, vec4(0), b == vec4(0))", "a % 8": "a - a / 8 * 8"},
	"f16": {
		"vec4<T>(u < v)": "vec4f(u < v)", "vec4<bool>(a)": "a != vec4h()", "saturate(a)": "saturate(vec4f(a))",
		"frexp(p).exp": "frexp(vec4f(p)).exp", "frexp(p).fract": "frexp(vec4f(p)).fract",
		"bitcast<vec2u>(a).xyxy": "vec2(pack2x16float(vec2f(a.xy)), pack2x16float(vec2f(a.zw))).xyxy",
		"let w = (u & vec4(0xbfffbfffu)) | vec4(0x04000400u); r = bitcast<vec4h>(w.xy);": "let w = (u & vec4(0xbfffbfffu)) | vec4(0x04000400u); " +
			"r = vec4h(vec4(unpack2x16float(w.x), unpack2x16float(w.y)));",
	},
}
