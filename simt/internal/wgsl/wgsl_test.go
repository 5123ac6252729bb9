package wgsl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/simt/internal/wgsl"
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
	{inMain("let f = 1.5;"), "1.5 is no u32"},
	{inMain("let i = 1i;"), "1i is no u32"},
	{inMain("let i = 1;"), "needs the suffix u"},
	{inMain("let i = 1 << x;"), "needs the suffix u"},
	{inMain("let i = select(0, 1, true);"), "needs the suffix u"},
	{inMain("x = 4294967296u;"), "is no u32"},
	{inMain("x = 010u;"), "is no u32"},
	{inMain("x = -x;"), "- does not apply"},
	{inMain("var f: f32;"), "'f32' is no supported type"},
	{inMain("x = bitcast<u32>(x);"), "'bitcast' is no supported function"},
	{inMain("discard;"), "expected a name"},
	{inMain("x = 1u $ 2u;"), "unexpected character"},
	{inMain("x = 1u x = 2u;"), "expected ';'"},
	{inMain("x + 1u;"), "expected an assignment"},
	{inMain("x = y;"), "no value named 'y'"},
	{inMain("{ let y = 1u; } x = y;"), "no value named 'y'"},
	{inMain("let x = 2u;"), "declared twice"},
	{inMain("let y = 1u; y = 2u;"), "cannot be assigned"},
	{inMain("input[0] = 1u;"), "cannot be assigned"},
	{inMain("var v = vec2(x); v.yx = v;"), "cannot be assigned"},
	{inMain("x = true;"), "expected u32, found bool"},
	{inMain("if x {}"), "expected bool, found u32"},
	{inMain("x = cell;"), "atomic<u32> cannot be used as a value"},
	{inMain("atomicAdd(&x, 1u);"), "expected atomic<u32>"},
	{inMain("atomicAdd(cell, 1u);"), "cannot be used as a value"},
	{inMain("_ = true ^ false;"), "^ does not apply"},
	{inMain("_ = vec2(x) & x;"), "& does not apply"},
	{inMain("_ = vec2(x) + vec3(x);"), "+ does not apply"},
	{inMain("_ = x / 0u;"), "cannot take the constant 0"},
	{inMain("_ = x << 32u;"), "cannot take the constant 32"},
	{inMain("_ = vec2(x).z;"), "no member 'z'"},
	{inMain("_ = vec2(x)[2];"), "past the end"},
	{inMain("_ = x[0];"), "cannot be indexed"},
	{inMain("_ = vec3(x, x);"), "do not make a vec3<u32>"},
	{inMain("_ = S(true);"), "do not make a S"},
	{inMain("_ = min(x);"), "takes 2 arguments"},
	{inMain("_ = min(true, true);"), "expected u32"},
	{inMain("_ = nothing();"), "returns nothing"},
	{inMain("_ = x(1u);"), "is no function"},
	{inMain("var v = vec2(x); let p = &v.x;"), "has no address"},
	{inMain("_ = arrayLength(&x);"), "runtime-sized"},
	{inMain("_ = workgroupUniformLoad(&x);"), "reads workgroup memory"},
	{inMain("_ = x > 0u && tick();"), "does not short-circuit"},
	{inMain("_ = x > 0u || atomicAdd(&cell, 1u) > 0u;"), "does not short-circuit"},
	{inMain("loop { var n: u32; }"), "zeroes it only once"},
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

	{inModule("enable subgroups;"), "expected const"},
	{inModule("override n: u32;"), "expected const"},
	{inModule("/* /* */"), "not closed"},
	{inModule("fn main() {}"), "declared twice"},
	{inModule("const a = b; const b = a;"), "depends on itself"},
	{inModule("fn f() { g(); } fn g() { f(); }"), "depends on itself"},
	{inModule("fn f() { main(); }"), "cannot be called"},
	{inModule("fn f() -> u32 { if true { return 1u; } }"), "without returning"},
	{inModule("fn f(p: ptr<workgroup, u32>) {}"), "function or private"},
	{inModule("fn f() -> u32 { return 1u; } const c = f();"), "cannot be called"},
	{inModule("@vertex fn f() {}"), "@vertex is not supported"},
	{inModule("struct A { a: u32 } struct B { a: A }"), "struct within a struct"},
	{inModule("struct A { a: array<u32>, b: u32 }"), "last member"},
	{inModule("struct A { @align(16) a: u32 }"), "@align is not supported"},
	{inModule("var x: u32;"), "needs an address space"},
	{inModule("var<workgroup> x: u32 = 1u;"), "initializer"},
	{inModule("var<workgroup> x: array<u32>;"), "cannot be in workgroup memory"},
	{inModule("var<workgroup> x: array<u32, 0>;"), "cannot have 0 elements"},
	{inModule("var<private> x: atomic<u32>;"), "cannot be used as a value"},
	{inModule("var<storage> x: u32;"), "needs @group"},
	{inModule("@group(1) @binding(1) var<storage> x: u32;"), "only @group(0)"},
	{inModule("@group(0) @binding(9) var<storage> x: u32;"), "storage is at"},
	{inModule("@group(0) @binding(1) var<storage> x: bool;"), "cannot be in storage"},
	{inModule("@group(0) @binding(1) var<storage, read> x: atomic<u32>;"), "cannot be read-only"},
	{inModule("@group(0) @binding(0) var<uniform> x: array<u32, 4>;"), "cannot be uniform"},
	{inModule("@group(0) @binding(0) var<uniform> x: array<vec4<u32>, 99>;"), "the uniform buffer"},
	{"\n@compute @workgroup_size(8, 8) fn main() {}", "single row"},
	{"\n@compute fn main() {}", "needs @workgroup_size"},
	{"\n@compute @workgroup_size(1) fn main(@builtin(workgroup_id) g: u32) {}", "is a vec3<u32>"},
	{"\n@compute @workgroup_size(1) fn main(@builtin(position) p: u32) {}", "is not supported"},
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

func TestWorkgroupMemoryFollowsWGSLLayout(t *testing.T) {
	for declarations, want := range map[string]int{
		"var<workgroup> a: u32; var<workgroup> b: bool;":                               8,
		"var<workgroup> a: array<vec3<u32>, 5>;":                                       20,
		"var<workgroup> a: array<array<atomic<u32>, N>, (N + 1u)>; const N = 3u;":      12,
		"struct S { a: u32, b: vec2<u32>, c: u32 } var<workgroup> a: array<S, 10>;":    60,
		"struct S { a: vec3<u32>, b: u32, c: array<u32, 5>, } var<workgroup> a: S; ; ": 12,
	} {
		program, err := wgsl.Compile(inModule(declarations))
		if err != nil {
			t.Fatal(err)
		}
		if program.WorkgroupWords != want {
			t.Errorf("%s: got %d words, want %d", declarations, program.WorkgroupWords, want)
		}
	}
}

func TestUnrolledIndicesAreFolded(t *testing.T) {
	program, err := wgsl.Compile(entry + "{ var a: array<u32, 4>; { let k = 1u; if k < 3u { a[2u * k + 1u] = k; } } }")
	if err != nil {
		t.Fatal(err)
	}
	const zeroing = 4
	if body := program.Main.Body[zeroing:]; len(body) != 1 {
		t.Errorf("got %d instructions, want one store", len(body))
	}
}

func FuzzCompile(f *testing.F) {
	for _, test := range refusals {
		f.Add(test.source)
	}
	f.Add(inMain("for (var i = 0u; i < 4u; i++) { switch i { case 1u: { continue; } default: { x += input[i]; } } }"))
	f.Add(inMain("var a = array(vec2(x), vec2u(1, 2)); let p = &a[x]; (*p).y = subgroupShuffle(insertBits(x, x, 1u, 2u), 0u);"))
	f.Fuzz(func(t *testing.T, source string) {
		program, err := wgsl.Compile(source)
		if err == nil {
			if program.WorkgroupSize < 1 {
				t.Fatalf("accepted a workgroup of %d", program.WorkgroupSize)
			}
			return
		}
		refusal, ok := errors.AsType[*wgsl.Error](err)
		if !ok || refusal.Line < 1 || refusal.Line > strings.Count(source, "\n")+1 {
			t.Fatalf("the error names no line of the source: %v", err)
		}
	})
}
