package beamsort

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/lanesort/lanesort/extsort"
)

// A Format is how a shard holds its records. Neither has a header, so shards can be concatenated.
type Format int

const (
	// Framed writes each key and each value after its length, an unsigned varint. ReadFramed reads it.
	Framed Format = iota
	// Lines writes each value and a line feed, and no keys.
	Lines
)

func (f Format) append(dst, key, value []byte) []byte {
	if f == Lines {
		return append(append(dst, value...), '\n')
	}
	return appendField(appendField(dst, key), value)
}

// ReadFramed returns the records of a Framed shard, or of several one after another.
// Each is valid until the next. An error ends them.
func ReadFramed(r io.Reader) iter.Seq2[extsort.Entry, error] {
	return func(yield func(extsort.Entry, error) bool) {
		in := bufio.NewReader(r)
		var entry extsort.Entry
		for number := 1; ; number++ {
			_, err := in.Peek(1)
			if errors.Is(err, io.EOF) {
				return
			}
			if err == nil {
				entry.Key, err = readField(entry.Key, in)
			}
			if err == nil {
				entry.Value, err = readField(entry.Value, in)
			}
			if errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
			if err != nil {
				yield(extsort.Entry{}, fmt.Errorf("beamsort: record %d: %w", number, err))
				return
			}
			if !yield(entry, nil) {
				return
			}
		}
	}
}

func readField(field []byte, in *bufio.Reader) ([]byte, error) {
	const longest = 128 << 20 // that any Memory allows
	length, err := binary.ReadUvarint(in)
	if err != nil {
		return nil, err
	}
	if length > longest {
		return nil, fmt.Errorf("a length of %d is past the limit of %d, so this is not a Framed shard", length, longest)
	}
	field = slices.Grow(field[:0], int(length))[:length]
	_, err = io.ReadFull(in, field)
	return field, err
}
