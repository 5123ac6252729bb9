package webgpu

import (
	"context"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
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
	MaxQueued       = maxQueued
	MaxCachedGroups = maxCachedGroups
)

func StagingShape() (buffers, words int) { return transfers.buffers, transfers.chunkWords }
