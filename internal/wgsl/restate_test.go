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

func (s subject) kernel(declarations, call string) string {
	return declarations + fmt.Sprintf(`
@group(0) @binding(1) var<storage> inputs: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@compute @workgroup_size(%[1]d) fn main(@builtin(local_invocation_index) t: u32) {
    var input: array<u32, 26>;
    for (var i = 0u; i < 24u; i++) { input[i] = inputs[24u * t + i]; }
    for (var i = 0u; i < %[2]du; i++) {
        input[24] = i / 4u;
        input[25] = i %% 4u;
        output[4u * (i / 4u * %[1]du + t) + i %% 4u] = %[3]s;
    }
}`, invocations, 4*s.cases, call)
}

func (s subject) restated(t *testing.T) string {
	t.Helper()
	source, err := mustCompile(t, s.source).Restate("f", "g")
	if err != nil {
		t.Fatalf("%v in\n%s", err, s.source)
	}
	return s.kernel(source, "g(input, u32(inputs[0] == 0x12345678u))")
}

func (s subject) run(t *testing.T, kernel string, input []uint32) []uint32 {
	t.Helper()
	output := make([]uint32, 4*invocations*s.cases)
	module, err := simt.Compile("subject.wgsl", kernel)
	if err == nil {
		err = module.Run(t.Context(), simt.Config{SubgroupWidth: 128}, simt.Dispatch{
			Groups: [3]int{1}, Bindings: []simt.Binding{simt.Bind(0, 1, input), simt.Bind(0, 2, output)},
		})
	}
	if err != nil {
		t.Fatalf("%v in\n%s", err, s.source)
	}
	return output
}

// simulate returns the output of the source, and fails unless its restatement gives the same.
func (s subject) simulate(t *testing.T, input []uint32) []uint32 {
	t.Helper()
	output := s.run(t, s.kernel(s.source, "f(input)"), input)
	if !slices.Equal(s.run(t, s.restated(t), input), output) {
		t.Fatalf("the restatement differs from\n%s", s.source)
	}
	return output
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

// roundings have, in each case, what a device would fuse, regroup or approximate.
var roundings = subject{`fn f(input: array<u32, 26>) -> u32 {
let at = 6 * input[25];
let p = bitcast<vec3f>(vec3(input[at], input[at + 1], input[at + 2]));
let q = bitcast<vec3f>(vec3(input[at + 3], input[at + 4], input[at + 5]));
return bitcast<u32>(array(p.x + p.y - p.x, p.x * q.x + p.y * q.x, dot(p, q), distance(p, q), p.x / q.x, p.y / 3, sqrt(abs(p.z)))[input[24]]); }`, 7}

// drawFloats gives normal numbers whose products are too. Some have only a few bits clear, or set.
func drawFloats(seed int) []uint32 {
	source, input := rand.New(rand.NewPCG(uint64(seed), 2)), make([]uint32, inputWords*invocations)
	for i := range input {
		fraction := []uint32{source.Uint32(), source.Uint32(), source.Uint32N(8) - 4}[source.IntN(3)]
		input[i] = fraction&0x807F_FFFF | (127-uint32(seed)+source.Uint32N(2*uint32(seed)+2))<<23
	}
	return input
}

func TestRestatedFloatsRoundOnce(t *testing.T) {
	for seed := range 10 {
		roundings.simulate(t, drawFloats(4*seed))
	}
	t.Run("with roots as far out as WGSL allows", func(t *testing.T) {
		for _, off := range []string{"+ 10", "- 10"} {
			source := strings.Replace(roundings.restated(t), "var root = ", "var root = 0i "+off+" + ", 1)
			if input := drawFloats(1); source == roundings.restated(t) || !slices.Equal(roundings.run(t, source, input), roundings.simulate(t, input)) {
				t.Errorf("a root %s is not corrected", off)
			}
		}
	})
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		input := drawFloats(3)
		got, want := roundings.onDevice(t, webgputest.Open(t, runtime), input), roundings.simulate(t, input)
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("case %d gives %#x, want %#x", i/4/invocations, got[i], want[i])
			}
		}
	})
}

func TestRestatedLoopsEnd(t *testing.T) {
	// The second case never leaves its inner loop, and so neither its outer one.
	s := subject{fmt.Sprintf(`fn spin(step: u32) -> u32 { var i = 0u; while i < %d { i += step; } return i; }
		fn f(input: array<u32, 26>) -> u32 { loop { if spin(1 - input[24]) > 0 { return 7; } } }`, wgsl.MaxTrips-2), 2}
	got := s.run(t, s.restated(t), probe{}.input())
	if want := slices.Concat(slices.Repeat([]uint32{7}, 4*invocations), make([]uint32, 4*invocations)); !slices.Equal(got, want) {
		t.Errorf("got %d and %d", got[0], got[len(got)-1])
	}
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
	for seed := range 20 {
		drawnSubject(seed).simulate(t, probe{}.input())
	}
}

func TestRestatedControlFlowOnRealDevices(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		gpu, input := webgputest.Open(t, runtime), probe{}.input()
		for seed := range 3 {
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
