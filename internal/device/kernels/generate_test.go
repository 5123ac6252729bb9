package kernels

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lanesort/lanesort/internal/device"
)

// generateFrom generates main.wgsl, which may include part.wgsl.
func generateFrom(main, part string) *device.Shader {
	d := newDefines()
	d.files = fstest.MapFS{"wgsl/main.wgsl": {Data: []byte(main)}, "wgsl/part.wgsl": {Data: []byte(part)}}
	d.constant("TWO", 2)
	d.flag("ON", true)
	d.flag("OFF", false)
	return generate("main.wgsl", d)
}

// listing returns each line after the constant's, with its origin.
func listing(shader *device.Shader) (lines []string) {
	for i, text := range strings.Split(strings.TrimSuffix(shader.Source, "\n"), "\n") {
		origin := shader.Origins[i]
		lines = append(lines, fmt.Sprintf("%s:%d %s", strings.TrimSuffix(origin.File, ".wgsl"), origin.Line, text))
	}
	return lines[1:]
}

func TestGenerate(t *testing.T) {
	for _, c := range []struct {
		name, main, part string
		want             []string
	}{
		{name: "switches", main: "#if ON\na\n#else\nb\n#endif\n#if !ON\nc\n#else\nd\n#endif\ne", want: []string{"main:2 a", "main:9 d", "main:11 e"}},
		{name: "nested switches", main: "#if OFF\n#if UNKNOWN\na\n#else\nb\n#endif\n#include absent.wgsl\n#else\nc\n#endif", want: []string{"main:9 c"}},
		{name: "include", main: "a\r\n#include part.wgsl\r\nb", part: "#if !OFF\nc\n#endif", want: []string{"main:1 a", "part:2 c", "main:3 b"}},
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
		if got := listing(generateFrom(c.main, c.part)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestGenerateFindsTheBindingsThatRemain(t *testing.T) {
	shader := generateFrom(`@binding(0) var<uniform> a
@binding(1) var<storage, read> b
#if OFF
@binding(2) var<storage, read> c
#endif
@binding(8) var<storage, read_write> d`, "")
	if want := [device.MaxBindings]device.Access{0: device.Read, 7: device.ReadWrite}; shader.Bindings != want {
		t.Errorf("got %v, want %v", shader.Bindings, want)
	}
}

func TestGenerateNamesAMalformedLine(t *testing.T) {
	for _, line := range []string{"#if UNKNOWN", "for (var i = 0u; i < count; i++) { // unroll"} {
		t.Run(line, func(t *testing.T) {
			defer func() {
				if message := fmt.Sprint(recover()); !strings.HasPrefix(message, "main.wgsl:2: ") {
					t.Errorf("the panic is %s", message)
				}
			}()
			generateFrom("a\n"+line+"\n}", "")
		})
	}
}
