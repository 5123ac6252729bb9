package wgsl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/wgsl"
)

const (
	entry     = "@compute @workgroup_size(1) fn main() "
	variables = `@group(0) @binding(1) var<storage, read> input: array<u32>; var<workgroup> cell: atomic<u32>; ` +
		`var<private> calls: u32; fn tick() -> bool { calls++; return true; } fn nothing() {} struct S { a: u32 }`
)

// inMain and inModule put the text on line 2.
func inMain(text string) string   { return variables + entry + "{ var x = 1u;\n" + text + "\n}" }
func inModule(text string) string { return entry + "{}\n" + text }

var refusals = []struct{ source, message string }{
	{inMain("x = 4294967296u;"), "does not fit in u32"},
	{inMain("x = -1;"), "-1 does not fit in u32"},
	{inMain("let i = 2147483648;"), "does not fit in i32"},
	{inMain("let f = 1e39;"), "does not fit in f32"},
	{inMain("_ = 9223372036854775807 + 1;"), "overflows"},
	{inMain("_ = 1 << 64;"), "overflows"},
	{inMain("_ = 1.0 / 0.0;"), "gives +Inf"},
	{inMain("_ = 3e38f * 2;"), "no finite f32"},
	{inMain("_ = sqrt(-1.0);"), "gives NaN"},
	{inMain("x = 010u;"), "malformed"},
	{inMain("x = 1_000;"), "malformed"},
	{inMain("x = 0b1;"), "malformed"},
	{inMain("x = 0o7;"), "malformed"},
	{inMain("x = 1.5u;"), "malformed"},
	{inMain("x = 1.5;"), "expected u32, found abstract-float"},
	{inMain("x = 1 << x;"), "expected u32, found i32"},
	{inMain("x = select(0, 1, x > 0);"), "expected u32, found i32"},
	{inMain("let i = 1; x += i;"), "+ does not apply to (u32, i32)"},
	{inMain("_ = x << 1i;"), "<< does not apply"},
	{inMain("_ = 1h;"), "enable f16"},
	{inMain("var h: vec2h;"), "enable f16"},
	{inMain("var d: f64;"), "no type named 'f64'"},
	{inMain("_ = u64(x);"), "64-bit types are not supported"},
	{inMain("_ = 1lu;"), "64-bit types are not supported"},
	{inMain("_ = 0xffff_ffffu;"), "no _ between digits"},
	{inMain("_ = x<1, 2>;"), "takes no template"},
	{inModule("var<workgroup> sum: atomic<f32>;"), "only of u32 or i32"},
	{inModule("fn f() -> tile<f32, 8> {}"), "no type named 'tile'"},
	{inModule("enable chromium_tiles; fn f() { _ = tile<f32, 8>(); }"), "'tile'; if it comes with chromium_tiles"},
	{inMain("var m: mat2x2<u32>;"), "cannot hold u32"},
	{inMain("var f = 0.5; f++;"), "expected an integer"},
	{inMain("_ = mat2x3f() * vec3f();"), "* does not apply"},
	{inMain("_ = mat2x2f() / 2.0;"), "/ does not apply"},
	{inMain("_ = mat2x2f(1, 2, 3);"), "mat2x2<f32> does not apply"},
	{inMain("_ = vec3(x, x);"), "vec3<u32> does not apply to (u32, u32)"},
	{inMain("_ = vec2f(x, x);"), "expected f32, found u32"},
	{inMain("_ = array(x, 1.5);"), "expected u32"},
	{inMain("_ = S(true);"), "expected u32, found bool"},
	{inMain("_ = S(x, x);"), "S does not apply"},
	{inMain("_ = min(true, true);"), "min does not apply to (bool, bool)"},
	{inMain("_ = sin(x);"), "sin does not apply to (u32)"},
	{inMain("_ = cross(vec2f(), vec2f());"), "cross does not apply"},
	{inMain("_ = bitcast<vec2u>(x);"), "bitcast does not apply"},
	{inMain("_ = arrayLength(&x);"), "arrayLength does not apply to (ptr<function, u32>)"},
	{inMain("_ = workgroupUniformLoad(&x);"), "workgroupUniformLoad does not apply"},
	{inMain("atomicAdd(&x, 1u);"), "atomicAdd does not apply"},
	{inMain("atomicAdd(&cell, 1i);"), "atomicAdd does not apply"},
	{inMain("_ = vec2(x)[2];"), "out of the bounds"},
	{inMain("_ = input[-1];"), "out of the bounds"},
	{inMain("_ = input[0.0];"), "expected an integer"},
	{inMain("switch x { case 1i, default {} }"), "switch does not apply"},
	{inMain("switch x { case x, default {} }"), "constant expression"},
	{inMain("const_assert 1 + 1 == 3;"), "const_assert fails"},
	{inMain("loop { if x > 0 { continue; } let y = x; continuing { x = y; } }"), "a continue skips the declaration of 'y'"},
	{inMain("frobnicate();"), "no function or type 'frobnicate'"},
	{inMain("#import noise"), "no preprocessor"},
	{inMain("x = \xff;"), "not UTF-8"},
	{inModule("enable warp_drive;"), "'warp_drive' is not supported"},
	{inModule("const_assert N > 4; const N = 4;"), "const_assert fails"},
	{inModule("override n: u32; const c = n;"), "constant expression"},
	{inModule("override n: vec2u;"), "is a scalar"},
	{inModule("@id(1) override a = 1; @id(1) override b = 1;"), "declared twice"},
	{inModule("override n = 4; var<private> a: array<u32, n>;"), "cannot be used as a value"},
	{inModule("fn f() -> u32 { return 1u; } const c = f();"), "cannot be used here"},
	{inModule("@must_use fn f() -> u32 { return 1; } fn g() { f(); }"), "must be used"},
	{inModule("fn f(p: ptr<storage, u32>) { *p = 1; }"), "cannot be assigned"},
	{inModule("fn f(p: ptr<private, u32>) {} fn g() { var x = 0u; f(&x); }"), "found ptr<function, u32>"},
	{inModule("struct A { @align(12) a: u32 }"), "power of two"},
	{inModule("struct A { @size(8) a: vec3f }"), "less than the 12 bytes"},
	{inModule("struct A { a: array<u32> } struct B { a: A }"), "outermost struct"},
	{inModule("alias A = array<array<u32, 65536>, 65536>;"), "too large"},
	{inModule("@group(0) @binding(1) var<storage> x: bool;"), "cannot be in a buffer"},
	{inModule("@fragment fn f() { let x: u32 = 0.5; }"), "expected u32"},
	{"\n@compute @workgroup_size(0) fn main() {}", "cannot be 0"},
	{"\n@compute @workgroup_size(1) fn main(@builtin(position) p: u32) {}", "no @builtin(position)"},
	{inMain("x = -x;"), "- does not apply"},
	{inMain("x = 1u $ 2u;"), "unexpected character"},
	{inMain("x = 1u x = 2u;"), "expected ';'"},
	{inMain("x + 1u;"), "expected an assignment"},
	{inMain("x = y;"), "no value named 'y'"},
	{inMain("{ let y = 1u; } x = y;"), "no value named 'y'"},
	{inMain("let x = 2u;"), "declared twice"},
	{inMain("let y = 1u; y = 2u;"), "cannot be assigned to: only a var can"},
	{inMain("input[0] = 1u;"), "is not var<storage, read_write>"},
	{inMain("cell = 1u;"), "takes atomicStore"},
	{inModule("struct A { a: u32; b: u32; }"), "expected ',' or '}', found ';'"},
	{inMain("var v = vec2(x); v.yy = v;"), "cannot be assigned"},
	{inMain("x = true;"), "expected u32, found bool"},
	{inMain("if x {}"), "expected bool, found u32"},
	{inMain("x = cell;"), "atomic<u32> cannot be used as a value"},
	{inMain("atomicAdd(cell, 1u);"), "cannot be used as a value"},
	{inMain("_ = true ^ false;"), "^ does not apply"},
	{inMain("_ = vec2(x) & x;"), "& does not apply"},
	{inMain("_ = vec2(x) + vec3(x);"), "+ does not apply"},
	{inMain("_ = x / 0u;"), "cannot take the constant 0"},
	{inMain("_ = x << 32u;"), "cannot take the constant 32"},
	{inMain("_ = vec2(x).z;"), "no member 'z'"},
	{inMain("_ = x[0];"), "cannot be indexed"},
	{inMain("_ = min(x);"), "takes 2 arguments"},
	{inMain("_ = nothing();"), "returns nothing"},
	{inMain("_ = x(1u);"), "is no function"},
	{inMain("var v = vec2(x); let p = &v.x;"), "has no address"},
	{inMain("const c = x;"), "constant expression"},
	{inMain("let n = 2u; var a: array<u32, n>;"), "constant expression"},
	{inMain("var a: array<u32, 100000>;"), "too large"},
	{inMain("var<workgroup> w: u32;"), "function memory"},
	{inMain("break;"), "break is not allowed"},
	{inMain("switch x { default { continue; } }"), "continue is not allowed"},
	{inMain("loop { continuing { return; } }"), "return is not allowed"},
	{inMain("return x;"), "returns nothing"},
	{inMain("switch x { case 1u {} }"), "exactly one default"},
	{inMain("switch x { case 1u, 1u, default {} }"), "appears twice"},
	{inMain("x = " + strings.Repeat("(", 300)), "nested too deeply"},

	{inModule("/* /* */"), "not closed"},
	{inModule("fn main() {}"), "declared twice"},
	{inModule("const a = b; const b = a;"), "depends on itself"},
	{inModule("fn f() { g(); } fn g() { f(); }"), "depends on itself"},
	{inModule("fn f() -> u32 { loop { if true { return 1; } continuing { break if true; } } }"), "without returning"},
	{inModule("fn f() { main(); }"), "cannot be called"},
	{inModule("fn f() -> u32 { if true { return 1u; } }"), "without returning"},
	{inModule("struct A { a: array<u32>, b: u32 }"), "last member"},
	{inModule("var x: u32;"), "needs an address space"},
	{inModule("var<workgroup> x: u32 = 1u;"), "initializer"},
	{inModule("var<workgroup> x: array<u32>;"), "cannot be in workgroup memory"},
	{inModule("var<workgroup> x: array<u32, 0>;"), "length cannot be 0"},
	{inModule("var<private> x: atomic<u32>;"), "cannot be used as a value"},
	{inModule("var<storage> x: u32;"), "needs @group"},
	{inModule("@group(0) @binding(1) var<storage, read> x: atomic<u32>;"), "cannot be read-only"},
	{"\n@compute fn main() {}", "needs @workgroup_size"},
	{"\n@compute @workgroup_size(1) fn main(@builtin(workgroup_id) g: u32) {}", "is a vec3<u32>"},
}

func TestRefusalsNameLineAndCause(t *testing.T) {
	for _, test := range refusals {
		_, err := wgsl.Compile(test.source)
		refusal, ok := errors.AsType[*wgsl.Error](err)
		if !ok || refusal.Line != 2 || !strings.Contains(refusal.Message, test.message) {
			t.Errorf("%s\ngot %v, want line 2: %s", strings.Split(test.source, "\n")[1], err, test.message)
		}
	}
}

func mustCompile(t *testing.T, source string) *wgsl.Module {
	t.Helper()
	module, err := wgsl.Compile(source)
	if err != nil {
		t.Fatalf("%v in\n%.300s", err, source)
	}
	return module
}

func TestHazardsAreValidButNoted(t *testing.T) {
	const uniform = "@group(0) @binding(0) var<uniform> u: "
	for text, want := range map[string]string{
		"} " + uniform + "array<u32, 4>; fn f() {":                       "multiples of 16",
		"} struct Outer { s: S, b: u32 } " + uniform + "Outer; fn f() {": "multiples of 16",
		"_ = x > 0u && tick();":                                          "does not short-circuit",
		"_ = x > 0u || atomicAdd(&cell, 1u) > 0u;":                       "does not short-circuit",
		"loop { var n: u32; }":                                           "zeroes it only once",
		"var a: array<u32, 2 * 2>;":                                      "parentheses",
		"var v = vec2(x); v.yx = v;":                                     "swizzle",
		"subgroupBarrier();":                                             "is not WGSL",
	} {
		if hazard := mustCompile(t, inMain(text)).Hazard; hazard == nil || hazard.Line != 2 || !strings.Contains(hazard.Message, want) {
			t.Errorf("%s: got %v, want line 2: %s", text, hazard, want)
		}
	}
	if hazard := mustCompile(t, inMain("var a: array<u32, (2 * 2)>; _ = x > 0 && atomicLoad(&cell) > a[x];")).Hazard; hazard != nil {
		t.Error(hazard)
	}
}

func TestLayout(t *testing.T) {
	module := mustCompile(t, `enable f16;
		struct Inner { u: f32, v: f32, w: vec2f, @size(16) x: f32 }
		struct Outer { a: vec2f, b: vec3f, c: f32, d: f32, @align(16) e: Inner, f: vec3f, g: array<Inner, 3>, h: i32 }
		struct Halves { a: f16, b: vec3h, c: f16, d: mat3x2h }
		struct List { count: atomic<u32>, items: array<vec3u> }
		alias Wide = mat4x3f; alias Tall = mat3x2<f32>; alias Grid = array<array<vec3i, N>, N + 1>; const N = 2;`)
	for name, want := range map[string]string{
		"Inner": "32 8 [0 4 8 16]", "Outer": "208 16 [0 16 28 32 48 80 96 192]", "Halves": "32 8 [0 8 14 16]",
		"List": "32 16 [0 16]", "Wide": "64 16 []", "Tall": "24 8 []", "Grid": "96 16 []",
	} {
		typ, offsets := module.Type(name), []int{}
		for _, f := range typ.Fields {
			offsets = append(offsets, f.Offset)
		}
		if got := fmt.Sprint(typ.Size, typ.Align, offsets); got != want {
			t.Errorf("size, alignment and offsets of %s: got %s, want %s", name, got, want)
		}
	}
	if path, scalar := module.Type("Outer").Locate(96 + 2*32 + 12); path != ".g[2].w.y" || scalar != wgsl.F32 {
		t.Errorf("got %s of type %s", path, scalar)
	}
}

func TestSignature(t *testing.T) {
	module := mustCompile(t, "struct Element { key: f32 }\nfn less(a: Element, b: Element) -> bool { return a.key < b.key; }")
	less := module.Signature("less")
	if less.Line != 2 || len(less.Parameters) != 2 || less.Parameters[1] != module.Type("Element") || less.Result.Name != "bool" {
		t.Errorf("got %+v", less)
	}
	if module.Signature("Element") != nil || module.Type("less") != nil || module.Type("absent") != nil {
		t.Error("a name was taken for what it is not")
	}
}

func TestUnrolledIndicesAreFolded(t *testing.T) {
	program, err := mustCompile(t, entry+"{ var a: array<u32, 4>; { let k = 1u; if k < 3u { a[2u * k + 1u] = k; } } }").Program("", nil)
	if err != nil {
		t.Fatal(err)
	}
	if body := program.Main.Body; len(body) != 2 {
		t.Errorf("got %d instructions, want a clear and a store", len(body))
	}
}
