package webgpu_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/webgpu"
	"github.com/lanesort/lanesort/internal/webgpu/webgputest"
)

// mix sets dst[i] = dst[i]*31 + src[i] + p.add, so a result shows the order of
// the steps and the parameters that each saw. Binding 2 is declared but unused.
var mix = &device.Shader{
	Name:     "mix",
	Bindings: [device.MaxBindings]device.Access{device.Read, device.Unbound, device.ReadWrite},
	Source: `
struct Params { add: u32 }
@group(0) @binding(0) var<uniform> p: Params;
@group(0) @binding(1) var<storage, read> src: array<u32>;
@group(0) @binding(3) var<storage, read_write> dst: array<u32>;
@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < arrayLength(&dst) { dst[id.x] = dst[id.x] * 31u + src[id.x] + p.add; }
}`,
}

func mixStep(k device.Kernel, dst, src device.Buffer, add uint32) device.Step {
	step := device.Step{Kernel: k, Params: device.Params{add}, Groups: (dst.Words() + 63) / 64}
	step.Bindings[0] = device.Span{Buffer: src, Words: src.Words()}
	step.Bindings[2] = device.Span{Buffer: dst, Words: dst.Words()}
	return step
}

func mixOnHost(dst, src []uint32, add uint32) {
	for i := range dst {
		dst[i] = dst[i]*31 + src[i] + add
	}
}

func eachDevice(t *testing.T, test func(*testing.T, device.Device)) {
	t.Helper()
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) { test(t, webgputest.Open(t, runtime)) })
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func randomWords(n int) []uint32 {
	words := make([]uint32, n)
	for i := range words {
		words[i] = rand.Uint32()
	}
	return words
}

func compile(tb testing.TB, d device.Device, shader *device.Shader) device.Kernel {
	tb.Helper()
	k, err := d.Compile(shader)
	must(tb, err)
	return k
}

func upload(tb testing.TB, d device.Device, words []uint32) device.Buffer {
	tb.Helper()
	b, err := d.Allocate(len(words))
	must(tb, err)
	must(tb, d.Upload(tb.Context(), device.Transfer{Buffer: b, Host: words}))
	return b
}

func expect(tb testing.TB, d device.Device, b device.Buffer, want []uint32) {
	tb.Helper()
	got := make([]uint32, len(want))
	must(tb, d.Download(tb.Context(), device.Transfer{Buffer: b, Host: got}))
	if slices.Equal(got, want) {
		return
	}
	for i := range got {
		if got[i] != want[i] {
			tb.Fatalf("word %d of %d is %#x, want %#x", i, len(want), got[i], want[i])
		}
	}
}

// Runs of many lengths, never waited for, fill and replace the parameter table
// and pass the bound on the queue.
func TestStepsRunInOrderWithTheirOwnParams(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		k := compile(t, d, mix)
		src, want := randomWords(50), randomWords(50)
		srcBuffer, dstBuffer := upload(t, d, src), upload(t, d, want)
		for _, n := range slices.Concat([]int{1, 0, 900, 900, 900, 3000}, slices.Repeat([]int{2}, 150)) {
			steps := make([]device.Step, n)
			for i := range steps {
				add := rand.Uint32() >> (i % 4 * 10) // some repeat
				steps[i] = mixStep(k, dstBuffer, srcBuffer, add)
				mixOnHost(want, src, add)
			}
			must(t, d.Run(t.Context(), steps))
			clear(steps)
		}
		expect(t, d, dstBuffer, want)
	})
}

func TestLargeRoundTrip(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		t.Logf("%+v", d.Info())
		words := randomWords(15<<20 + 3)
		expect(t, d, upload(t, d, words), words)
	})
}
