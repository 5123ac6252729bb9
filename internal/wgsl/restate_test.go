package wgsl_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt"
)

// A subject declares fn f(input: array<u32, 26>) -> u32. Its kernel calls f for each
// invocation's input, followed by each number below cases and each below 4.
type subject struct {
	source string
	cases  int
}

func (s subject) kernel(declarations, function string) string {
	return declarations + fmt.Sprintf(`
@group(0) @binding(1) var<storage> inputs: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(%[1]d) fn main(@builtin(local_invocation_index) t: u32) {
    var input: array<u32, 26>;
    for (var i = 0u; i < 24u; i++) { input[i] = inputs[24u * t + i]; }
    for (var i = 0u; i < %[2]du; i++) {
        input[24] = i / 4u;
        input[25] = i %% 4u;
        output[4u * (i / 4u * %[1]du + t) + i %% 4u] = %[3]s(input);
    }
}`, invocations, 4*s.cases, function)
}

func (s subject) restated(t *testing.T) string {
	t.Helper()
	source, err := mustCompile(t, s.source).Restate("f", "g")
	if err != nil {
		t.Fatalf("%v in\n%s", err, s.source)
	}
	return s.kernel(source, "g")
}

// simulate returns the output of the source, and fails unless its restatement gives the same.
func (s subject) simulate(t *testing.T, input []uint32) []uint32 {
	t.Helper()
	var outputs [2][]uint32
	for i, source := range []string{s.kernel(s.source, "f"), s.restated(t)} {
		outputs[i] = make([]uint32, 4*invocations*s.cases)
		module, err := simt.Compile("subject.wgsl", source)
		if err == nil {
			err = module.Run(t.Context(), simt.Config{SubgroupWidth: 128, Strict: i == 1}, simt.Dispatch{
				Groups: [3]int{1}, Bindings: []simt.Binding{simt.Bind(0, 1, input), simt.Bind(0, 2, outputs[i])},
			})
		}
		if err != nil {
			t.Fatalf("%v in\n%s", err, s.source)
		}
	}
	if !slices.Equal(outputs[0], outputs[1]) {
		t.Fatalf("the restatement differs from\n%s", s.source)
	}
	return outputs[0]
}

func (s subject) onDevice(t *testing.T, gpu device.Device, input []uint32) []uint32 {
	t.Helper()
	output := make([]uint32, 4*invocations*s.cases)
	shader := &device.Shader{Name: "subject", Source: s.restated(t), Bindings: [device.MaxBindings]device.Access{device.Read, device.ReadWrite}}
	if err := webgputest.Dispatch(t, gpu, shader, 1, device.Params{}, input, output); err != nil {
		t.Fatalf("%v in\n%s", err, s.source)
	}
	return output
}

// subject has a case for each expression, and the output of p's own kernel.
func (p probe) subject() subject {
	var text strings.Builder
	text.WriteString(`enable f16;
fn f(words: array<u32, 26>) -> u32 {
const t = 0; var output: vec4u;
let input = array(`)
	for word := 0; word < inputWords; word += 4 {
		fmt.Fprintf(&text, "vec4(words[%d], words[%d], words[%d], words[%d]), ", word, word+1, word+2, word+3)
	}
	text.WriteString(");\n" + p.operands() + "switch words[24] {\n")
	for i, code := range p.exprs {
		fmt.Fprintf(&text, "case %d %s\n", i, p.statements(i, code, "output"))
	}
	return subject{p.typed(text.String() + "default {} }\nreturn output[words[25]]; }"), len(p.exprs)}
}

// pureProbes have the expressions that touch no memory, in parts that Restate takes.
func pureProbes(scalar string, keep func(code string) bool) (parts []probe) {
	all := newProbe(scalar, false, arithmeticCases...)
	part := probe{scalar: scalar}
	for i, code := range all.exprs {
		if !strings.Contains(code, "&cells") && !strings.Contains(code, "&input") && !strings.Contains(code, "&beacon") && keep(code) {
			part.exprs, part.accuracies = append(part.exprs, code), append(part.accuracies, all.accuracies[i])
		}
	}
	for first := 0; first < len(part.exprs); first += 40 {
		end := min(first+40, len(part.exprs))
		parts = append(parts, probe{scalar: scalar, exprs: part.exprs[first:end], accuracies: part.accuracies[first:end]})
	}
	return parts
}

func TestRestatedArithmeticIsTheSame(t *testing.T) {
	for _, scalar := range numbers {
		for _, p := range pureProbes(scalar, func(string) bool { return true }) {
			p.subject().simulate(t, p.input())
		}
	}
}

// The real runtimes compile slowly, so they take the expressions that are about one opcode each.
func TestRestatedArithmeticOnRealDevices(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles long kernels")
	}
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		webgputest.LeaveTo(t, webgpu.Bundled, runtime)
		gpu := webgputest.Open(t, runtime)
		for _, scalar := range []string{"u32", "i32", "f32"} {
			for _, p := range pureProbes(scalar, func(code string) bool {
				return !strings.Contains(code, "mat") && !strings.Contains(code, "4x") && !strings.Contains(code, "ref")
			}) {
				p.compare(t, p.subject().simulate(t, p.input()), p.subject().onDevice(t, gpu, p.input()))
			}
		}
	})
}

// drawBlock returns statements that jump about, and stir h wherever they go.
func drawBlock(source *rand.Rand, depth int, breaks, continues bool) string {
	var text strings.Builder
	for range 1 + source.IntN(3) {
		condition := fmt.Sprintf("(h >> %d) %% 3 == 0", source.IntN(20))
		inner := func(breaks, continues bool) string { return drawBlock(source, depth-1, breaks, continues) }
		fmt.Fprintf(&text, "h = stirred(h, %d); ", source.IntN(1000))
		switch kind := source.IntN(8); {
		case kind == 0 && breaks:
			fmt.Fprintf(&text, "if %s { break; }", condition)
		case kind == 1 && continues:
			fmt.Fprintf(&text, "if %s { continue; }", condition)
		case kind == 2:
			fmt.Fprintf(&text, "if %s && h %% 5 == 0 { return h; h++; }", condition)
		case kind == 3 || depth == 0:
			text.WriteString("bump(&held[h % 3], TABLE[(h >> 4) % 4][h % 2]); h += held[(h >> 8) % 3].y;")
		case kind == 4:
			fmt.Fprintf(&text, "if %s { %s } else { %s }", condition, inner(breaks, continues), inner(breaks, continues))
		case kind == 5:
			fmt.Fprintf(&text, "switch h %% 4 { case 0, 2 { %s } default { %s } }", inner(true, continues), inner(true, continues))
		case kind == 6:
			fmt.Fprintf(&text, "for (var i = 0; i < 3; i++) { %s }", inner(true, true))
		default:
			fmt.Fprintf(&text, "{ var i = 0; loop { %s continuing { i++; h ^= 5; break if i == 2; } } }", inner(true, true))
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func drawnSubject(seed int) subject {
	source, body := rand.New(rand.NewPCG(uint64(seed), 1)), ""
	for len(body) < 500 || len(body) > 2500 {
		body = drawBlock(source, 3, false, false)
	}
	return subject{`override factor = 31u;
var<private> TABLE = array(vec2(1u, 2u), vec2(3u, 4u), vec2(5u, 6u), vec2(7u, 8u));
fn stirred(h: u32, by: u32) -> u32 { if h % 7 == 0 { return h + 1; } return h * factor + by; }
fn bump(p: ptr<function, vec2u>, by: u32) { p.y += by; }
fn f(input: array<u32, 26>) -> u32 {
var h = input[input[25]] + input[20]; var held: array<vec2u, 3>;
` + body + "return h; }", 1}
}

func TestRestatedControlFlowIsTheSame(t *testing.T) {
	for seed := range 40 {
		drawnSubject(seed).simulate(t, probe{}.input())
	}
}

func TestRestatedControlFlowOnRealDevices(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		gpu, input := webgputest.Open(t, runtime), probe{}.input()
		for seed := range 6 {
			if s := drawnSubject(seed); !slices.Equal(s.onDevice(t, gpu, input), s.simulate(t, input)) {
				t.Errorf("the device differs on\n%s", s.source)
			}
		}
	})
}

// FuzzRestate wants a refusal, or a source that no runtime is known to get wrong.
func FuzzRestate(f *testing.F) {
	for seed := range 4 {
		f.Add(drawnSubject(seed).source)
	}
	for _, truth := range truths {
		f.Add("enable f16; struct S { z: f32, h: f16, i: i32 } fn f(s: S, U: u32) -> bool { let Z = s.z; let H = s.h; let I = s.i; return " + truth + "; }")
	}
	f.Fuzz(func(t *testing.T, source string) {
		module, err := wgsl.Compile(source)
		if err == nil {
			source, err = module.Restate("f", "g")
		}
		if _, refused := errors.AsType[*wgsl.Error](err); refused {
			return
		}
		if module, err = wgsl.Compile(source); err != nil || module.Hazard != nil {
			t.Fatalf("%v in\n%s", err, source)
		}
	})
}
