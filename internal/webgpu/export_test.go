package webgpu

import (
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
