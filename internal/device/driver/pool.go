package driver

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/job"
)

const (
	// Buffers up to this size are rounded up to a power of two, so that sorts of
	// mixed sizes share a few. Larger ones are exact, since waste would count.
	roundedWords = 1 << 14
	// What may stay idle while the pool allocates more.
	spareBytes   = 8 << 20
	spareBuffers = 32
)

// A pool accounts for all of a driver's device memory, and keeps the buffers of
// one job for the next.
type pool struct {
	dev   device.Device
	limit int64        // on lent and idle bytes together
	lent  int64        // bytes
	idle  []idleBuffer // least recently used first
}

type idleBuffer struct {
	buffer device.Buffer
	stale  bool // no job has used it since the last eviction
}

// room returns how many bytes can still be lent.
func (p *pool) room() int64 { return p.limit - p.lent }

// lend gives a Buffer to each span whose Words is not zero, or to none of them.
func (p *pool) lend(spans []device.Span) error {
	var exact, roomy int64
	for _, span := range spans {
		exact += bytesOf(span.Words)
		roomy += bytesOf(largestFit(span.Words))
	}
	if exact > p.room() {
		return fmt.Errorf("%w: %d bytes of device memory are needed, and MaxDeviceBytes leaves %d",
			job.ErrTooLarge, exact, p.room())
	}
	err := p.fill(spans, roomy > p.room())
	if errors.Is(err, device.ErrOutOfMemory) && p.dropIdle(0, 0) {
		p.dev.Trim()
		err = p.fill(spans, true)
	}
	if err != nil {
		p.free(spans)
	}
	return err
}

// fill finds buffers for the spans that lack one. If tight, they have no slack.
func (p *pool) fill(spans []device.Span, tight bool) error {
	size := func(words int) int {
		if tight || bytesOf(roundUp(words)) > p.dev.Info().Limits.BindingBytes {
			return words
		}
		return roundUp(words)
	}
	var missing int64
	for i := range spans {
		if span := &spans[i]; span.Buffer == nil && span.Words > 0 {
			if span.Buffer = p.reuse(span.Words, tight); span.Buffer == nil {
				missing += bytesOf(size(span.Words))
			}
		}
	}
	if missing == 0 {
		return nil
	}
	p.dropIdle(min(spareBytes, p.room()-missing), spareBuffers)
	for i := range spans {
		if span := &spans[i]; span.Buffer == nil && span.Words > 0 {
			buffer, err := p.dev.Allocate(size(span.Words))
			if err != nil {
				return err
			}
			span.Buffer = buffer
			p.lent += bytesOf(buffer.Words())
		}
	}
	return nil
}

func roundUp(words int) int {
	if words == 0 || words > roundedWords {
		return words
	}
	return 1 << bits.Len(uint(words-1))
}

// largestFit is the largest buffer worth using for that many words.
func largestFit(words int) int { return max(roundUp(words), words+words/4) }

// reuse lends the smallest idle buffer that fits, if there is one.
func (p *pool) reuse(words int, tight bool) device.Buffer {
	best, most := -1, largestFit(words)
	if tight {
		most = words
	}
	for i, idle := range p.idle {
		if size := idle.buffer.Words(); size >= words && size <= most {
			best, most = i, size
		}
	}
	if best < 0 {
		return nil
	}
	buffer := p.idle[best].buffer
	p.idle = slices.Delete(p.idle, best, best+1)
	p.lent += bytesOf(buffer.Words())
	return buffer
}

// keep takes back lent buffers for later jobs.
func (p *pool) keep(spans []device.Span) {
	for _, span := range spans {
		if span.Buffer != nil {
			p.lent -= bytesOf(span.Buffer.Words())
			p.idle = append(p.idle, idleBuffer{buffer: span.Buffer})
		}
	}
}

// free takes back lent buffers and releases them.
func (p *pool) free(spans []device.Span) {
	for i, span := range spans {
		if span.Buffer != nil {
			p.lent -= bytesOf(span.Buffer.Words())
			span.Buffer.Release()
			spans[i].Buffer = nil
		}
	}
}

// dropIdle releases idle buffers but for the most recent that fit in that many
// bytes and buffers. It reports whether it released any.
func (p *pool) dropIdle(bytes int64, buffers int) bool {
	for i := len(p.idle) - 1; i >= 0; i-- {
		if size := bytesOf(p.idle[i].buffer.Words()); size <= bytes && buffers > 0 {
			bytes -= size
			buffers--
		} else {
			p.idle[i].buffer.Release()
			p.idle[i].buffer = nil
		}
	}
	return p.forgetReleased()
}

// evict releases the buffers that no job has used since the last eviction, and
// reports whether there were any.
func (p *pool) evict() bool {
	for i := range p.idle {
		idle := &p.idle[i]
		if idle.stale {
			idle.buffer.Release()
			idle.buffer = nil
		}
		idle.stale = true
	}
	return p.forgetReleased()
}

func (p *pool) forgetReleased() bool {
	before := len(p.idle)
	p.idle = slices.DeleteFunc(p.idle, func(idle idleBuffer) bool { return idle.buffer == nil })
	return len(p.idle) < before
}
