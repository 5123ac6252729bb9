package kernels

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/job"
)

const (
	element   = "struct Element { key: u32, value: u32 }\n"
	lessByKey = "fn less(a: Element, b: Element) -> bool { return a.key < b.key; }\n"
)

// lessWith puts declarations on line 2, and statements on line 4.
func lessWith(declarations, statements string) string {
	return element + declarations + "\nfn less(a: Element, b: Element) -> bool {\n" + statements + "\nreturn a.key < b.key; }"
}

func TestMistakesInAComparatorNameTheirLine(t *testing.T) {
	var doubling, chain strings.Builder
	for i := range 30 {
		fmt.Fprintf(&doubling, "fn f%d() { f%d(); f%[2]d(); } ", i, i+1)
		fmt.Fprintf(&chain, " else if a.key == %d {} else if b.key == %[1]d {}", i)
	}
	for _, c := range []struct {
		source string
		bytes  int
		want   string
	}{
		{"", 8, "WGSL: it must declare Element"},
		{"\nconst Element = 1;", 8, "line 2: it must declare Element"},
		{element, 8, "WGSL: it must declare fn less("},
		{element + "const less = 1;", 8, "line 2: there is no function 'less'"},
		{element + "fn less(a: Element) -> bool { return true; }", 8, "line 2: it must declare fn less("},
		{element + "fn less(a: Element, b: Element) -> i32 { return 0; }", 8, "line 2: it must declare fn less("},
		{element + "fn less(a: Element, b: Element) {}", 8, "line 2: it must declare fn less("},
		{element + "fn less(a: ptr<function, Element>, b: ptr<function, Element>) -> bool { return true; }", 8, "line 2: it must declare fn less("},
		{element + lessByKey, 12, "line 1: Element has 8 bytes (key at 0, value at 4), and the Go type has 12"},
		{"\nstruct Element { key: u32, p: vec3f }" + lessByKey, 16, "line 2: Element has 32 bytes (key at 0, p at 16), and the Go type has 16"},
		{"enable f16; struct Element { key: f16 }" + lessByKey, 2, "line 1: Element has 2 bytes, and must have a multiple of 4"},
		{"struct Element { key: u32, rest: array<u32, 32> }" + lessByKey, 132, "up to 128"},
		{"struct Element { key: u32, flag: bool }\n" + lessByKey, 8, "line 2: Element cannot be read from a buffer"},
		{lessWith("", "let x = a.kye;"), 8, "line 4: Element has no member 'kye'"},
		{lessWith("", "let x = 1"), 8, "line 5: expected ';'"},
		{lessWith("fn unused() { mistake(); }", ""), 8, "line 2: there is no function"},
		{lessWith("@group(0) @binding(0) var<uniform> eye: u32;", "_ = eye;"), 8, "line 2: less must depend on its parameters alone, but it uses 'eye'"},
		{lessWith("var<workgroup> w: atomic<u32>;", "atomicAdd(&w, 1u);"), 8, "line 2: less must depend on its parameters alone"},
		{lessWith("var<private> calls: u32;", "calls++;"), 8, "line 4: less must depend on its parameters alone, but it writes a private"},
		{lessWith("fn wait() { workgroupBarrier(); }", "wait();"), 8, "line 2: less must depend on its parameters alone, but it reaches a barrier"},
		{lessWith("", "_ = subgroupAdd(a.key);"), 8, "line 4: less must depend on its parameters alone, but it uses subgroups"},
		{lessWith("override limit: u32;", "_ = limit;"), 8, "line 2: the override 'limit' has no default"},
		{lessWith("", "_ = dpdx(1.0);"), 8, "line 4: dpdx"},
		{lessWith("", "while true { switch a.key { default { break; } } }"), 8, "line 4: this loop never ends"},
		{lessWith("", "if false {}"+chain.String()), 8, "line 3: less is nested too deeply"},
		{lessWith(doubling.String()+"fn f30() {}", "f0();"), 8, "line 3: less is too large"},
		{lessWith("", "var big: array<u32, 3000>;"), 8, "line 3: less is too large"},
	} {
		if _, err := NewComparator(c.source, c.bytes); !errors.Is(err, job.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.200s\ngives %v, want %s", c.source, err, c.want)
		}
	}
}

// Each of these would trouble a runtime, or our own kernels, if it reached them.
func TestOnlyWhatLessDoesReachesAKernel(t *testing.T) {
	plain, err := NewComparator(element+lessByKey, 8)
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{
		"\uFEFF" + strings.ReplaceAll(element+lessByKey, "\n", "\r\n"),
		"enable f16, subgroups; requires pointer_composite_access; diagnostic(off, derivative_uniformity);" + element + lessByKey,
		lessWith("struct Item { x: f32 } fn run() {} fn user_less() {} alias params = i32; fn min() {} fn select() {}", ""),
		lessWith("@group(0) @binding(0) var<storage, read_write> keys_in: array<Element>; @group(0) @binding(1) var image: texture_2d<f32>;", ""),
		lessWith("@compute @workgroup_size(1) fn main() { workgroupBarrier(); } @fragment fn shade() { discard; }", ""),
		lessWith("", "let filter = a; let größe = b; const_assert 1 << 2 + 1 == 8; // #include item.wgsl { // unroll"),
	} {
		if got, err := NewComparator(source, 8); err != nil || got != plain {
			t.Errorf("%s\ngives %v and\n%s", source, err, got.less)
		}
	}
}
