package webgpu_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

// mix sets dst[i] = dst[i]*31 + src[i] + p.add, so a result shows the order of
// the steps and the parameters that each saw. Binding 2 is left out.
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
			if queued := webgpu.UsageOf(d).Queued; queued > webgpu.MaxQueued {
				t.Fatalf("%d submits are in flight", queued)
			}
		}
		expect(t, d, dstBuffer, want)
	})
}

func TestIndirectGridReplacesGroups(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		k := compile(t, d, mix)
		src, want := randomWords(256), randomWords(256)
		srcBuffer, dstBuffer := upload(t, d, src), upload(t, d, want)
		grids := upload(t, d, []uint32{99, 0, 1, 1, 3, 1, 1})
		steps := []device.Step{mixStep(k, dstBuffer, srcBuffer, 5), mixStep(k, dstBuffer, srcBuffer, 7), mixStep(k, dstBuffer, srcBuffer, 9)}
		steps[0].Indirect = device.Span{Buffer: grids, Offset: 1, Words: 3}
		steps[1].Indirect = device.Span{Buffer: grids, Offset: 4, Words: 3}
		steps[2].Groups = 0
		must(t, d.Run(t.Context(), steps))
		mixOnHost(want[:3*64], src, 7)
		expect(t, d, dstBuffer, want)
	})
}

func TestShaderNeedNotUseItsBindings(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		k := compile(t, d, &device.Shader{
			Bindings: [device.MaxBindings]device.Access{0: device.Read, 7: device.ReadWrite},
			Source: `@group(0) @binding(8) var<storage, read_write> out: array<u32>;
				@compute @workgroup_size(1) fn main() { out[0] = arrayLength(&out); }`,
		})
		align := d.Info().Limits.BindingAlign / 4
		want := make([]uint32, align+9)
		unused, out := upload(t, d, want), upload(t, d, want)
		step := device.Step{Kernel: k, Groups: 1}
		step.Bindings[0] = device.Span{Buffer: unused, Words: 1}
		step.Bindings[7] = device.Span{Buffer: out, Offset: align, Words: 5}
		must(t, d.Run(t.Context(), []device.Step{step}))
		want[align] = 5
		expect(t, d, out, want)
	})
}

// Handles are addresses, and get reused: a stale bind group would show here.
func TestReleaseWhileQueued(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		want := randomWords(100)
		dst := upload(t, d, want)
		for round := range uint32(10) {
			src := randomWords(len(want))
			k, srcBuffer := compile(t, d, mix), upload(t, d, src)
			upload(t, d, src).Release() // its copy is not even submitted
			must(t, d.Run(t.Context(), []device.Step{mixStep(k, dst, srcBuffer, round)}))
			k.Release()
			srcBuffer.Release()
			mixOnHost(want, src, round)
			if groups := webgpu.UsageOf(d).BindGroups; groups != 0 {
				t.Fatalf("%d bind groups outlive their buffer", groups)
			}
		}
		expect(t, d, dst, want)
	})
}

func TestBindGroupCacheIsBounded(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		const perRun = 500
		k := compile(t, d, mix)
		src, want := randomWords(webgpu.MaxCachedGroups+3*perRun), randomWords(1)
		srcBuffer, dstBuffer := upload(t, d, src), upload(t, d, want)
		var steps []device.Step
		for words := range src {
			steps = append(steps, mixStep(k, dstBuffer, srcBuffer, 1))
			steps[len(steps)-1].Bindings[0].Words = words + 1
			if len(steps) == perRun {
				must(t, d.Run(t.Context(), steps))
				for range steps {
					mixOnHost(want, src, 1)
				}
				steps = steps[:0]
			}
			if groups := webgpu.UsageOf(d).BindGroups; groups > webgpu.MaxCachedGroups+perRun {
				t.Fatalf("%d bind groups are cached", groups)
			}
		}
		expect(t, d, dstBuffer, want)
	})
}

func TestRunDoesNotAllocate(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		k := compile(t, d, mix)
		src, dst := upload(t, d, randomWords(9)), upload(t, d, randomWords(9))
		steps := slices.Repeat([]device.Step{mixStep(k, dst, src, 0)}, 20)
		ctx := t.Context()
		allocs := testing.AllocsPerRun(100, func() {
			steps[0].Params[0]++
			must(t, d.Run(ctx, steps))
			must(t, d.Wait())
		})
		if allocs != 0 && !raceEnabled {
			t.Errorf("%v allocations per Run", allocs)
		}
	})
}

func TestLargestBufferBinds(t *testing.T) {
	if testing.Short() {
		t.Skip("allocates the largest buffer")
	}
	eachDevice(t, func(t *testing.T, d device.Device) {
		k := compile(t, d, &device.Shader{
			Bindings: [device.MaxBindings]device.Access{device.ReadWrite},
			Source: `@group(0) @binding(1) var<storage, read_write> out: array<u32>;
				@compute @workgroup_size(1) fn main() { out[arrayLength(&out) - 1u] = arrayLength(&out); }`,
		})
		words := int(d.Info().Limits.BindingBytes / 4)
		b, err := d.Allocate(words)
		must(t, err)
		step := device.Step{Kernel: k, Groups: 1}
		step.Bindings[0] = device.Span{Buffer: b, Words: words}
		must(t, d.Run(t.Context(), []device.Step{step}))
		last := []uint32{0}
		must(t, d.Download(t.Context(), device.Transfer{Buffer: b, Offset: words - 1, Host: last}))
		if int(last[0]) != words {
			t.Errorf("the last word is %d, want %d", last[0], words)
		}
	})
}

func TestLargeRunGetsAHeadStart(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		k, src, want := compile(t, d, mix), randomWords(webgpu.HeadStartWords), randomWords(9)
		srcBuffer, dstBuffer := upload(t, d, src), upload(t, d, want)
		run := func(dispatches int) (submits int, err error) {
			must(t, d.Wait())
			before, steps := webgpu.UsageOf(d).Submits, []device.Step(nil)
			for range dispatches {
				add := rand.Uint32()
				steps = append(steps, mixStep(k, dstBuffer, srcBuffer, add))
				mixOnHost(want, src, add)
			}
			err = d.Run(t.Context(), steps)
			return webgpu.UsageOf(d).Submits - before, err
		}
		for dispatches, wantSubmits := range map[int]int{webgpu.HeadStartDispatches - 1: 1, webgpu.HeadStartDispatches: 2} {
			if submits, err := run(dispatches); err != nil || submits != wantSubmits {
				t.Errorf("%d dispatches took %d submits: %v", dispatches, submits, err)
			}
			expect(t, d, dstBuffer, want)
		}

		webgpu.FailRecording(d, webgpu.HeadStartDispatches)
		_, err := run(webgpu.HeadStartDispatches)
		later := d.Download(t.Context(), device.Transfer{Buffer: dstBuffer, Host: want})
		if !errors.Is(err, device.ErrLost) || !errors.Is(later, device.ErrLost) {
			t.Errorf("half a run gave %v, and then %v", err, later)
		}
	})
}

func TestEachDeviceHasItsOwnSeed(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		if a, b := webgputest.Open(t, runtime).Info().Seed, webgputest.Open(t, runtime).Info().Seed; a == b {
			t.Errorf("both are %#x", a)
		}
	})
}
