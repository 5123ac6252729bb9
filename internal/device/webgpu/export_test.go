package webgpu

import (
	"context"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

var (
	ErrInvalid = errInvalid
	ErrClosed  = errClosed
)

// UseTinyChunks makes small transfers take the path of large ones.
func UseTinyChunks(t *testing.T) {
	usual := transfers
	t.Cleanup(func() { transfers = usual })
	transfers.chunkWords, transfers.pieceWords, transfers.buffers = 256, 48, 3
}

// BreakChunk returns a context that, when a download consults it, cancels the
// mapping of that chunk, as a device lost just then would.
func BreakChunk(ctx context.Context, dev device.Device, chunk int) context.Context {
	return &saboteur{Context: ctx, d: dev.(*Device), chunk: chunk}
}

type saboteur struct {
	context.Context
	d     *Device
	chunk int
	done  bool
}

// Nothing has polled since the request, so the mapping is still pending.
func (s *saboteur) Err() error {
	if t := &s.d.transfer; t.requested == s.chunk+1 && !s.done {
		s.done = true
		s.d.c.Unmap(s.d.down.buffers[t.chunks[s.chunk].staging].handle)
	}
	return nil
}

// Usage is what a Device holds, and how often it has submitted.
type Usage struct{ BindGroups, StagingWords, Queued, Submits int }

func UsageOf(dev device.Device) Usage {
	d := dev.(*Device)
	usage := Usage{BindGroups: len(d.groups), Queued: d.queue.queued, Submits: d.queue.submits}
	for i := range maxStagingBuffers {
		usage.StagingWords += d.up.buffers[i].words + d.down.buffers[i].words
	}
	return usage
}

const (
	HeadStartDispatches, HeadStartWords = headStartDispatches, headStartWords
	MaxQueued                           = maxQueued
	MaxCachedGroups                     = maxCachedGroups
)

func StagingShape() (buffers, words int) { return transfers.buffers, transfers.chunkWords }

// A tap stands between a Device and its runtime.
type tap struct {
	api.Device
	recorded int // dispatches
	failAt   int // the count of dispatches from which recordings fail, if not zero
}

func tapOf(dev device.Device) *tap {
	d := dev.(*Device)
	if _, ok := d.c.(*tap); !ok {
		d.c = &tap{Device: d.c}
	}
	return d.c.(*tap)
}

func (t *tap) Pass(encoder api.Handle, dispatches []api.Dispatch) {
	t.recorded += len(dispatches)
	t.Device.Pass(encoder, dispatches)
}

func (t *tap) Finish(encoder api.Handle) (api.Handle, error) {
	commands, err := t.Device.Finish(encoder)
	if t.failAt > 0 && t.recorded >= t.failAt {
		t.Release(api.CommandBuffer, commands)
		return 0, device.ErrOutOfMemory
	}
	return commands, err
}

// FailRecording fails the recording that holds the nth dispatch from now.
func FailRecording(dev device.Device, n int) { tapOf(dev).failAt = tapOf(dev).recorded + n }

// Saved returns how many host words the download in progress has kept for undoing.
func Saved(dev device.Device) (words int) {
	t := &dev.(*Device).transfer
	for i := range t.pieces {
		if p := &t.pieces[i]; slices.Equal(p.old, p.host) {
			words += len(p.old)
		}
	}
	return words
}

// WhileWaiting calls f, once, when a transfer first has nothing to do. No mapping
// completes before that.
func WhileWaiting(dev device.Device, f func()) {
	d := dev.(*Device)
	d.c = &stall{d.c, f}
}

type stall struct {
	api.Device
	f func()
}

func (s *stall) MapState(slot int) api.MapState {
	if s.f != nil {
		return api.MapPending
	}
	return s.Device.MapState(slot)
}

func (s *stall) Pause(eager bool) {
	if s.f != nil {
		s.f()
		s.f = nil
	}
	s.Device.Pause(eager)
}
