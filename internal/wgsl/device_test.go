package wgsl_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt"
)

const (
	invocations = 128
	inputWords  = 24 // for each: three vec4u of bits, and three vec4f
)

// A probe is a kernel that evaluates the expressions of one scalar type.
type probe struct {
	scalar     string
	subgroups  bool
	exprs      []string
	accuracies []*accuracy
}

func newProbe(scalar string, subgroups bool, families ...family) probe {
	p := probe{scalar: scalar, subgroups: subgroups}
	for _, f := range families {
		if slices.Contains(f.types, scalar) {
			p.exprs = append(p.exprs, f.exprs...)
			p.accuracies = append(p.accuracies, slices.Repeat([]*accuracy{f.accuracy}, len(f.exprs))...)
		}
	}
	return p
}

var typeParameter = regexp.MustCompile(`(\b|_)T\b`)

func (p probe) source(restated map[string]string) string {
	var text strings.Builder
	if p.scalar == "f16" {
		text.WriteString("enable f16;\n")
	}
	parameters := ""
	if p.subgroups {
		parameters = "@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32"
	}
	fmt.Fprintf(&text, `@group(0) @binding(1) var<storage> input: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4u>;
var<workgroup> cells_u32: array<atomic<u32>, %[1]d>;
var<workgroup> cells_i32: array<atomic<i32>, %[1]d>;
var<workgroup> beacon: vec4u;
@compute @workgroup_size(%[1]d) fn main(@builtin(local_invocation_index) t: u32, %s) {
`, invocations, parameters)
	text.WriteString(p.operands())
	for i, code := range p.exprs {
		if other, ok := restated[code]; ok {
			code = other
		}
		text.WriteString(p.statements(i, code, fmt.Sprintf("output[%d + t]", i*invocations)) + "\n")
	}
	return p.typed(text.String() + "}")
}

func (p probe) typed(source string) string {
	return typeParameter.ReplaceAllString(source, "${1}"+p.scalar)
}

// operands declares what the expressions see.
func (p probe) operands() string {
	operand := "bitcast<vec4<T>>(input[6 * t + %d])"
	if slices.Contains(floats, p.scalar) {
		operand = "vec4<T>(bitcast<vec4f>(input[6 * t + 3 + %d]))"
	}
	return fmt.Sprintf("let a = "+operand+"; let b = "+operand+"; let c = "+operand+";\n", 0, 1, 2) +
		"let u = input[6 * t + 1].wzyx; let v = input[6 * t + 2].wzyx; let n = (u ^ v) % 41; let p = abs(a) + T(0.25);\n"
}

// statements returns the block that stores the i-th result.
func (p probe) statements(i int, code, output string) string {
	result := "vec4u(vec4(r))"
	if p.accuracies[i] != nil {
		result = "bitcast<vec4u>(vec4f(vec4(r)))"
	}
	if strings.Contains(code, ";") {
		code = "var r = vec4<T>(); " + code
	} else {
		code = "let r = " + code + ";"
	}
	return fmt.Sprintf("{ %s %s = %s; }", code, output, result)
}

func (p probe) input() []uint32 {
	random := rand.New(rand.NewPCG(1, 2))
	edges := []uint32{0, 1, 2, 31, 32, 127, 128, 255, 256, 1 << 31, 1<<31 - 1, 1<<32 - 129, 1<<32 - 1}
	finest := 1 << 20
	if p.scalar == "f16" {
		finest = 256 // so that the device's way of rounding to f16 does not matter
	}
	input := make([]uint32, inputWords*invocations)
	for i := range input {
		if i%inputWords < inputWords/2 {
			input[i] = []uint32{edges[random.IntN(len(edges))], random.Uint32(), random.Uint32N(80) - 40}[random.IntN(3)]
		} else {
			steps := []int{2, finest, finest}[random.IntN(3)]
			input[i] = math.Float32bits(float32(random.IntN(8*steps+1)-4*steps) / float32(steps))
		}
	}
	return input
}

func (p probe) simulate(t *testing.T, width int) []uint32 {
	t.Helper()
	module, err := simt.Compile("probe.wgsl", p.source(nil))
	if err != nil {
		t.Fatal(err)
	}
	output := make([]uint32, 4*invocations*len(p.exprs))
	err = module.Run(t.Context(), simt.Config{SubgroupWidth: width}, simt.Dispatch{
		Groups: [3]int{1}, Bindings: []simt.Binding{simt.Bind(0, 1, p.input()), simt.Bind(0, 2, output)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func (p probe) compare(t *testing.T, got, want []uint32) {
	t.Helper()
	input := p.input()
	for i, code := range p.exprs {
		for j := range 4 * invocations {
			if at := 4*invocations*i + j; !p.accuracies[i].allows(got[at], want[at], p.scalar == "f16") {
				t.Errorf("%s\ncomponent %d with %#x: got %#x (%v), want %#x (%v)", code, j%4, input[j/4*inputWords:][:inputWords],
					got[at], math.Float32frombits(got[at]), want[at], math.Float32frombits(want[at]))
				break
			}
		}
	}
}

func (a *accuracy) allows(got, want uint32, half bool) bool {
	if a == nil {
		return got == want
	}
	x, y := float64(math.Float32frombits(got)), float64(math.Float32frombits(want))
	precision, absolute, least := 24, a.absolute32, 0x1p-126
	if half {
		precision, absolute, least = 11, a.absolute16, 0x1p-14
	}
	_, exponent := math.Frexp(x)
	flushed := y == 0 && math.Abs(x) < least
	return flushed || math.Abs(x-y) <= a.ulps*math.Ldexp(1, exponent-precision)+absolute
}

func (p probe) onDevice(t *testing.T, gpu device.Device) []uint32 {
	t.Helper()
	output := make([]uint32, 4*invocations*len(p.exprs))
	shader := &device.Shader{Name: "probe", Source: p.source(restatedCases[p.scalar]), Bindings: [device.MaxBindings]device.Access{device.Read, device.ReadWrite}}
	err := webgputest.Dispatch(t, gpu, shader, 1, device.Params{}, p.input(), output)
	if err != nil && p.scalar == "f16" && strings.Contains(err.Error(), "FLOAT16") {
		t.Skipf("the device has no f16: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	return output
}

func TestArithmeticMatchesRealDevice(t *testing.T) {
	gpu := webgputest.Open(t, webgpu.Native)
	for _, scalar := range numbers {
		t.Run(scalar, func(t *testing.T) {
			p := newProbe(scalar, false, arithmeticCases...)
			p.compare(t, p.simulate(t, 32), p.onDevice(t, gpu))
			t.Logf("%d expressions on %s", len(p.exprs), gpu.Info().Name)
		})
	}
}

func TestSubgroupBuiltinsMatchRealDevice(t *testing.T) {
	gpu := webgputest.Open(t, webgpu.Native)
	if gpu.Info().SubgroupMax == 0 {
		t.Skip("the device has no usable subgroups")
	}
	widths := newProbe("u32", true, subgroupCases[0]).onDevice(t, gpu)
	for _, scalar := range numbers {
		t.Run(scalar, func(t *testing.T) {
			p := newProbe(scalar, true, subgroupCases...)
			p.compare(t, p.simulate(t, int(widths[0])), p.onDevice(t, gpu))
			t.Logf("%d expressions on %s, at %d lanes", len(p.exprs), gpu.Info().Name, widths[0])
		})
	}
}

func TestEveryBuiltinAndOperatorIsCompared(t *testing.T) {
	var text string
	for _, f := range slices.Concat(arithmeticCases, subgroupCases) {
		text += " " + strings.Join(f.exprs, " ")
	}
	for name := range wgsl.Builtins() {
		ordersNothing := name == "textureBarrier" || name == "subgroupBarrier"
		if !ordersNothing && !regexp.MustCompile(`\b`+name+`[(<]`).MatchString(text) {
			t.Errorf("no case calls %s", name)
		}
	}
	for operator := range wgsl.Operators() {
		if !strings.Contains(text, " "+operator+" ") {
			t.Errorf("no case has the operator %s", operator)
		}
	}
}
