package drivertest

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/device"
)

// A suite is one device, shared by all the drivers of a suite so that each kernel
// is compiled once.
type suite struct {
	dev     device.Device
	kernels map[string]device.Kernel // by source
}

// A spy is one driver's view of a suite. It counts what the driver does, and can
// make any of it fail.
type spy struct {
	*suite
	info device.Info
	// before, if not nil, is called ahead of each compilation, allocation,
	// transfer and dispatch. If it returns an error, that fails in its place.
	before   func(event string) error
	capacity int64 // bytes, if not zero
	// skips, if not nil, picks the shaders whose dispatches are dropped in silence.
	skips func(*device.Shader) bool

	events     map[string]int
	buffers    map[*spyBuffer]struct{}
	live, peak int64 // bytes
	trims      atomic.Int64
	closed     bool
	busy       atomic.Bool
	steps      []device.Step
}

type spyBuffer struct {
	device.Buffer
	spy *spy
}

type sharedKernel struct {
	device.Kernel
	skipped bool
}

func (sharedKernel) Release() {}

func (b *suite) spy() *spy {
	return &spy{suite: b, info: b.dev.Info(), events: map[string]int{}, buffers: map[*spyBuffer]struct{}{}}
}

// enter panics on a call that no device allows.
func (s *spy) enter() {
	if s.busy.Swap(true) || s.closed {
		panic("the device is in use on another goroutine, or closed")
	}
}

func (s *spy) leave() { s.busy.Store(false) }

func (s *spy) note(event string) error {
	s.events[event]++
	if s.before == nil {
		return nil
	}
	return s.before(event)
}

// noteUnlessProbe keeps probes apart, which would pass for a job's own work.
func (s *spy) noteUnlessProbe(event string, probe bool) error {
	if probe {
		event = "probe " + event
	}
	return s.note(event)
}

func (s *spy) Info() device.Info { return s.info }

func (s *spy) Compile(shader *device.Shader) (device.Kernel, error) {
	s.enter()
	defer s.leave()
	if err := s.note("compile"); err != nil {
		return nil, err
	}
	if s.kernels[shader.Source] == nil {
		kernel, err := s.dev.Compile(shader)
		if err != nil {
			return nil, err
		}
		s.kernels[shader.Source] = kernel
	}
	return sharedKernel{s.kernels[shader.Source], s.skips != nil && s.skips(shader)}, nil
}

func (s *spy) Allocate(words int) (device.Buffer, error) {
	s.enter()
	defer s.leave()
	if err := s.note("allocate"); err != nil {
		return nil, err
	}
	bytes := 4 * int64(words)
	if bytes > s.info.Limits.BindingBytes {
		panic(fmt.Sprintf("a buffer of %d bytes is past the limit", bytes))
	}
	if s.capacity > 0 && s.live+bytes > s.capacity {
		return nil, device.ErrOutOfMemory
	}
	buffer, err := s.dev.Allocate(words)
	if err != nil {
		return nil, err
	}
	s.live += bytes
	s.peak = max(s.peak, s.live)
	tracked := &spyBuffer{buffer, s}
	s.buffers[tracked] = struct{}{}
	return tracked, nil
}

func (b *spyBuffer) Release() {
	b.spy.live -= 4 * int64(b.spy.unwrap(b).Words())
	delete(b.spy.buffers, b)
	b.Buffer.Release()
}

func (s *spy) unwrap(buffer device.Buffer) device.Buffer {
	if buffer == nil {
		return nil
	}
	tracked := buffer.(*spyBuffer)
	if _, ok := s.buffers[tracked]; !ok {
		panic("a buffer was released, or belongs to another device")
	}
	return tracked.Buffer
}

func (s *spy) Upload(ctx context.Context, transfers ...device.Transfer) error {
	return s.transfer(ctx, "upload", transfers, s.dev.Upload)
}

func (s *spy) Download(ctx context.Context, transfers ...device.Transfer) error {
	return s.transfer(ctx, "download", transfers, s.dev.Download)
}

func (s *spy) transfer(ctx context.Context, event string, transfers []device.Transfer, move func(context.Context, ...device.Transfer) error) error {
	s.enter()
	defer s.leave()
	var inner []device.Transfer
	for _, transfer := range transfers {
		if err := s.noteUnlessProbe(event, len(transfer.Host) == 1); err != nil {
			return err
		}
		transfer.Buffer = s.unwrap(transfer.Buffer)
		inner = append(inner, transfer)
	}
	return move(ctx, inner...)
}

// Run runs the steps that come before one that is made to fail.
func (s *spy) Run(ctx context.Context, steps []device.Step) (failure error) {
	s.enter()
	defer s.leave()
	s.steps = s.steps[:0]
	for _, step := range steps {
		if failure = s.noteUnlessProbe("dispatch", step.Probe); failure != nil {
			break
		}
		if step.Kernel.(sharedKernel).skipped {
			s.events["skip"]++
			continue
		}
		step.Kernel = step.Kernel.(sharedKernel).Kernel
		step.Indirect.Buffer = s.unwrap(step.Indirect.Buffer)
		for i := range step.Bindings {
			step.Bindings[i].Buffer = s.unwrap(step.Bindings[i].Buffer)
		}
		s.steps = append(s.steps, step)
	}
	if err := s.dev.Run(ctx, s.steps); err != nil {
		return err
	}
	return failure
}

func (s *spy) Wait() error {
	s.enter()
	defer s.leave()
	return s.dev.Wait()
}

func (s *spy) Trim() {
	s.enter()
	defer s.leave()
	s.trims.Add(1)
	s.dev.Trim()
}

func (s *spy) Close() error {
	s.enter()
	defer s.leave()
	for buffer := range s.buffers {
		buffer.Release()
	}
	s.closed = true
	return nil
}
