package vm_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

var (
	widths    = []int{4, 8, 16, 32, 64, 128}
	schedules = []vm.Schedule{vm.InOrder, vm.Reversed, vm.Random, vm.Starving}
)

func newDevice(config vm.Config) *vm.Device {
	config.Info.Limits, config.Strict = device.Baseline(), true
	if config.Width == 0 {
		config.Width = 32
	}
	return vm.New(config)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A probe is a small kernel. Its body sees t, the local index, and g, the
// workgroup, and three buffers: input, output and counters.
type probe struct {
	declarations, body string
	subgroups          bool // the body also sees lane and width
	size, groups       int
	input              []uint32
	outputWords        int
}

const counterWords = 16

func (p probe) shader() *device.Shader {
	parameters := ""
	if p.subgroups {
		parameters = "@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32"
	}
	source := fmt.Sprintf(`struct Params { first: u32, pair: vec2<u32>, rows: array<vec4<u32>, 3> }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
@group(0) @binding(3) var<storage, read_write> counters: array<atomic<u32>>;
%s
@compute @workgroup_size(%d)
fn main(@builtin(local_invocation_index) t: u32, @builtin(workgroup_id) group: vec3<u32>, %s) {
let g = group.x;
%s
}`, p.declarations, p.size, parameters, p.body)
	return &device.Shader{
		Name: "probe", Source: source,
		Bindings: [device.MaxBindings]device.Access{device.Read, device.ReadWrite, device.ReadWrite},
	}
}

// step leaves the output unwritten, and clears the counters.
func (p probe) step(t *testing.T, d device.Device) (device.Step, error) {
	t.Helper()
	kernel, err := d.Compile(p.shader())
	if err != nil {
		return device.Step{}, err
	}
	step := device.Step{Kernel: kernel, Groups: max(p.groups, 1)}
	for i := range step.Params {
		step.Params[i] = uint32(100 + i)
	}
	for i, words := range []int{max(len(p.input), 1), max(p.outputWords, p.size*step.Groups), counterWords} {
		step.Bindings[i] = device.Span{Buffer: must(d.Allocate(words)), Words: words}
	}
	return step, d.Upload(t.Context(),
		device.Transfer{Buffer: step.Bindings[0].Buffer, Host: p.input},
		device.Transfer{Buffer: step.Bindings[2].Buffer, Host: make([]uint32, counterWords)})
}

func (p probe) run(t *testing.T, d device.Device) ([]uint32, error) {
	t.Helper()
	step, err := p.step(t, d)
	if err != nil {
		return nil, err
	}
	if err := d.Run(t.Context(), []device.Step{step}); err != nil {
		return nil, err
	}
	output := make([]uint32, step.Bindings[1].Words)
	return output, d.Download(t.Context(), device.Transfer{Buffer: step.Bindings[1].Buffer, Host: output})
}

func (p probe) output(t *testing.T, d device.Device) []uint32 {
	t.Helper()
	output, err := p.run(t, d)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// markedLines returns the lines of the source that end in "// here".
func (p probe) markedLines() []int {
	var marked []int
	for i, line := range strings.Split(p.shader().Source, "\n") {
		if strings.HasSuffix(line, "// here") {
			marked = append(marked, i+1)
		}
	}
	return marked
}

func wantFault(t *testing.T, err error, kind vm.FaultKind) []vm.Site {
	t.Helper()
	fault, ok := errors.AsType[*vm.Fault](err)
	if !ok || fault.Kind != kind {
		t.Fatalf("got %v, want a fault of kind %d", err, kind)
	}
	return fault.Sites
}

func linesOf(sites []vm.Site) []int {
	var lines []int
	for _, site := range sites {
		lines = append(lines, site.Line)
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
