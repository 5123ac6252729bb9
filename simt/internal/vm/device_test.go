package vm_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

func upload(t *testing.T, d device.Device, words ...uint32) device.Span {
	t.Helper()
	buffer := must(d.Allocate(len(words)))
	check(d.Upload(t.Context(), device.Transfer{Buffer: buffer, Host: words}))
	return device.Span{Buffer: buffer, Words: len(words)}
}

func TestBindingRules(t *testing.T) {
	p := probe{size: 1, outputWords: 256, body: "output[0] = 1u;"}
	for name, spoil := range map[string]func(device.Device, *device.Step){
		"missing":          func(_ device.Device, s *device.Step) { s.Bindings[0] = device.Span{} },
		"empty":            func(_ device.Device, s *device.Step) { s.Bindings[0].Words = 0 },
		"too long":         func(_ device.Device, s *device.Step) { s.Bindings[1].Words++ },
		"misaligned":       func(_ device.Device, s *device.Step) { s.Bindings[1].Offset, s.Bindings[1].Words = 4, 4 },
		"released buffer":  func(_ device.Device, s *device.Step) { s.Bindings[1].Buffer.Release() },
		"released kernel":  func(_ device.Device, s *device.Step) { s.Kernel.Release() },
		"another device's": func(_ device.Device, s *device.Step) { s.Bindings[0] = upload(t, newDevice(vm.Config{}), 1) },
		"written twice":    func(_ device.Device, s *device.Step) { s.Bindings[2] = s.Bindings[1] },
		"read and written": func(_ device.Device, s *device.Step) {
			s.Bindings[1].Words = 64
			s.Bindings[0] = device.Span{Buffer: s.Bindings[1].Buffer, Offset: 64, Words: 64}
		},
		"indirect and written": func(_ device.Device, s *device.Step) { s.Indirect = s.Bindings[2] },
		"short indirect":       func(d device.Device, s *device.Step) { s.Indirect = upload(t, d, 1, 1) },
		"indirect grid":        func(d device.Device, s *device.Step) { s.Indirect = upload(t, d, 1, 2, 1) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDevice(vm.Config{})
			step := must(p.step(t, d))
			spoil(d, &step)
			wantFault(t, d.Run(t.Context(), []device.Step{step}), vm.InvalidDispatch)
		})
	}
}

func TestBindingMustHoldItsType(t *testing.T) {
	d := newDevice(vm.Config{})
	shader := probe{size: 1, declarations: "@group(0) @binding(4) var<storage> table: array<u32, 3>;", body: "_ = table[2];"}.shader()
	_, err := d.Compile(shader)
	wantFault(t, err, vm.InvalidShader)

	shader.Bindings = [device.MaxBindings]device.Access{3: device.Read}
	step := device.Step{Kernel: must(d.Compile(shader)), Groups: 1}
	step.Bindings[3] = upload(t, d, 1, 2)
	wantFault(t, d.Run(t.Context(), []device.Step{step}), vm.InvalidDispatch)
}

func TestIndirectDispatch(t *testing.T) {
	d := newDevice(vm.Config{})
	step := must(probe{size: 1}.step(t, d))
	step.Indirect = upload(t, d, 3, 1, 1, 5, 0, 1, 70000, 1, 1)
	for _, offset := range []int{0, 3} {
		step.Indirect.Offset = offset
		check(d.Run(t.Context(), []device.Step{step}))
		if got := d.Counters().Kernels["probe"].Workgroups; got != 3 {
			t.Errorf("%d workgroups have run, want 3", got)
		}
	}
	step.Indirect.Offset = 6
	wantFault(t, d.Run(t.Context(), []device.Step{step}), vm.LimitExceeded)
	step.Indirect = device.Span{Buffer: must(d.Allocate(3))}
	wantFault(t, d.Run(t.Context(), []device.Step{step}), vm.Uninitialized)
}

func TestLaterStepsSeeEarlierOnes(t *testing.T) {
	d := newDevice(vm.Config{})
	first := must(probe{size: 64, groups: 2, body: "output[g * 64u + t] = t;"}.step(t, d))
	second := first
	second.Kernel = must(d.Compile(probe{size: 64, body: "output[127u - g * 64u - t] += 1u;"}.shader()))
	if err := d.Run(t.Context(), []device.Step{first, second, second}); err != nil {
		t.Fatal(err)
	}
	got := make([]uint32, 2)
	check(d.Download(t.Context(), device.Transfer{Buffer: first.Bindings[1].Buffer, Offset: 63, Host: got}))
	if want := []uint32{65, 2}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFailedDownloadWritesNothing(t *testing.T) {
	d := newDevice(vm.Config{})
	buffer, host := upload(t, d, 7).Buffer, make([]uint32, 3)
	err := d.Download(t.Context(), device.Transfer{Buffer: buffer, Host: host[:1]}, device.Transfer{Buffer: buffer, Host: host[1:]})
	wantFault(t, err, vm.OutOfBounds)
	if host[0] != 0 {
		t.Error("the first transfer was made")
	}
}

func TestMemoryLimit(t *testing.T) {
	d := newDevice(vm.Config{MemoryBytes: 100})
	buffer := must(d.Allocate(20))
	if _, err := d.Allocate(6); !errors.Is(err, device.ErrOutOfMemory) {
		t.Errorf("got %v, want ErrOutOfMemory", err)
	}
	buffer.Release()
	buffer.Release()
	must(d.Allocate(6))
	if c := d.Counters(); c.Bytes != 24 || c.PeakBytes != 80 {
		t.Errorf("%d bytes now and %d at most, want 24 and 80", c.Bytes, c.PeakBytes)
	}
}

func TestCancellationEndsEveryGoroutine(t *testing.T) {
	d := newDevice(vm.Config{StepBudget: 1 << 30})
	step := must(probe{size: 256, groups: 9, body: "for (var i = 0u; t < 999u; i++) {}"}.step(t, d))
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	before := runtime.NumGoroutine()
	if err := d.Run(ctx, []device.Step{step}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
	if after := runtime.NumGoroutine(); after > before+1 { // the timer's may linger
		t.Errorf("%d goroutines before, %d after", before, after)
	}
}
