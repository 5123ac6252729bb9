package records

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"unsafe"

	"github.com/lanesort/lanesort"
)

// blockBytes is small, since the batch of a block of tiny records is many times its size.
// A Format may judge a file by its first block, so this must not follow the budget.
const blockBytes = 64 << 10

// A slot carries one block from the reader, by way of an encoder, to the Sorter.
type slot struct {
	buffer []byte
	line   int
	batch  Batch
	done   chan error
	// A long record takes the room of other slots too.
	borrowed []*slot
}

// Read adds the records of an input. One goroutine reads blocks, others encode them,
// and the caller's adds them in order.
func (s *Sorter) Read(ctx context.Context, in *Input, format Format) error {
	blame := func(err error) error { return fmt.Errorf("%s: %w", in.Name, err) }
	if err := format.Open(in); err != nil {
		return blame(err)
	}
	if s.free == nil {
		s.free = make(chan *slot, min(4*runtime.GOMAXPROCS(0), 4+int(min(s.config.Memory>>23, 60))))
		for range cap(s.free) {
			s.free <- &slot{done: make(chan error, 1)}
		}
	}
	// After a failure nobody waits for the reader, which a pipe could hold up for ever.
	reading, stop := context.WithCancel(ctx)
	defer stop()
	r := &blockReader{in: in, format: format, limit: s.held.MaxRecord(), free: s.free, filled: make(chan *slot, cap(s.free))}
	go r.run(reading)
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case slot, more := <-r.filled:
			if !more && r.err != nil {
				return blame(r.err)
			} else if !more {
				return nil
			}
			if err := <-slot.done; err != nil {
				return blame(err)
			}
			if err := s.addBatch(ctx, &slot.batch); errors.Is(err, lanesort.ErrTooLarge) {
				return blame(tooLong(slot.line, r.limit)) // a record longer than a block is the first in its own
			} else if err != nil {
				return err
			}
			s.release(slot)
		}
	}
}

func (s *Sorter) release(used *slot) {
	for _, other := range used.borrowed {
		s.free <- other
	}
	if used.borrowed = nil; cap(used.buffer) > blockBytes {
		used.buffer, used.batch = nil, Batch{}
	}
	s.free <- used
}

func tooLong(line, limit int) error {
	return fmt.Errorf("line %d: the record and its key are over the limit of %d bytes, a 32nd of --memory within 1 to 256 MiB; a line break or a closing quote may be missing", line, limit)
}

type blockReader struct {
	in           *Input
	format       Format
	limit        int
	free, filled chan *slot
	err          error // valid once filled is closed
}

func (r *blockReader) run(ctx context.Context) {
	defer close(r.filled)
	var tail []byte
	block := Block{Line: r.in.Line}
	for !block.Last {
		var slot *slot
		if slot, r.err = r.take(ctx); r.err != nil {
			return
		}
		slot.line = block.Line
		if block.Text, block.Last, r.err = r.fill(ctx, slot, tail); r.err != nil {
			return
		}
		tail = append(tail[:0], slot.buffer[len(block.Text):]...)
		encode := r.format.Encoder(block)
		block.Line += strings.Count(block.Text, string(r.in.Newline))
		slot.batch = Batch{Key: slot.batch.Key[:0], packed: slot.batch.packed[:0]}
		go func() { slot.done <- encode(&slot.batch) }()
		r.filled <- slot
	}
}

func (r *blockReader) take(ctx context.Context) (*slot, error) {
	select {
	case slot := <-r.free:
		return slot, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// fill reads until the slot holds a whole record, and returns all that are whole.
func (r *blockReader) fill(ctx context.Context, slot *slot, tail []byte) (text string, last bool, err error) {
	held := tail
	for size := max(blockBytes, len(tail)+len(tail)/4); ; size += size / 4 {
		for len(slot.borrowed) < min(size/blockBytes, cap(r.free))-1 {
			other, err := r.take(ctx)
			if err != nil {
				return "", false, err
			}
			slot.borrowed = append(slot.borrowed, other)
		}
		if cap(slot.buffer) < size {
			slot.buffer = make([]byte, size)
		}
		copy(slot.buffer[:size], held)
		n, err := io.ReadFull(r.in.reader, slot.buffer[len(held):size])
		held = slot.buffer[:len(held)+n]
		slot.buffer, text = held, unsafe.String(unsafe.SliceData(held), len(held))
		if isEnd(err) {
			return text, true, nil
		} else if err != nil {
			return "", false, err
		}
		if whole := r.format.Cut(text); whole > 0 {
			return text[:whole], false, nil
		}
		if len(text) > r.limit {
			return "", false, tooLong(slot.line, r.limit)
		}
	}
}
