package webgpu

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// transferLoop takes every chunk through three stages: its staging buffer is requested,
// copied once it is mapped, and finished once it is copied. Several chunks are
// under way at once, so the bus moves some while the cores copy others.
func (d *Device) transferLoop(ctx context.Context) (err error) {
	t := &d.transfer
	t.startCopying(t.words)
	for lastProgress := time.Now(); err == nil && t.finished < len(t.chunks); {
		if err := ctx.Err(); err != nil {
			return err
		}
		switch {
		case t.finished < t.copying && t.left[t.chunks[t.finished].staging].Load() == 0:
			err = d.finishChunk()
		case d.mapState() != api.MapPending:
			err = d.copyChunk()
		case t.requested < min(len(t.chunks), t.finished+transfers.buffers):
			err = d.requestChunk()
		default:
			if t.copying < t.requested {
				err = d.poll()
			}
			if d.mapState() == api.MapPending && !t.helpCopy() {
				d.pause(lastProgress)
				continue
			}
		}
		lastProgress = time.Now()
	}
	return err
}

// mapState returns the state of the next chunk to be copied.
func (d *Device) mapState() api.MapState {
	t := &d.transfer
	if t.copying == t.requested {
		return api.MapPending
	}
	return d.c.MapState(t.ring.firstSlot + t.chunks[t.copying].staging)
}

// requestChunk starts mapping a staging buffer. A command buffer that uses it is
// submitted first: to submit one afterwards would abort.
func (d *Device) requestChunk() error {
	t := &d.transfer
	c := &t.chunks[t.requested]
	if !t.upload {
		d.holdChunk(c)
	}
	staged := &t.ring.buffers[c.staging]
	if staged.heldFor > d.queue.submits {
		if err := d.submit(); err != nil {
			return err
		}
	}
	d.c.Map(t.ring.firstSlot+c.staging, staged.handle, t.ring.mode, c.words)
	t.requested++
	return nil
}

func (d *Device) copyChunk() error {
	t := &d.transfer
	if d.mapState() != api.Mapped {
		return cmp.Or(d.c.Err(), errors.New("lanesort: a staging buffer could not be mapped"))
	}
	c := &t.chunks[t.copying]
	mapped, err := d.c.MappedWords(t.ring.buffers[c.staging].handle, t.ring.mode, c.words)
	if err != nil {
		return err
	}
	t.copying++
	t.arrived.Store(t.copying == len(t.chunks))
	for i := c.firstPiece; i < c.endPiece; i++ {
		p := &t.pieces[i]
		p.staged = mapped[p.stagingOffset:][:len(p.host)]
		t.addPiece(p)
	}
	return nil
}

func (d *Device) finishChunk() error {
	t := &d.transfer
	c := &t.chunks[t.finished]
	t.finished++
	d.c.Unmap(t.ring.buffers[c.staging].handle)
	if !t.upload {
		return d.c.Err()
	}
	if err := d.recordChunk(c); err != nil {
		return err
	}
	d.holdChunk(c)
	if t.words <= heldUploadWords {
		return nil
	}
	return d.submit()
}

// holdChunk adds a chunk's copy to the next submit.
func (d *Device) holdChunk(c *chunk) {
	d.queue.held = append(d.queue.held, c.commands)
	c.commands = 0
	d.transfer.ring.buffers[c.staging].heldFor = d.queue.submits + 1
}
