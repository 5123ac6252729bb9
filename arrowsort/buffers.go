package arrowsort

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/workers"
)

type integer interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

type number interface{ integer | float32 | float64 }

// lend returns scratch with arbitrary contents.
func lend[K number](c *call, n int) []K {
	return arrow.GetData[K](workers.Lend[byte](&c.arena, c.pool, n*int(unsafe.Sizeof(K(0)))))
}

// A piece is some rows of one chunk.
type piece struct {
	data   arrow.ArrayData
	chunk  int
	lo, hi int // in the buffers of data, so past its offset
	row    int // of the column, at lo
}

// piece returns the rows from lo that lie in one chunk, and before hi.
func (c column) piece(lo, hi int) piece {
	chunk, position := c.locate(lo)
	data := c.chunks[chunk].Data()
	return piece{data, chunk, data.Offset() + position, data.Offset() + min(position+hi-lo, data.Len()), lo}
}

// grain is the most rows in a piece.
const grain = 1 << 15

// each calls body on pieces that cover col, on all workers.
func (c *call) each(col column, body func(piece) error) error {
	return c.pool.TryRange(c.ctx, col.rows, grain, func(lo, hi int) error {
		for lo < hi {
			p := col.piece(lo, hi)
			if err := body(p); err != nil {
				return err
			}
			lo += p.hi - p.lo
		}
		return nil
	})
}

// buffer returns one of the chunk's buffers, whole. An absent one is empty.
func (p piece) buffer(i int) []byte {
	if buffer := p.data.Buffers()[i]; buffer != nil {
		return buffer.Bytes()
	}
	return nil
}

func byteWidth(t arrow.DataType) int { return t.(arrow.FixedWidthDataType).BitWidth() / 8 }

// valuesOf views p's values, whose width is fixed, as one or more K each.
func valuesOf[K number](p piece) []K {
	width := byteWidth(p.data.DataType())
	return arrow.GetData[K](p.buffer(1)[p.lo*width : p.hi*width])
}

// contiguous is valuesOf for a whole column. It copies them only if there are several chunks.
func contiguous[K number](c *call, col column) ([]K, error) {
	if len(col.chunks) == 1 {
		return valuesOf[K](col.piece(0, col.rows)), nil
	}
	perRow := byteWidth(col.dataType) / int(unsafe.Sizeof(K(0)))
	all := lend[K](c, col.rows*perRow)
	return all, c.each(col, func(p piece) error {
		copy(all[p.row*perRow:], valuesOf[K](p))
		return nil
	})
}

// bitmap returns a byte for each bit of one of col's buffers. An absent buffer is all ones.
func (c *call) bitmap(col column, buffer int) ([]uint8, error) {
	all := lend[uint8](c, col.rows)
	return all, c.each(col, func(p piece) error {
		bits, dst := p.buffer(buffer), all[p.row:][:p.hi-p.lo]
		for i := 0; i < len(dst); {
			switch at := p.lo + i; {
			case len(bits) == 0:
				dst[i] = 1
			case at%8 == 0 && i+8 <= len(dst):
				binary.LittleEndian.PutUint64(dst[i:], spread[bits[at/8]])
				i += 7
			default:
				dst[i] = bits[at/8] >> (at % 8) & 1
			}
			i++
		}
		return nil
	})
}

// spread has a byte for each bit of its index.
var spread = func() (table [256]uint64) {
	for i := 1; i < len(table); i++ {
		table[i] = table[i>>1]<<8 | uint64(i&1)
	}
	return table
}()

// validity returns false for each null, or nil if there are none.
func (c *call) validity(col column) ([]bool, error) {
	if !slices.ContainsFunc(col.chunks, hasNulls) {
		return nil, nil
	}
	bits, err := c.bitmap(col, 0)
	return unsafe.Slice((*bool)(unsafe.Pointer(unsafe.SliceData(bits))), len(bits)), err
}

// hasNulls does not use the array's NullN, which writes the count to it.
func hasNulls(a arrow.Array) bool {
	bits, data := a.NullBitmapBytes(), a.Data()
	return len(bits) > 0 && data.NullN() != 0 && bitutil.CountSetBits(bits, data.Offset(), data.Len()) < data.Len()
}

// isNull takes a position in the buffers.
func isNull(validity []byte, at int) bool {
	return len(validity) > 0 && bitutil.BitIsNotSet(validity, at)
}

func packedStrings[I int32 | int64](c *call, col column) (lanesort.Column, error) {
	offsetsOf := func(p piece) []I { return arrow.GetData[I](p.buffer(1))[p.lo : p.hi+1] }
	if len(col.chunks) == 1 {
		p := col.piece(0, col.rows)
		return lanesort.ColBytes(offsetsOf(p), p.buffer(2)), nil
	}
	texts := c.arena.LendStrings(c.pool, col.rows)
	return lanesort.Col(texts), c.each(col, func(p piece) error {
		offsets, data := offsetsOf(p), asString(p.buffer(2))
		for i, end := range offsets[1:] {
			start := offsets[i]
			if start < 0 || start > end || int64(end) > int64(len(data)) {
				return errOutside(p.row + i)
			}
			texts[p.row+i] = data[start:end]
		}
		return nil
	})
}

func (c *call) viewedStrings(col column) (lanesort.Column, error) {
	texts := c.arena.LendStrings(c.pool, col.rows)
	return lanesort.Col(texts), c.each(col, func(p piece) error {
		validity, views, dst := p.buffer(0), arrow.GetData[arrow.ViewHeader](p.buffer(1))[p.lo:p.hi], texts[p.row:]
		for i := range views {
			view, ok := &views[i], true
			switch {
			case isNull(validity, p.lo+i):
				dst[i] = "" // its view may hold anything
			case view.Len() >= 0 && view.IsInline():
				dst[i] = asString(view.InlineBytes())
			default:
				dst[i], ok = p.viewed(view)
			}
			if !ok {
				return errOutside(p.row + i)
			}
		}
		return nil
	})
}

// viewed returns the string that a view points to, if it lies within its buffer.
func (p piece) viewed(view *arrow.ViewHeader) (string, bool) {
	const firstBuffer = 2
	which, start := int(view.BufferIndex()), int(view.BufferOffset())
	if which|start|view.Len() < 0 || which >= len(p.data.Buffers())-firstBuffer {
		return "", false
	}
	data := p.buffer(firstBuffer + which)
	if view.Len() > len(data)-start {
		return "", false
	}
	return asString(data[start:][:view.Len()]), true
}

func errOutside(row int) error {
	return fmt.Errorf("%w: the bytes of row %d lie outside their buffer", lanesort.ErrInvalid, row)
}

func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
