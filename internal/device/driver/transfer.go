package driver

import (
	"context"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/job"
)

// Upload copies the elements in host to the start of m.
func (m Memory) Upload(ctx context.Context, host []byte) error {
	return m.transfer(ctx, host, func(dev device.Device, r *byteRange) error {
		if edges := r.edgeTransfers(); len(edges) > 0 {
			if err := dev.Download(ctx, edges...); err != nil {
				return err
			}
			r.fillEdges()
		}
		return dev.Upload(ctx, r.transfers()...)
	})
}

// Download waits for queued work, and fills host from the start of m. After an
// error host is untouched.
func (m Memory) Download(ctx context.Context, host []byte) error {
	return m.transfer(ctx, host, func(dev device.Device, r *byteRange) error {
		if err := dev.Download(ctx, r.transfers()...); err != nil {
			return err
		}
		r.takeEdges()
		return nil
	})
}

func (m Memory) transfer(ctx context.Context, host []byte, move func(device.Device, *byteRange) error) error {
	if m.allocation == nil {
		return errNowhere
	}
	if n := len(host) / m.size; n > m.length {
		return fmt.Errorf("%w: %d elements, but the Buffer holds %d", job.ErrInvalid, n, m.length)
	}
	d := m.allocation.driver
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	if err := m.check(d); err != nil || len(host) == 0 {
		return err
	}
	d.scheduleEviction()
	return move(d.dev, newByteRange(m.allocation.buffer, m.start(), host))
}

// A byteRange pairs host bytes with a range of a buffer. A device moves only whole
// words, so a word that the range covers in part, an edge, goes through a copy.
type byteRange struct {
	inner device.Transfer
	edges []edge
}

type edge struct {
	word   device.Transfer
	host   []byte
	within int // the byte of the word that host starts at
}

func newByteRange(buffer device.Buffer, start int, host []byte) *byteRange {
	head := min(-start&(wordBytes-1), len(host))
	tail := head + (len(host)-head)&^(wordBytes-1)
	r := &byteRange{inner: device.Transfer{Buffer: buffer, Offset: wordsFor(start)}}
	if head < tail { // even an empty view would point at a word that host does not hold
		r.inner.Host = WordsOf(host[head:tail])
	}
	for _, part := range []interval{{0, head}, {tail, len(host)}} {
		if at := start + part.lo; part.lo < part.hi {
			word := device.Transfer{Buffer: buffer, Offset: at / wordBytes, Host: make([]uint32, 1)}
			r.edges = append(r.edges, edge{word, host[part.lo:part.hi], at % wordBytes})
		}
	}
	return r
}

func (r *byteRange) edgeTransfers() (list []device.Transfer) {
	for _, e := range r.edges {
		list = append(list, e.word)
	}
	return list
}

func (r *byteRange) transfers() []device.Transfer {
	return slices.DeleteFunc(append(r.edgeTransfers(), r.inner), func(t device.Transfer) bool { return len(t.Host) == 0 })
}

// fillEdges readies the edges for an upload.
func (r *byteRange) fillEdges() {
	for _, e := range r.edges {
		copy(BytesOf(e.word.Host)[e.within:], e.host)
	}
}

// takeEdges completes a download.
func (r *byteRange) takeEdges() {
	for _, e := range r.edges {
		copy(e.host, BytesOf(e.word.Host)[e.within:])
	}
}
