package webgpu

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

const (
	maxStagingBuffers = api.MapSlots / 2
	lineWords         = 16 // of a cache line, on which each part of a chunk starts
	minStagingWords   = 16 << 10
	// Up to this size, an upload's copy takes less time than a submit of its own.
	heldUploadWords = 128 << 10
)

// A transferTuning shapes the flow of data between host and device.
type transferTuning struct {
	chunkWords int // one staging buffer, and one submit
	buffers    int // staging buffers in each direction
	pieceWords int // what a goroutine copies at a time
	copiers    int // most goroutines that copy, the caller included
}

// The fastest of a search on an H200 with 16 cores. Smaller chunks pay for their
// submits, and larger ones overlap less. With a copier on every core, one that
// is pre-empted holds up the ring.
var transfers = transferTuning{chunkWords: 2 << 20, buffers: 6, pieceWords: 64 << 10, copiers: 14}

// staging is a ring of mappable buffers for one direction. Between transfers
// they are all unmapped.
type staging struct {
	mode, usage api.Usage
	firstSlot   int // of the device's map slots
	next        int // where the next transfer starts
	buffers     [maxStagingBuffers]stagingBuffer
}

type stagingBuffer struct {
	handle  api.Handle
	words   int
	heldFor int // the number of the submit that will read it
}

// growStaging makes sure that a staging buffer holds words.
func (d *Device) growStaging(ring *staging, index, words int) error {
	b := &ring.buffers[index]
	if b.words >= words {
		return nil
	}
	words = max(1<<bits.Len(uint(words-1)), minStagingWords)
	handle, err := d.c.NewBuffer(4*uint64(words), ring.mode|ring.usage)
	if err != nil {
		return err
	}
	d.c.Release(api.Buffer, b.handle)
	*b = stagingBuffer{handle: handle, words: words}
	return nil
}

// freeStaging frees all but the first few buffers of each ring.
func (d *Device) freeStaging(keep int) {
	for _, ring := range []*staging{&d.up, &d.down} {
		for _, b := range ring.buffers[keep:] {
			d.discard(b.handle)
		}
		clear(ring.buffers[keep:])
	}
}
