package webgpu

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/webgpu/capi"
)

const (
	maxStagingBuffers = capi.MapSlots / 2
	minStagingWords   = 16 << 10
)

// A transferTuning shapes the flow of data between host and device.
type transferTuning struct {
	chunkWords int // one staging buffer, and one submit
	buffers    int // staging buffers in each direction
	pieceWords int // what a goroutine copies at a time
	copiers    int // most goroutines that copy, the caller included
	copy       func(dst, src []uint32)
}

var transfers = transferTuning{chunkWords: 2 << 20, buffers: 6, pieceWords: 64 << 10, copiers: 16, copy: func(dst, src []uint32) { copy(dst, src) }}

// staging is a ring of mappable buffers for one direction. Between transfers
// they are all unmapped.
type staging struct {
	mode, usage capi.Usage
	firstSlot   int // of the device's map slots
	next        int // where the next transfer starts
	buffers     [maxStagingBuffers]stagingBuffer
}

type stagingBuffer struct {
	handle  capi.Handle
	words   int
	heldFor int // the number of the submit that will read it
}

// growStaging makes sure that a staging buffer holds words.
func (d *Device) growStaging(ring *staging, b *stagingBuffer, words int) error {
	if b.words >= words {
		return nil
	}
	words = max(1<<bits.Len(uint(words-1)), minStagingWords)
	handle, err := d.c.NewBuffer(4*uint64(words), ring.mode|ring.usage)
	if err != nil {
		return err
	}
	d.c.Release(capi.BufferRelease, b.handle)
	*b = stagingBuffer{handle: handle, words: words}
	return nil
}

func (d *Device) freeStaging() {
	for _, ring := range []*staging{&d.up, &d.down} {
		for i, b := range ring.buffers {
			d.discard(b.handle)
			ring.buffers[i] = stagingBuffer{}
		}
	}
}
