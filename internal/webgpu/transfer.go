package webgpu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/webgpu/capi"
)

// Transfers are cut into chunks, each of which passes through one staging
// buffer. While the bus moves some chunks, the cores copy others.

// transferState is the transfer in progress. Its slices are reused.
type transferState struct {
	chunks  []chunk
	parts   []part
	copiers copiers
	left    [maxStagingBuffers]atomic.Int32 // by staging buffer: pieces still to be copied
}

type chunk struct {
	firstPart, endPart int
	words              int
	staging            int         // index in the ring
	commands           capi.Handle // the copy on the device, until it is queued
}

// A part is the share of one device.Transfer in one chunk.
type part struct {
	host                  []uint32
	buffer                capi.Handle
	offset, stagingOffset int
}

// Upload copies host words to the device. The last chunk waits for the next
// submit, so a small upload costs none.
func (d *Device) Upload(ctx context.Context, list ...device.Transfer) error {
	return d.move(ctx, &d.up, list)
}

// Download copies words to the host. Everything that can fail, short of losing
// the device, is done before the first word is written; from then on it ignores
// cancellation.
func (d *Device) Download(ctx context.Context, list ...device.Transfer) error {
	return d.move(ctx, &d.down, list)
}

func (d *Device) move(ctx context.Context, ring *staging, list []device.Transfer) error {
	if err := d.enter(ctx); err != nil {
		return err
	}
	defer d.c.Leave()
	defer d.endTransfer()
	words, err := d.cut(list)
	if err != nil {
		return err
	}
	if words == 0 && ring.mode == capi.MapRead {
		return d.drain(ctx)
	}
	if err := d.encodeChunks(ring); err != nil {
		return err
	}
	return d.pump(ctx, ring, words)
}

// cut checks the transfers and packs them into chunks.
func (d *Device) cut(list []device.Transfer) (words int, err error) {
	const lineWords = 16 // parts start on a cache line
	t := &d.transfer
	for i, next := range list {
		at, err := d.checkSpan(device.Span{Buffer: next.Buffer, Offset: next.Offset, Words: len(next.Host)})
		if err != nil {
			return 0, fmt.Errorf("%w: transfer %d: %w", errInvalid, i, err)
		}
		words += at.words
		for host := next.Host; len(host) > 0; {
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
	return words, nil
}

// encodeChunks gives each chunk a staging buffer and records its copy.
func (d *Device) encodeChunks(ring *staging) error {
	t := &d.transfer
	if ring.mode == capi.MapRead || d.queue.queued+len(d.queue.held) == 0 {
		ring.next = 0 // none is busy, so keep to the few that are already allocated
	}
	for i := range t.chunks {
		c := &t.chunks[i]
		c.staging = ring.next
		ring.next = (ring.next + 1) % transfers.buffers
		staged := &ring.buffers[c.staging]
		if err := d.growStaging(ring, staged, c.words); err != nil {
			return err
		}
		encoder, err := d.c.NewEncoder()
		if err != nil {
			return err
		}
		for _, p := range t.parts[c.firstPart:c.endPart] {
			if ring.mode == capi.MapWrite {
				d.c.Copy(encoder, p.buffer, p.offset, staged.handle, p.stagingOffset, len(p.host))
			} else {
				d.c.Copy(encoder, staged.handle, p.stagingOffset, p.buffer, p.offset, len(p.host))
			}
		}
		if c.commands, err = d.c.Finish(encoder); err != nil {
			return err
		}
	}
	return nil
}

// pump takes every chunk through three stages in order: its staging buffer is
// requested, then copied once it is mapped, then finished once it is copied.
func (d *Device) pump(ctx context.Context, ring *staging, words int) (err error) {
	t := &d.transfer
	var requested, copying, finished int
	t.copiers.start(words)
	for lastProgress := time.Now(); finished < len(t.chunks) && err == nil; {
		switch {
		case finished < copying && t.left[t.chunks[finished].staging].Load() == 0:
			err = d.finishChunk(ring, &t.chunks[finished], len(t.chunks) == 1)
			finished++
		case copying < requested && d.c.MapState(ring.firstSlot+t.chunks[copying].staging) != capi.MapPending:
			if ring.mode == capi.MapRead && copying > 0 {
				ctx = context.Background()
			}
			if err = ctx.Err(); err == nil {
				err = d.copyChunk(ring, &t.chunks[copying])
				copying++
			}
		case requested < min(len(t.chunks), finished+transfers.buffers):
			if err = d.requestChunk(ring, &t.chunks[requested]); err == nil {
				requested++
			}
		default:
			if copying < requested {
				err = d.poll()
			}
			if ring.mode == capi.MapWrite || copying == 0 {
				err = cmp.Or(err, ctx.Err())
			}
			if ready := copying < requested && d.c.MapState(ring.firstSlot+t.chunks[copying].staging) != capi.MapPending; !ready && !t.copiers.help() {
				d.pause(lastProgress)
				continue
			}
		}
		lastProgress = time.Now()
	}
	t.copiers.stop()
	if err != nil && d.c.Lost() == nil {
		for _, c := range t.chunks[finished:requested] {
			d.c.Unmap(ring.buffers[c.staging].handle)
		}
		_ = d.c.Err() // unmapping a buffer whose mapping failed
	}
	return err
}

// requestChunk starts mapping a chunk's staging buffer. A command buffer that
// uses it must be submitted first: to submit one afterwards aborts.
func (d *Device) requestChunk(ring *staging, c *chunk) error {
	staged := &ring.buffers[c.staging]
	if ring.mode == capi.MapRead {
		d.hold(c, staged)
	}
	if staged.heldFor > d.queue.submits {
		if err := d.submit(); err != nil {
			return err
		}
	}
	d.c.Map(ring.firstSlot+c.staging, staged.handle, ring.mode, c.words)
	return nil
}

func (d *Device) hold(c *chunk, staged *stagingBuffer) {
	d.queue.held = append(d.queue.held, c.commands)
	c.commands, staged.heldFor = 0, d.queue.submits+1
}

func (d *Device) copyChunk(ring *staging, c *chunk) error {
	t := &d.transfer
	if d.c.MapState(ring.firstSlot+c.staging) != capi.Mapped {
		return cmp.Or(d.c.Err(), errors.New("lanesort: a staging buffer could not be mapped"))
	}
	mapped := d.c.MappedWords(ring.buffers[c.staging].handle, ring.mode, c.words)
	for _, p := range t.parts[c.firstPart:c.endPart] {
		staged := mapped[p.stagingOffset:][:len(p.host)]
		if ring.mode == capi.MapWrite {
			t.copiers.add(staged, p.host, &t.left[c.staging])
		} else {
			t.copiers.add(p.host, staged, &t.left[c.staging])
		}
	}
	return nil
}

func (d *Device) finishChunk(ring *staging, c *chunk, small bool) error {
	staged := &ring.buffers[c.staging]
	d.c.Unmap(staged.handle)
	if err := d.c.Err(); err != nil || ring.mode == capi.MapRead {
		return err
	}
	if d.hold(c, staged); small {
		return nil
	}
	return d.submit()
}

// endTransfer drops what a failure left unsubmitted, and the host slices.
func (d *Device) endTransfer() {
	t := &d.transfer
	for _, c := range t.chunks {
		d.c.Release(capi.CommandBufferRelease, c.commands)
	}
	clear(t.parts)
	t.chunks, t.parts = t.chunks[:0], t.parts[:0]
}
