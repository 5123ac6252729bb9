package vm

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
)

const wordBytes = 4

// poison stands wherever WebGPU leaves a value undefined.
const poison = 0xBAD0BAD1

type buffer struct {
	device  *Device // nil once released
	size    int
	words   []uint32
	written []bool
	shadow  shadow // made when a kernel first has plain access for writing
}

func (b *buffer) Words() int { return b.size }

func (b *buffer) Release() {
	if b.device != nil {
		b.device.account(-b.size)
		*b = buffer{size: b.size}
	}
}

// account reports whether the device has room for that many more words.
func (d *Device) account(words int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	bytes := d.counters.Bytes + int64(words)*wordBytes
	if d.config.MemoryBytes > 0 && bytes > d.config.MemoryBytes {
		return false
	}
	d.counters.Bytes, d.counters.PeakBytes = bytes, max(d.counters.PeakBytes, bytes)
	return true
}

var errInjectedOutOfMemory = fmt.Errorf("%w: %w", device.ErrOutOfMemory, errInjected)

// Allocate returns a buffer that no kernel may read before it is written.
func (d *Device) Allocate(words int) (device.Buffer, error) {
	if err := d.attempt("allocation", &d.counters.Allocations, d.config.Fail.Allocation, errInjectedOutOfMemory); err != nil {
		return nil, err
	}
	if limit := d.config.Info.Limits.BindingBytes / wordBytes; words < 1 || int64(words) > limit {
		return nil, &Fault{Kind: LimitExceeded, Detail: fmt.Sprintf("a buffer holds 1 to %d words, not %d", limit, words)}
	}
	if !d.account(words) {
		return nil, fmt.Errorf("%w: no room for %d words", device.ErrOutOfMemory, words)
	}
	return &buffer{device: d, size: words, words: slices.Repeat([]uint32{poison}, words), written: make([]bool, words)}, nil
}

// resolve returns the buffer that holds a span.
func (d *Device) resolve(span device.Span) (*buffer, error) {
	b, ok := span.Buffer.(*buffer)
	if !ok || b.device != d {
		return nil, errors.New("the buffer is missing, released or another device's")
	}
	if span.Offset < 0 || span.Words < 0 || span.Offset > b.size-span.Words {
		return nil, fmt.Errorf("%d words from word %d do not lie in a buffer of %d", span.Words, span.Offset, b.size)
	}
	return b, nil
}

// transfer calls move for each transfer, or on any error for none.
func (d *Device) transfer(ctx context.Context, transfers []device.Transfer, move func(*buffer, device.Transfer)) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := d.attempt("transfer", &d.counters.Transfers, d.config.Fail.Transfer, errInjected); err != nil {
		return err
	}
	buffers := make([]*buffer, len(transfers))
	for i, t := range transfers {
		b, err := d.resolve(device.Span{Buffer: t.Buffer, Offset: t.Offset, Words: len(t.Host)})
		if err != nil {
			return &Fault{Kind: OutOfBounds, Detail: "transfer: " + err.Error()}
		}
		buffers[i] = b
	}
	for i, t := range transfers {
		move(buffers[i], t)
	}
	return nil
}

// Upload copies host words to the device.
func (d *Device) Upload(ctx context.Context, transfers ...device.Transfer) error {
	return d.transfer(ctx, transfers, func(b *buffer, t device.Transfer) {
		copy(b.words[t.Offset:], t.Host)
		for i := range t.Host {
			b.written[t.Offset+i] = true
		}
	})
}

// Download copies words to the host. Those that nothing wrote are poison.
func (d *Device) Download(ctx context.Context, transfers ...device.Transfer) error {
	return d.transfer(ctx, transfers, func(b *buffer, t device.Transfer) { copy(t.Host, b.words[t.Offset:]) })
}
