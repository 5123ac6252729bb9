package webgpu

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// A transfer is the upload or download in progress. It is cut into chunks, each
// of which passes through one staging buffer. The slices are reused.
type transfer struct {
	ring   *staging
	words  int
	chunks []chunk
	parts  []part

	// How many chunks have reached each stage of the transfer loop.
	requested, copying, finished int

	undo    undoLog // of a download, for all chunks but the last
	copiers copiers
	left    [maxStagingBuffers]atomic.Int32 // by staging buffer: pieces still to be copied
}

type chunk struct {
	firstPart, endPart int
	words              int
	staging            int        // index in the ring
	commands           api.Handle // the copy on the device, from its recording until it is queued
}

// A part is the share of one device.Transfer in one chunk.
type part struct {
	host                  []uint32
	buffer                api.Handle
	offset, stagingOffset int
}

func (t *transfer) isUpload() bool { return t.ring.mode == api.MapWrite }

// Upload copies host words to the device. A small one costs no submit: it goes
// with the next.
func (d *Device) Upload(ctx context.Context, list ...device.Transfer) error {
	if err := d.enter(ctx); err != nil {
		return err
	}
	defer d.endTransfer()
	if d.queue.queued+len(d.queue.held) == 0 {
		d.up.next = 0 // none is busy, so keep to those that are already allocated
	}
	if err := d.beginTransfer(&d.up, list); err != nil {
		return err
	}
	return d.transferLoop(ctx)
}

// Download copies words to the host: all of them or, on an error, none.
func (d *Device) Download(ctx context.Context, list ...device.Transfer) error {
	if err := d.enter(ctx); err != nil {
		return err
	}
	defer d.endTransfer()
	d.down.next = 0
	if err := d.beginTransfer(&d.down, list); err != nil {
		return err
	}
	t := &d.transfer
	if t.words == 0 {
		return d.drain(ctx)
	}
	for i := range t.chunks {
		if err := d.recordChunk(&t.chunks[i]); err != nil {
			return err
		}
	}
	undoable := t.words
	for _, p := range t.parts[t.chunks[len(t.chunks)-1].firstPart:] {
		undoable -= len(p.host)
	}
	t.undo = newUndoLog(undoable)

	err := d.transferLoop(ctx)
	t.copiers.stop()
	if t.copying == len(t.chunks) {
		return nil // every word has arrived, whatever became of the device since
	}
	t.undo.restore(t.parts)
	return err
}

// beginTransfer checks the list, packs it into chunks and finds them staging.
func (d *Device) beginTransfer(ring *staging, list []device.Transfer) error {
	t := &d.transfer
	t.ring = ring
	for i, next := range list {
		at, err := d.checkSpan(device.Span{Buffer: next.Buffer, Offset: next.Offset, Words: len(next.Host)})
		if err != nil {
			return fmt.Errorf("%w: transfer %d: %w", errInvalid, i, err)
		}
		t.pack(next.Host, at)
	}
	for i := range t.chunks {
		c := &t.chunks[i]
		c.staging = ring.next
		ring.next = (ring.next + 1) % transfers.buffers
		if err := d.growStaging(ring, c.staging, c.words); err != nil {
			return err
		}
	}
	return nil
}

func (t *transfer) pack(host []uint32, at span) {
	const lineWords = 16 // parts start on a cache line
	t.words += len(host)
	for len(host) > 0 {
		if len(t.chunks) == 0 || t.chunks[len(t.chunks)-1].words == transfers.chunkWords {
			t.chunks = append(t.chunks, chunk{firstPart: len(t.parts)})
		}
		c := &t.chunks[len(t.chunks)-1]
		n := min(len(host), transfers.chunkWords-c.words)
		t.parts = append(t.parts, part{host[:n], at.buffer.handle, at.offset, c.words})
		c.endPart = len(t.parts)
		c.words += (n + lineWords - 1) / lineWords * lineWords
		host, at.offset = host[n:], at.offset+n
	}
}

// recordChunk records the copy between a chunk's staging and device buffers.
func (d *Device) recordChunk(c *chunk) error {
	t := &d.transfer
	encoder, err := d.c.NewEncoder()
	if err != nil {
		return err
	}
	staged := t.ring.buffers[c.staging].handle
	for _, p := range t.parts[c.firstPart:c.endPart] {
		if t.isUpload() {
			d.c.Copy(encoder, p.buffer, p.offset, staged, p.stagingOffset, len(p.host))
		} else {
			d.c.Copy(encoder, staged, p.stagingOffset, p.buffer, p.offset, len(p.host))
		}
	}
	c.commands, err = d.c.Finish(encoder)
	return err
}

// endTransfer undoes what a failure left half done, lets go of the host's
// slices, and ends the call.
func (d *Device) endTransfer() {
	t := &d.transfer
	t.copiers.stop()
	t.undo.release()
	if abandoned := t.chunks[t.finished:t.requested]; len(abandoned) > 0 && d.c.Lost() == nil {
		for _, c := range abandoned {
			d.c.Unmap(t.ring.buffers[c.staging].handle)
		}
		_ = d.c.Err() // from a buffer whose mapping had failed
	}
	for _, c := range t.chunks {
		d.c.Release(api.CommandBuffer, c.commands)
	}
	clear(t.parts)
	t.chunks, t.parts = t.chunks[:0], t.parts[:0]
	t.words, t.requested, t.copying, t.finished = 0, 0, 0, 0
	d.c.Leave()
}
