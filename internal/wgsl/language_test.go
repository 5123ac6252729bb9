package wgsl_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt"
)

// truths see zeros of four types: Z, H, I and U. Those are constants once, and once variables.
var truths = []string{
	"0x1p-2 == 0.25 && 0x.8 == 0.5 && 0xA.8p1f == 21 && 0x1f == 31 && 0x1e+2 == 32 && 1e2 == 100 && .5h + 2. == 2.5 && 01.5 == 1.5 && 3f == 3",
	"I == 0 || 1 / I > 0 && array(1, 2)[I - 1] > 1",
	"7 / 2 == 3 && 7 / 2.0 == 3.5 && -7 / 2 == -3 && -7 % 2 == -1 && 7.5 % -2 == 1.5 && 3--1 == 4 && ~0 == -1",
	"(1 << 40) >> 38 == 4 && 4294967296 / 2 == 2147483648u && 1e300 / 1e299 > 9 && i32(-2147483648) < 0",
	"0.1 + 0.2 != 0.3 && 0.1f + 0.2f == 0.3f && 2048h + 1 == 2048 && f32(0.1h) == 0.0999755859375",
	"u32(-1.5) == 0 && i32(-1.5) == -1 && u32(4294967295.0) == 4294967295 && bool(0.5) && !bool(0) && f32(true) == 1",
	"u32(Z + 1e20f) == 4294967040 && i32(Z + 1e20f) == 2147483520 && i32(Z - 1e20f) == -2147483648 && u32(Z - 3f) == 0",
	"u32(I - 1) == 0xffffffff && bitcast<i32>(0xffffffff) == -1 && bitcast<u32>(Z + 1) == 0x3f800000 && bitcast<u32>(vec2(H + 1, -2)) == bitcast<u32>(vec2(1, -2)) && bitcast<u32>(vec2h(1, -2)) == 0xc0003c00",
	"2147483647 + (I + 1) == -2147483648 && abs(I - 2147483647 - 1) < 0 && (I - 8) >> 1 == -4 && firstLeadingBit(I - 1) == -1",
	"extractBits(I + 0xf0, 4, 4) == -1 && extractBits(I + 0x70, 4, 4) == 7 && extractBits(I - 1, 4, 0) == 0 && insertBits(I, -1, 28, 4) < 0",
	"round(Z + 2.5) == 2 && round(Z - 3.5) == -4 && fract(Z - 0.25) == 0.75 && sign(I - 9) == -1 && step(1, Z + 1) == 1",
	"frexp(Z + 12).fract == 0.75 && frexp(Z + 12).exp == 4 && modf(Z - 1.5).whole == -1 && ldexp(H + 1, 15) == 32768 && ldexp(1.5, 40) == 0x1.8p40",
	"frexp(12).fract + H == 0.75h && frexp(vec2(1e300)).exp.y + U == 997 && modf(1e100).whole > 1e99 && array(modf(1.5), modf(2.5))[U + 1].whole == 2",
	"abs(sin(radians(Z + 30)) - 0.5) < 1e-6 && abs(atan2(Z + 1, -1) - 2.3561945) < 1e-6 && pow(Z + 2, 10) == 1024 && log2(Z + 8) == 3",
	"smoothstep(0, 4, Z + 1) == 0.15625 && mix(2, 4, Z + 0.25) == 2.5 && quantizeToF16(Z + 2049) == 2048 && clamp(I + 9, 1, 5) == 5",
	"length(vec2(Z + 3, 4)) == 5 && all(cross(vec3(Z + 1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1)) && dot(vec2(I + 1, 2), vec2(3, 4)) == 11",
	"all(mat2x3(Z + 1, 2, 3, 4, 5, 6) * vec2(1, 10) == vec3(41, 52, 63)) && all(vec3(1, 10, 100) * mat2x3(Z + 1, 2, 3, 4, 5, 6) == vec2(321, 654))",
	"(mat2x2(Z + 1, 2, 3, 4) * mat3x2(0, 1, 1, 0, 1, 1))[2].y == 6 && determinant(mat3x3(Z + 2, 0, 1, 1, 3, 2, 1, 1, 4)) == 18",
	"pack4x8unorm(vec4(Z, 1, 0.5, 9)) == 0xff80ff00 && pack2x16snorm(vec2(Z - 1, 0.5)) == 0x40008001 && unpack4x8snorm(U + 0x80).x == -1",
	"pack4xI8Clamp(vec4(I - 999, 999, -1, 1)) == 0x01ff7f80 && dot4I8Packed(U + 0xff02, 0x0303) == 3 && unpack2x16float(U + 0xc0000000).y == -2",
	"array(1, 2.5)[U + 1] == 2.5 && array(vec2(1, 2), vec2(U + 3, 4))[1].x == 3 && vec4(vec2(1), 2, U + 3).wzy.r == 3 && all(vec3() == vec3u())",
	"select(1, 2.5, true) == 2.5 && all(select(vec2(1), vec2(I), vec2(true, false)) == vec2(0, 1)) && max(1, 2.5) == 2.5",
}

func TestConstantsAndRunningCodeAgree(t *testing.T) {
	for _, truth := range truths {
		mustCompile(t, "enable f16; const Z = 0f; const H = 0h; const I = 0i; const U = 0u; const_assert "+truth+";")
		if got := run(t, "", "var Z = 0f; var H = 0h; var I = 0i; var U = 0u; out[0] = u32("+truth+");", nil); got[0] != 1 {
			t.Errorf("false when it runs: %s", truth)
		}
	}
}

func program(declarations, body string) string {
	return "enable f16; @group(0) @binding(0) var<storage, read_write> out: array<u32>;\n" + declarations + "\n" + entry + "{\n" + body + "\n}"
}

// run returns the 8 words of out.
func run(t *testing.T, declarations, body string, overrides map[string]float64, bindings ...simt.Binding) []uint32 {
	t.Helper()
	out := make([]uint32, 8)
	module, err := simt.Compile("test.wgsl", program(declarations, body))
	if err == nil {
		err = module.Run(t.Context(), simt.Config{}, simt.Dispatch{Groups: [3]int{1}, Overrides: overrides, Bindings: append(bindings, simt.Bind(0, 0, out))})
	}
	if err != nil {
		t.Fatalf("%v in\n%.500s\n%.500s", err, declarations, body)
	}
	return out
}

var programs = []struct {
	name, declarations, body string
	want                     []uint32
}{
	{"pointers to every space", `
		var<workgroup> first: array<vec2u, 3>; var<workgroup> second: array<vec2u, 3>; var<private> own: array<u32, 2>;
		fn set(p: ptr<workgroup, vec2u>, x: u32) { *p = vec2(x); p.y++; }
		fn forward(p: ptr<workgroup, array<vec2u, 3>>, i: u32) { set(&p[i], 10 * i); }
		fn last(p: ptr<storage, array<u32>, read_write>) { p[arrayLength(p) - 1] = 7; }
		fn bump(p: ptr<private, u32>) { *p += 5; }`,
		"forward(&first, 1); forward(&second, 2); last(&out); bump(&own[out[7] % 2]); out[0] = first[1].y; out[1] = second[2].x; out[2] = own[1] + first[2].x;",
		[]uint32{11, 20, 5, 0, 0, 0, 0, 7}},
	{"nested structs", "struct A { v: vec3u, m: mat2x2f } struct B { a: array<A, 2>, n: i32 } var<workgroup> w: B;",
		"var b: B; let i = out[0] + 1; b.a[i].v[i] = 4; b.a[i].m[i][0] = 2.5; w = b; let c = w; out[0] = c.a[i].v.y; out[1] = u32(2 * w.a[1].m[i].x);",
		[]uint32{4, 5}},
	{"swizzles", "var<workgroup> w: vec4u;",
		"var v = vec3(1u, 2, 3); v.zyx = v; v.xy += v.yx; w.wzx.yx = v.zx; w.yx.y = 7; out[0] = v.x; out[1] = v.zy[out[7]]; out[2] = dot(w, vec4(1, 10, 100, 1000));",
		[]uint32{5, 1, 5107}},
	{"a table", "const T = array(array(1, 2), array(3, 4), array(5, 6)); var<private> p = T;",
		"for (var i = 0; i < 3; i++) { out[i] = u32(T[i][i % 2] + 10 * p[2 - i][0]); }", []uint32{51, 34, 15}},
	{"short circuits", "var<private> n = 0u; fn tick() -> bool { n++; return true; }",
		"_ = out[0] == 1 && tick(); _ = out[0] == 0 || tick(); _ = out[0] == 0 && tick(); out[0] = n;", []uint32{1}},
	{"operands are read from left to right", "var<private> n = 1u; fn tick() -> u32 { n *= 10; return n; }",
		"out[0] = n + tick(); n += tick(); out[1] = n; let same = n * 1; let also = 0 + n; n = 0; out[2] = same + also; var v = vec2(2u, 3); v *= v.x; out[3] = v.y;",
		[]uint32{11, 110, 220, 6}},
	{"a variable in a loop", "", "for (var i = 0; i < 3; i++) { var x: u32; x++; out[0] += x; }", []uint32{3}},
	{"signed cases", "const A = -1;", "for (var i = -2; i < 1; i++) { switch i { case A, 5: { out[i + 2] = 1; } case 0, default { out[i + 2] = 2; } } }",
		[]uint32{2, 1, 2}},
	{"shadowing", "const x = 1u; fn min(a: u32) -> u32 { return a + 1; } alias f32 = u32;",
		"let x = x + 1; { let x = min(x); let y: f32 = x; out[0] = y; } let ptr = x; let array = 3u; out[1] = u32(ptr < array) + x;", []uint32{3, 3}},
	{"templates", "", "var a: array<vec2<u32>, select(1, 2, 3 > 2)>= array<vec2<u32>, 1 << 1>(vec2(1), vec2(2)); out[0] = a[1].x;",
		[]uint32{2}},
	{"what only a browser minds", "diagnostic(off, derivative_uniformity); @diagnostic(warning, chromium.subgroup_uniformity) fn f() {}",
		"/* a /* nested */ comment */ let größe = 1u; @diagnostic(off, subgroup_uniformity) if größe << 1u + 1u == 4 { f(); out[0] = größe; }", []uint32{1}},
	{"a pointer out of bounds that is not used", "", "let i = out[0] + 99; let p = &out[i]; if i < 8 { *p = 1; } out[0] = 2;", []uint32{2}},
	{"a pointer out of bounds that a function does not use", "fn put(p: ptr<storage, u32, read_write>, wanted: bool) { if wanted { *p = 1; } }",
		"for (var i = 6; i < 10; i++) { put(&out[i], i < 8); }", []uint32{0, 0, 0, 0, 0, 0, 1, 1}},
	{"abstract results of frexp and modf", "const E = frexp(8.0);",
		"var h = frexp(1h); h = E; let m = modf(2.5); out[0] = E.exp; out[1] = u32(h.exp) + u32(h.fract * 2); out[2] = u32(m.whole + f32(out[0]));", []uint32{4, 5, 6}},
	{"names with more than letters", "const ℘ = 2u;", "let col·lecció = ℘; out[0] = col·lecció;", []uint32{2}},
	{"jumps that are never reached", `fn f() -> u32 { loop { return 1; break; continuing { break if true; } } }
		fn g(x: u32) -> u32 { switch x { case 1 { return 2; break; } default { return 3; } } }`, "out[0] = g(f());", []uint32{2}},
	{"a very long function", "", "let a0 = out[0];" + repeat(9000, "let a%[2]d = (a%[1]d * 3 + 1 + a%[1]d * 2) / 5 + 1;") + "out[0] = a9000;", []uint32{9000}},
	{"a long chain of else-ifs", "", "let x = out[0] + 900; if x == 0 {}" + repeat(1000, " else if x == %[2]d { out[0] = %[1]d; }"), []uint32{899}},
}

// repeat formats text with i and i+1, for each i below n.
func repeat(n int, text string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, text, i, i+1)
	}
	return all.String()
}

func TestPrograms(t *testing.T) {
	for _, test := range programs {
		if got := run(t, test.declarations, test.body, nil); !slices.Equal(got[:len(test.want)], test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestBuffersHaveTheLayoutOfTheirTypes(t *testing.T) {
	const declarations = `struct Item { h: f16, v: vec3h, @align(16) m: mat2x3f, @size(8) i: i32, b: u32 }
		struct List { n: u32, items: array<Item> }
		@group(1) @binding(5) var<uniform> one: Item;
		@group(3) @binding(0) var<storage, read_write> list: List;`
	const one, three = 0x3c00, 0x4200
	item := []uint32{three, 0xAA, one << 16, 0, 0, 0, 0, 0xAA, 0, 0, 0x40000000, 0xAA, 1<<32 - 4, 0xAA, 9, 0xAA}
	list := slices.Repeat([]uint32{0xBB00BB}, 4+2*len(item)+3)
	out := run(t, declarations, "out[0] = u32(one.h + one.v[out[1] + 1]); out[1] = u32(one.m[1].z) + one.b; out[2] = arrayLength(&list.items); list.items[1] = one;",
		nil, simt.Bind(1, 5, item), simt.Bind(3, 0, list))
	if want := []uint32{4, 11, 2}; !slices.Equal(out[:3], want) {
		t.Errorf("got %v, want %v", out[:3], want)
	}
	const padding = 0xBB00BB
	want := []uint32{0xBB0000 | three, padding, one << 16, 0xBB0000, 0, 0, 0, padding, 0, 0, 0x40000000, padding, 1<<32 - 4, padding, 9, padding}
	if got := list[4+len(item):][:len(item)]; !slices.Equal(got, want) {
		t.Errorf("got %#x, want %#x", got, want)
	}
}

func TestMovingAnF16KeepsItsBits(t *testing.T) {
	halves := make([]uint16, 1<<16)
	for i := range halves {
		halves[i] = uint16(i)
	}
	const body = `for (var i = 0u; i < 65536; i++) {
		let h = halves[i];
		halves[i] = bitcast<vec2h>(i).x;
		out[0] += u32(bitcast<u32>(vec2(h, halves[i])) != i * 0x10001);
	}`
	if out := run(t, "@group(0) @binding(1) var<storage, read_write> halves: array<f16>;", body, nil, simt.Bind(0, 1, halves)); out[0] != 0 {
		t.Errorf("%d patterns changed", out[0])
	}
}

func TestOverrides(t *testing.T) {
	const declarations = `override side = 2u; override area = side * side; @id(7) override scale: f32; override flag = false; override unused: i32;
		var<workgroup> w: array<u32, area>; var<private> start = area + 1;`
	const body = "w[area - 1] = start; out[0] = w[area - 1]; out[1] = u32(scale * 2); out[2] = u32(flag) + array(10u, 20, 30, 40)[side];"
	for _, test := range []struct {
		values map[string]float64
		want   []uint32
	}{
		{map[string]float64{"7": 1.5}, []uint32{5, 3, 30}},
		{map[string]float64{"scale": 1, "side": 3, "flag": 1}, []uint32{10, 2, 41}},
		{map[string]float64{"scale": 0, "area": 1, "unused": -1}, []uint32{2, 0, 30}},
	} {
		if got := run(t, declarations, body, test.values)[:3]; !slices.Equal(got, test.want) {
			t.Errorf("%v: got %v, want %v", test.values, got, test.want)
		}
	}
	module := mustCompile(t, program(declarations, body))
	for want, values := range map[string]map[string]float64{
		"'scale' has no default": nil, "no override 'sied'": {"sied": 1}, "cannot be -1": {"7": 1, "side": -1}, "cannot be 2.5": {"7": 1, "side": 2.5},
		"cannot be 1e+39": {"7": 1e39}, "length cannot be 0": {"7": 1, "side": 0}, "both by name and by @id": {"7": 1, "scale": 1},
	} {
		if _, err := module.Program("main", values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", values, err, want)
		}
	}
}

func TestTexturesAndRenderStagesOnlyStopTheirUsers(t *testing.T) {
	module := mustCompile(t, `@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var linear: sampler;
		@group(0) @binding(2) var canvas: texture_storage_2d<rgba8unorm, write>; struct V { @invariant @builtin(position) p: vec4f, @location(0) @interpolate(flat) i: u32 }
		fn fetch() -> vec4f { return textureSampleLevel(image, linear, vec2f(), 0); }
		fn size(t: texture_2d<f32>) -> vec2u { return textureDimensions(t); }
		@vertex fn vs(@location(0) p: vec4f, @builtin(vertex_index) i: u32) -> V { return V(p, i); }
		@fragment fn fs(v: V) -> @location(0) vec4f { if fwidth(v.p.x) > 1 { discard; } return fetch(); }
		@compute @workgroup_size(1) fn indirect() { _ = fetch(); }
		@compute @workgroup_size(1) fn direct() { _ = canvas; }
		@compute @workgroup_size(1) fn clean() { let image = 1; _ = image; }`)
	for entry, line := range map[string]int{"indirect": 3, "direct": 8, "vs": 5, "fs": 6} {
		_, err := module.Program(entry, nil)
		if refusal, ok := errors.AsType[*wgsl.Error](err); !ok || refusal.Line != line || !strings.Contains(refusal.Message, "cannot be simulated") {
			t.Errorf("%s: got %v, want a refusal of line %d", entry, err, line)
		}
	}
	if _, err := module.Program("clean", nil); err != nil {
		t.Error(err)
	}
	if _, err := module.Program("", nil); err == nil || !strings.Contains(err.Error(), "[indirect direct clean]") {
		t.Errorf("got %v, want the entry points", err)
	}
}

func TestLinesAreCountedHoweverTheyEnd(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		_, err := wgsl.Compile("\uFEFF// one" + end + "/* two" + end + "*/\tconst x = y;")
		if refusal, ok := errors.AsType[*wgsl.Error](err); !ok || refusal.Line != 3 {
			t.Errorf("%q: got %v, want line 3", end, err)
		}
	}
}

func TestSourcesPastALimitAreRefused(t *testing.T) {
	const big = "alias B = array<u32, 8000>; var<private> b: B; const C = B();"
	for name, source := range map[string]string{
		"bytes":         strings.Repeat(" ", wgsl.MaxSourceBytes+1),
		"lines":         strings.Repeat("\n", wgsl.MaxLines+1),
		"blocks":        "fn f() " + strings.Repeat("{", 100_000),
		"templates":     "alias A = " + strings.Repeat("array<", 50_000) + "u32" + strings.Repeat(">", 50_000) + ";",
		"types":         "alias A0 = u32;" + repeat(1000, "alias A%[2]d = array<A%[1]d, 1>;"),
		"operators":     "const x = 1" + strings.Repeat(" + 1", 100_000) + ";",
		"members":       "const x = vec2(1)" + strings.Repeat(".xy", 100_000) + ";",
		"else-ifs":      "fn f() { if true {}" + strings.Repeat(" else if true {}", 10_000) + "}",
		"calls":         repeat(10_000, "fn f%d() { f%d(); }") + "fn f10000() {}",
		"declarations":  repeat(10_000, "const c%d = c%d;") + "const c10000 = 0;",
		"registers":     big + "fn f() { var a: array<B, 4>; }",
		"constructions": big + "fn f() {" + strings.Repeat("_ = array(C, C, C);", 1000) + "}",
	} {
		if _, err := wgsl.Compile(source); err == nil || !strings.Contains(err.Error(), "limit") && !strings.Contains(err.Error(), "more than") {
			t.Errorf("%s: got %v, want a limit", name, err)
		}
	}
}
