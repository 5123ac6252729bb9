// Package table orders the rows of a table by several columns. It cuts them into parts
// that a job can take as keys, and reads a later part only for the rows that still tie.
package table

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// A Column is the keys of one column, in one of several forms, and their order.
type Column struct {
	Form Form
	Rows int
	// Key holds Numbers, and the direction of every form.
	Key     job.Key
	Strings []string
	// Data holds Fixed keys, Width bytes each, or Packed ones, between Offsets.
	Data    []byte
	Width   int
	Offsets job.Words

	Nulls NullPlace
	Valid []bool // false for each null

	stride int // between Fixed keys, once they are cut into parts
}

// Form says which fields of a Column hold its keys.
type Form uint8

// The forms.
const (
	Numbers Form = iota + 1
	Fixed
	Strings
	Packed
)

// NullPlace says where a Column's nulls go.
type NullPlace uint8

// The places of nulls.
const (
	NoNulls NullPlace = iota
	NullsFirst
	NullsLast
)

func (c *Column) isText() bool { return c.Form >= Strings }

// Overlaps reports whether c reads any of that memory.
func (c *Column) Overlaps(memory []byte) bool {
	return job.Overlap(memory, c.Key.Words.Bytes()) || job.Overlap(memory, c.Data) ||
		job.Overlap(memory, c.Offsets.Bytes()) || job.Overlap(memory, c.Valid)
}

// checkOffsets refuses the offsets of a Packed column unless they rise within its data.
// Read as unsigned, a negative one is beyond it.
func checkOffsets[W uint32 | uint64](t *Table, offsets []W, column int) error {
	size := uint64(len(t.Columns[column].Data))
	return t.Pool.Alone().TryRange(t.Context, len(offsets), 8*layout.BatchKeys, func(lo, hi int) error {
		previous := offsets[max(lo-1, 0)]
		for i, offset := range offsets[lo:hi] {
			if offset < previous || uint64(offset) > size {
				return fmt.Errorf("%w: offset %d of column %d is less than the one before, or outside its %d bytes", job.ErrInvalid, lo+i, column, size)
			}
			previous = offset
		}
		return nil
	})
}

// wordBytes is the most of a Fixed key that one part holds.
const wordBytes = 8

// parts returns columns that order rows as t's do. Nulls become a column of their own, after
// which Valid only says whose keys to take as equal. Fixed keys are cut into words.
func (t *Table) parts() ([]Column, error) {
	parts := make([]Column, 0, len(t.Columns)+1)
	for i, c := range t.Columns {
		if c.Form == Packed {
			if err := checkOffsets(t, c.Offsets.U32, i); err != nil {
				return nil, err
			}
			if err := checkOffsets(t, c.Offsets.U64, i); err != nil {
				return nil, err
			}
		}
		if c.Nulls != NoNulls {
			flags := job.Key{Words: words.Of(c.Valid), Descending: c.Nulls == NullsLast, SkipHigh: 7}
			parts = append(parts, Column{Form: Numbers, Rows: c.Rows, Key: flags})
		}
		if c.Form != Fixed {
			parts = append(parts, c)
			continue
		}
		for at := 0; at < c.Width && at <= len(c.Data); at += wordBytes {
			part := c
			part.Data, part.Width, part.stride = c.Data[at:], min(wordBytes, c.Width-at), c.Width
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// take returns those rows of a part, or all for nil, as Numbers or as Strings without nulls.
func take[V permute.Index](s *step, c Column, rows []V) (taken Column, err error) {
	n := len(rows)
	if rows == nil {
		n = c.Rows
	}
	taken = Column{Form: Numbers, Rows: n, Key: c.Key}
	switch {
	case rows == nil && (c.Form == Numbers || c.Form == Strings && c.Valid == nil):
		return c, nil
	case c.isText():
		texts := s.arena.LendStrings(s.Pool, n)
		taken.Form, taken.Strings = Strings, texts
		return taken, s.each(n, func(lo, hi int) { readTexts(texts[lo:hi], &c, rows, lo) })
	case c.Form == Fixed:
		keys := lend[uint64](s, n)
		taken.Key.Words, taken.Key.SkipHigh = job.Words{U64: keys}, 64-8*c.Width
		err = s.each(n, func(lo, hi int) { readFixed(keys[lo:hi], &c, rows, lo) })
	default:
		taken.Key.Words, err = gatherWords(s, c.Key.Words, rows)
	}
	if taken.Valid = c.Valid; err != nil || rows == nil || c.Valid == nil {
		return taken, err
	}
	valid, err := gatherWords(s, words.Of(c.Valid), rows)
	taken.Valid = unsafe.Slice((*bool)(unsafe.Pointer(unsafe.SliceData(valid.U8))), n)
	return taken, err
}

func gatherWords[V permute.Index](s *step, w job.Words, rows []V) (taken job.Words, err error) {
	switch w.Bits() {
	case 8:
		taken.U8, err = gather(s, w.U8, rows)
	case 16:
		taken.U16, err = gather(s, w.U16, rows)
	case 32:
		taken.U32, err = gather(s, w.U32, rows)
	case 64:
		taken.U64, err = gather(s, w.U64, rows)
	}
	return taken, err
}

// rowAt returns rows[i], where nil is all rows.
func rowAt[V permute.Index](rows []V, i int) int {
	if rows == nil {
		return i
	}
	return int(rows[i])
}

// readFixed fills keys with the big-endian value of rows[first:].
func readFixed[V permute.Index](keys []uint64, c *Column, rows []V, first int) {
	data, stride, shift := c.Data, c.stride, uint(64-8*c.Width)&63
	if rows == nil && c.Width == wordBytes { // the words of UUIDs and hashes
		for i, at := 0, first*stride; i < len(keys); i, at = i+1, at+stride {
			keys[i] = binary.BigEndian.Uint64(data[at : at+wordBytes])
		}
		return
	}
	for i := range keys {
		key := data[rowAt(rows, first+i)*stride:]
		if len(key) < wordBytes {
			var padded [wordBytes]byte
			copy(padded[:], key)
			key = padded[:]
		}
		keys[i] = binary.BigEndian.Uint64(key) >> shift
	}
}

// readTexts fills texts with rows[first:]. A null is empty.
func readTexts[V permute.Index](texts []string, c *Column, rows []V, first int) {
	data := unsafe.String(unsafe.SliceData(c.Data), len(c.Data))
	for i := range texts {
		texts[i] = c.text(data, rowAt(rows, first+i))
	}
}

// text takes c.Data as a string.
func (c *Column) text(data string, row int) string {
	switch {
	case c.Valid != nil && !c.Valid[row]:
		return ""
	case c.Form == Strings:
		return c.Strings[row]
	case len(c.Offsets.U32) > 0:
		return data[c.Offsets.U32[row]:c.Offsets.U32[row+1]]
	}
	return data[c.Offsets.U64[row]:c.Offsets.U64[row+1]]
}
