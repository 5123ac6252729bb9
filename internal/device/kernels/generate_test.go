package kernels

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lanesort/lanesort/internal/device"
)

// variantOf is main.wgsl, which may include part.wgsl.
func variantOf(main, part string) *defines {
	files := fstest.MapFS{
		"main.wgsl": {Data: []byte(main)}, "lib/part.wgsl": {Data: []byte(part)},
		"lib/entry.wgsl": {Data: []byte("var<storage, read_write> out: array<u32>;")},
	}
	d := &defines{kernelFile: readKernel(files, "main"), flags: map[string]bool{"ON": true, "OFF": false}}
	d.workgroup(1)
	d.constant("TWO", 2)
	return d
}

// listing returns each line of those two files, with its origin.
func listing(shader *device.Shader) (lines []string) {
	for i, text := range strings.Split(strings.TrimSuffix(shader.Source, "\n"), "\n") {
		if file := strings.TrimSuffix(shader.Origins[i].File, ".wgsl"); file == "main" || file == "part" {
			lines = append(lines, fmt.Sprintf("%s:%d %s", file, shader.Origins[i].Line, text))
		}
	}
	return lines
}

func TestGenerate(t *testing.T) {
	for _, c := range []struct {
		name, main, part string
		want             []string
	}{
		{name: "switches", main: "#if ON\na\n#else\nb\n#endif\n#if !ON\nc\n#else\nd\n#endif\ne", want: []string{"main:2 a", "main:9 d", "main:11 e"}},
		{name: "nested switches", main: "#if OFF\n#if UNKNOWN\na\n#else\nb\n#endif\n#include part.wgsl\n#else\nc\n#endif", want: []string{"main:9 c"}},
		{name: "alternatives", main: "#if OFF\na\n#elif ON\nb\n#elif ON\nc\n#else\nd\n#endif\ne", want: []string{"main:4 b", "main:10 e"}},
		{name: "network", main: "for (i, j) in sorting_network(TWO) { // unroll\n}", want: []string{"main:1 { let i = 0u; let j = 1u;", "main:2 }"}},
		{name: "include", main: "a\r\n#include part.wgsl\r\nb", part: "#if !OFF\nc\n#endif", want: []string{"main:1 a", "part:2 c", "main:3 b"}},
		{name: "one copy", main: "#if OFF\n#include part.wgsl\n#endif\n#include part.wgsl\n#if ON\n#include part.wgsl\n#endif", part: "a", want: []string{"part:1 a"}},
		{name: "no steps", main: "for (var i = 0u; i < 0u; i++) { // unroll\n a\n}\nb", want: []string{"main:4 b"}},
		{name: "plain loop", main: "for (var i = 0u; i < TWO; i++) {\n}", want: []string{"main:1 for (var i = 0u; i < TWO; i++) {", "main:2 }"}},
		{
			name: "nested loops",
			main: "for (var i = 0u; i < TWO; i++) { // unroll\n for (var k = 0u; k < 1u; k++) { // unroll\n#include part.wgsl\n }\n}",
			part: "  a",
			want: []string{
				"main:1 { let i = 0u;", "main:2  { let k = 0u;", "part:1   a", "main:4  }", "main:5 }",
				"main:1 { let i = 1u;", "main:2  { let k = 0u;", "part:1   a", "main:4  }", "main:5 }",
			},
		},
	} {
		if got := listing(variantOf(c.main, c.part).generate()); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestABufferHasOneBindingInAllVariants(t *testing.T) {
	d := variantOf(`#if OFF
var<storage, read> a: u32;
var<storage, read> b: u32;
#else
var<storage, read_write> b: array<vec2<u32>>;
#endif
var<storage, read> c: u32;`, "")
	shader := d.generate()
	if want := [device.MaxBindings]device.Access{1: device.ReadWrite, 2: device.Read, 3: device.ReadWrite}; shader.Bindings != want {
		t.Errorf("got %v, want %v", shader.Bindings, want)
	}
	if got, want := d.needs().Buffers, [device.MaxBindings]string{"", "b", "c", "out"}; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, want := range []string{"@binding(2) var<storage, read_write> b:", "@binding(3) var<storage, read> c:", "{ b[0].x = word; }"} {
		if !strings.Contains(shader.Source, want) {
			t.Errorf("no %q in\n%s", want, shader.Source)
		}
	}
}

func TestGenerateNamesAMalformedLine(t *testing.T) {
	for _, line := range []string{"#if UNKNOWN", "var<storage> a: u32;", "for (var i = 0u; i < count; i++) { // unroll"} {
		t.Run(line, func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.HasPrefix(message, "main.wgsl:") {
					t.Errorf("the panic is %s", message)
				}
			}()
			variantOf("a\n"+line+"\n}", "").generate()
		})
	}
}

func TestKeysAloneTakeNoMemoryForValues(t *testing.T) {
	sort := Sort{Elements: Elements{Key: KeyFormat{Words: 1, Float: true}}, Block: Block{Size: 256, KeysPerThread: 16}}
	for _, v := range []Variant{MergeTile{sort}, MergePass{sort, 32}, BitonicTile{sort}} {
		shader := Shader(v)
		if strings.Contains(shader.Source, "values_") || WorkgroupBytes(v) > 4*sort.Block.Tile()+16 {
			t.Errorf("%s binds values, or takes %d bytes for %d keys", shader.Name, WorkgroupBytes(v), sort.Block.Tile())
		}
	}
}
