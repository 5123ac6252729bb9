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

	copiers
	left [maxStagingBuffers]atomic.Int32 // by staging buffer: pieces still to be copied
}

type chunk struct {
	firstPart, endPart   int
	firstPiece, endPiece int
	words                int
	staging              int        // index in the ring
	commands             api.Handle // the copy on the device, from its recording until it is queued
}

// A part is the share of one device.Transfer in one chunk.
type part struct {
	buffer                       api.Handle
	offset, stagingOffset, words int
}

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

// Download copies words to the host. On an error it leaves all but the expendable
// ones as they were.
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
	defer t.prepareUndo().Release()
	err := d.transferLoop(ctx)
	t.stopCopying()
	if t.copying == len(t.chunks) {
		return nil // every word has arrived, whatever became of the device since
	}
	t.undo()
	return err
}

// beginTransfer checks the list, packs it into chunks and finds them staging.
func (d *Device) beginTransfer(ring *staging, list []device.Transfer) error {
	t := &d.transfer
	t.ring, t.upload = ring, ring == &d.up
	for i, next := range list {
		at, err := d.checkSpan(device.Span{Buffer: next.Buffer, Offset: next.Offset, Words: len(next.Host)})
		if err != nil {
			return fmt.Errorf("%w: transfer %d: %w", errInvalid, i, err)
		}
		t.pack(next, at)
	}
	for i := range t.chunks {
		c := &t.chunks[i]
		if err := d.growStaging(ring, c.staging, c.words); err != nil {
			return err
		}
	}
	return nil
}

func (t *transfer) pack(next device.Transfer, at span) {
	t.words += len(next.Host)
	for host := next.Host; len(host) > 0; {
		if len(t.chunks) == 0 || t.chunks[len(t.chunks)-1].words == transfers.chunkWords {
			t.chunks = append(t.chunks, chunk{firstPart: len(t.parts), firstPiece: len(t.pieces), staging: t.ring.next})
			t.ring.next = (t.ring.next + 1) % transfers.buffers
		}
		c := &t.chunks[len(t.chunks)-1]
		n := min(len(host), transfers.chunkWords-c.words)
		t.parts = append(t.parts, part{at.buffer.handle, at.offset, c.words, n})
		for from := 0; from < n; from += transfers.pieceWords {
			t.pieces = append(t.pieces, piece{
				host: host[from:min(from+transfers.pieceWords, n)], stagingOffset: c.words + from,
				left: &t.left[c.staging], expendable: next.Expendable,
			})
		}
		c.endPart, c.endPiece = len(t.parts), len(t.pieces)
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
		if t.upload {
			d.c.Copy(encoder, p.buffer, p.offset, staged, p.stagingOffset, p.words)
		} else {
			d.c.Copy(encoder, staged, p.stagingOffset, p.buffer, p.offset, p.words)
		}
	}
	c.commands, err = d.c.Finish(encoder)
	return err
}

// endTransfer undoes what a failure left half done, lets go of the host's
// slices, and ends the call.
func (d *Device) endTransfer() {
	t := &d.transfer
	t.stopCopying()
	if abandoned := t.chunks[t.finished:t.requested]; len(abandoned) > 0 && d.c.Lost() == nil {
		for _, c := range abandoned {
			d.c.Unmap(t.ring.buffers[c.staging].handle)
		}
		_ = d.c.Err() // from a buffer whose mapping had failed
	}
	for _, c := range t.chunks {
		d.c.Release(api.CommandBuffer, c.commands)
	}
	clear(t.pieces)
	t.chunks, t.parts, t.pieces = t.chunks[:0], t.parts[:0], t.pieces[:0]
	t.words, t.requested, t.copying, t.finished = 0, 0, 0, 0
	d.c.Leave()
}
