package webgpu_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

func TestBadStepsAreRefused(t *testing.T) {
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		d, other := webgputest.Open(t, runtime), webgputest.Open(t, runtime)
		words := randomWords(200)
		k, src, dst := compile(t, d, mix), upload(t, d, words), upload(t, d, words)
		goneKernel, goneBuffer := compile(t, d, mix), upload(t, d, words)
		for range 2 {
			goneKernel.Release()
			goneBuffer.Release()
		}
		for _, c := range []struct {
			says  string
			spoil func(*device.Step)
		}{
			{"kernel is missing", func(s *device.Step) { s.Kernel = nil }},
			{"released", func(s *device.Step) { s.Kernel = goneKernel }},
			{"another device's", func(s *device.Step) { s.Kernel = compile(t, other, mix) }},
			{"buffer is missing", func(s *device.Step) { s.Bindings[0] = device.Span{} }},
			{"was released", func(s *device.Step) { s.Bindings[0].Buffer = goneBuffer }},
			{"another device's", func(s *device.Step) { s.Bindings[0].Buffer = upload(t, other, words) }},
			{"empty", func(s *device.Step) { s.Bindings[2].Words = 0 }},
			{"outside", func(s *device.Step) { s.Bindings[2].Words++ }},
			{"outside", func(s *device.Step) { s.Bindings[2].Words = -1 }},
			{"outside", func(s *device.Step) { s.Bindings[2].Offset = -64 }},
			{"outside", func(s *device.Step) { s.Bindings[2].Offset = math.MaxInt &^ 63 }},
			{"multiple", func(s *device.Step) { s.Bindings[2].Offset, s.Bindings[2].Words = 1, 1 }},
			{"read-only", func(s *device.Step) { s.Bindings[0].Buffer = dst }},
			{"read-only", func(s *device.Step) { s.Indirect = device.Span{Buffer: dst, Words: 3} }},
			{"outside", func(s *device.Step) { s.Indirect = device.Span{Buffer: src, Offset: 198, Words: 2} }},
			{"was released", func(s *device.Step) { s.Indirect = device.Span{Buffer: goneBuffer, Words: 3} }},
			{"workgroups", func(s *device.Step) { s.Groups = -1 }},
			{"workgroups", func(s *device.Step) { s.Groups = d.Info().Limits.DispatchGroups + 1 }},
		} {
			steps := []device.Step{mixStep(k, dst, src, 1), mixStep(k, dst, src, 2)}
			c.spoil(&steps[1])
			if err := d.Run(t.Context(), steps); !errors.Is(err, webgpu.ErrInvalid) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("got %v, want a refusal that says %q", err, c.says)
			}
		}
		expect(t, d, dst, words)

		must(t, d.Run(t.Context(), []device.Step{mixStep(k, dst, src, 1)}))
		mixOnHost(words, words, 1)
		expect(t, d, dst, words)
	})
}

// Only the native runtime notices that this shader needs four words. Submitting the
// command buffer that it rejects would abort.
func TestRejectedPassIsNotSubmitted(t *testing.T) {
	d := webgputest.Open(t, webgpu.Native)
	k := compile(t, d, &device.Shader{
		Bindings: [device.MaxBindings]device.Access{device.ReadWrite},
		Source: `@group(0) @binding(1) var<storage, read_write> out: array<u32, 4>;
				@compute @workgroup_size(1) fn main() { out[0] = 1u; }`,
	})
	words := randomWords(2)
	b := upload(t, d, words)
	step := device.Step{Kernel: k, Groups: 1}
	step.Bindings[0] = device.Span{Buffer: b, Words: 2}
	if err := d.Run(t.Context(), []device.Step{step}); err == nil {
		t.Error("a binding that is too short was accepted")
	}
	expect(t, d, b, words)
}

func TestBadShadersAreRefused(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		for name, shader := range map[string]*device.Shader{
			"nil":            nil,
			"empty":          {},
			"NUL":            {Source: mix.Source + "\x00", Bindings: mix.Bindings},
			"syntax":         {Source: "fn main( {"},
			"no entry point": {Source: "fn other() {}"},
			"wrong layout":   {Source: mix.Source},
			"huge workgroup": {Source: "@compute @workgroup_size(8192) fn main() {}"},
		} {
			if _, err := d.Compile(shader); err == nil {
				t.Errorf("%s: compiled", name)
			}
		}
		compile(t, d, mix)
	})
}

func TestBadSizesAndTransfersAreRefused(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		for _, words := range []int{-1, int(d.Info().Limits.BindingBytes/4) + 1, math.MaxInt} {
			if _, err := d.Allocate(words); !errors.Is(err, webgpu.ErrInvalid) {
				t.Errorf("allocating %d words: %v", words, err)
			}
		}
		if b := upload(t, d, nil); b.Words() != 1 {
			t.Errorf("an empty buffer has %d words", b.Words())
		}

		words := randomWords(8)
		b, gone := upload(t, d, words), upload(t, d, words)
		gone.Release()
		for _, bad := range []device.Transfer{
			{Host: make([]uint32, 1)},
			{Buffer: gone, Host: make([]uint32, 1)},
			{Buffer: b, Host: make([]uint32, 9)},
			{Buffer: b, Offset: 8, Host: make([]uint32, 1)},
			{Buffer: b, Offset: -1, Host: make([]uint32, 1)},
		} {
			good := device.Transfer{Buffer: b, Host: make([]uint32, 1)}
			for _, err := range []error{d.Upload(t.Context(), good, bad), d.Download(t.Context(), good, bad)} {
				if !errors.Is(err, webgpu.ErrInvalid) || good.Host[0] != 0 {
					t.Errorf("%+v: error %v, and the other transfer holds %#x", bad, err, good.Host[0])
				}
			}
		}
		expect(t, d, b, words)
	})
}

// everyCall returns the calls that can fail, on objects made now.
func everyCall(t *testing.T, d device.Device) (calls map[string]func() error, release func()) {
	t.Helper()
	host := randomWords(10)
	k, src, dst := compile(t, d, mix), upload(t, d, host), upload(t, d, host)
	run := func() error { return d.Run(t.Context(), []device.Step{mixStep(k, dst, src, 1)}) }
	must(t, run())
	must(t, d.Upload(t.Context(), device.Transfer{Buffer: dst, Host: host})) // left unsubmitted
	return map[string]func() error{
		"Compile":  func() error { _, err := d.Compile(mix); return err },
		"Allocate": func() error { _, err := d.Allocate(1); return err },
		"Upload":   func() error { return d.Upload(t.Context(), device.Transfer{Buffer: dst, Host: host}) },
		"Download": func() error { return d.Download(t.Context(), device.Transfer{Buffer: dst, Host: host}) },
		"Run":      run,
		"Wait":     d.Wait,
		"Trim":     func() error { src.Release(); d.Trim(); return d.Wait() },
	}, func() { k.Release(); src.Release() }
}

func TestUseAfterClose(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		calls, release := everyCall(t, d)
		must(t, d.Close())
		release()
		for name, call := range calls {
			if err := call(); !errors.Is(err, webgpu.ErrClosed) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

func TestOneBadShaderFailsItsBatch(t *testing.T) {
	eachDevice(t, func(t *testing.T, d device.Device) {
		compiler := d.(device.ParallelCompiler)
		bad := &device.Shader{Name: "bad", Source: "fn main() { nowhere(); }"}
		if _, err := compiler.CompileAll([]*device.Shader{mix, bad, mix}); err == nil || !strings.Contains(err.Error(), "nowhere") {
			t.Errorf("got %v", err)
		}
		kernels, err := compiler.CompileAll([]*device.Shader{mix, mix, mix})
		must(t, err)
		src, want := randomWords(9), randomWords(9)
		srcBuffer, dstBuffer := upload(t, d, src), upload(t, d, want)
		for _, k := range kernels {
			must(t, d.Run(t.Context(), []device.Step{mixStep(k, dstBuffer, srcBuffer, 1)}))
			mixOnHost(want, src, 1)
		}
		expect(t, d, dstBuffer, want)
	})
}
