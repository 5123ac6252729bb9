package arrowsort_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/extensions"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

var (
	primitive, fixed, text = arrow.PrimitiveTypes, arrow.FixedWidthTypes, arrow.BinaryTypes

	// sharedTypes are those that Arrow sorts too.
	sharedTypes = []arrow.DataType{
		primitive.Int8, primitive.Int16, primitive.Int32, primitive.Int64,
		primitive.Uint8, primitive.Uint16, primitive.Uint32, primitive.Uint64,
		fixed.Float16, primitive.Float32, primitive.Float64, fixed.Boolean,
		fixed.Date32, fixed.Date64, fixed.Time32ms, fixed.Time64ns, fixed.Timestamp_us, fixed.Duration_s,
		fixed.MonthInterval, fixed.DayTimeInterval, fixed.MonthDayNanoInterval,
		&arrow.Decimal32Type{Precision: 9, Scale: 2}, &arrow.Decimal64Type{Precision: 18, Scale: 2},
		&arrow.Decimal128Type{Precision: 38, Scale: 2}, &arrow.Decimal256Type{Precision: 76, Scale: 2},
		text.String, text.LargeString, text.Binary, text.LargeBinary,
		&arrow.FixedSizeBinaryType{ByteWidth: 3}, &arrow.FixedSizeBinaryType{ByteWidth: 21}, extensions.NewUUIDType(),
	}
	allTypes = append(slices.Clip(sharedTypes),
		arrow.Null, text.StringView, text.BinaryView, extensions.NewOpaqueType(primitive.Int32, "id", "test"),
		dictionaryOf(primitive.Int8, text.String), dictionaryOf(primitive.Uint8, text.LargeBinary),
		dictionaryOf(primitive.Int16, primitive.Float64), dictionaryOf(primitive.Uint16, fixed.Float16),
		dictionaryOf(primitive.Int32, text.String), dictionaryOf(primitive.Uint32, &arrow.Decimal128Type{Precision: 38}),
		dictionaryOf(primitive.Int32, text.LargeString), dictionaryOf(primitive.Uint32, text.StringView),
		dictionaryOf(primitive.Int64, primitive.Int64), dictionaryOf(primitive.Uint64, &arrow.FixedSizeBinaryType{ByteWidth: 9}),
	)
)

func dictionaryOf(index, value arrow.DataType) arrow.DataType {
	return &arrow.DictionaryType{IndexType: index, ValueType: value}
}

// plain returns a type that holds the same values as t, and that Arrow sorts.
func plain(t arrow.DataType) arrow.DataType {
	switch t := t.(type) {
	case *arrow.DictionaryType:
		return plain(t.ValueType)
	case arrow.ExtensionType:
		return t.StorageType()
	case *arrow.NullType:
		return primitive.Int8
	case arrow.BinaryViewDataType:
		return text.Binary
	}
	return t
}

func widthOf(t arrow.DataType) int { return (t.(arrow.FixedWidthDataType).BitWidth() + 7) / 8 }

// A cell is a value as it lies in a buffer. A null has bytes too.
type cell struct {
	bytes []byte
	null  bool
}

type generator struct{ *rand.Rand }

// value favours the ends of ranges, shared prefixes, and the floats that are special.
// A narrow one is a small integer, of either sign.
func (g generator) value(t arrow.DataType, narrow bool) []byte {
	if _, ok := t.(arrow.BinaryDataType); ok {
		return append([]byte("a prefix longer than a view"[:g.IntN(3)*13]), g.bytes(g.IntN(4))...)
	}
	width := widthOf(t)
	value := g.bytes(width)
	special := []float64{math.NaN(), -math.NaN(), math.Inf(1), math.Inf(-1), 0, math.Copysign(0, -1)}[g.IntN(6)]
	switch {
	case arrow.IsFloating(t.ID()) && g.IntN(3) == 0:
		return map[int][]byte{
			2: binary.LittleEndian.AppendUint16(nil, []uint16{0x7E00, 0xFE01, 0x7C00, 0xFC00, 0, 0x8000}[g.IntN(6)]),
			4: binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(special))),
			8: binary.LittleEndian.AppendUint64(nil, math.Float64bits(special)),
		}[width]
	case narrow:
		for i := 1; i < width; i++ {
			value[i] = byte(int8(value[0]) >> 7)
		}
	}
	return value
}

func (g generator) bytes(n int) []byte {
	b := make([]byte, n)
	for i := range b {
		b[i] = []byte{0, 0, 0, 0x7F, 0x80, 0xFF, 0xFF, byte(g.Uint32())}[g.IntN(8)]
	}
	return b
}

func (g generator) cells(t arrow.DataType, n int) []cell {
	distinct := []int{1, 3, 20, 5000}[g.IntN(4)]
	if d, ok := t.(*arrow.DictionaryType); ok && widthOf(d.IndexType) == 1 {
		distinct = min(distinct, 20)
	}
	values, narrow := make([][]byte, min(distinct, n)), g.IntN(3) == 0
	for i := range values {
		values[i] = g.value(plain(t), narrow)
	}
	cells, nulls := make([]cell, n), []float64{0, 0, 0, 0.01, 0.3, 0.3, 1}[g.IntN(7)]
	for i := range cells {
		cells[i] = cell{values[g.IntN(len(values))], g.Float64() < nulls || t.ID() == arrow.NULL}
	}
	return cells
}

// chunks cuts cells into about n arrays, of which some may be empty.
func (g generator) chunks(t arrow.DataType, cells []cell, n int) (chunks []arrow.Array) {
	for ; n > 1; n-- {
		size := g.IntN(len(cells)+1) * min(g.IntN(6), 1)
		chunks, cells = append(chunks, g.slice(t, cells[:size])), cells[size:]
	}
	return append(chunks, g.slice(t, cells))
}

// slice returns cells as a slice of a longer array.
func (g generator) slice(t arrow.DataType, cells []cell) arrow.Array {
	before, after := g.cells(t, g.IntN(2)*g.IntN(11)), g.cells(t, g.IntN(3))
	return array.NewSlice(g.array(t, slices.Concat(before, cells, after)), int64(len(before)), int64(len(before)+len(cells)))
}

func (g generator) array(t arrow.DataType, cells []cell) arrow.Array {
	switch t := t.(type) {
	case *arrow.NullType:
		return array.NewNull(len(cells))
	case arrow.ExtensionType:
		return array.NewExtensionArrayWithStorage(t, g.array(t.StorageType(), cells))
	case *arrow.DictionaryType:
		return g.dictionary(t, cells)
	}
	validity, nulls := make([]byte, len(cells)/8+1), 0
	var values, data []byte
	if _, ok := t.(arrow.OffsetsDataType); ok {
		values = littleEndian(0, t.Layout().Buffers[1].ByteWidth)
	} else if t.ID() == arrow.BOOL {
		values = slices.Clone(validity)
	}
	for i, c := range cells {
		if bitutil.SetBitTo(validity, i, !c.null); c.null {
			nulls++
		}
		switch t.(type) {
		case *arrow.BooleanType:
			bitutil.SetBitTo(values, i, c.bytes[0]&1 == 1)
		case arrow.OffsetsDataType:
			data = append(data, c.bytes...)
			values = append(values, littleEndian(len(data), t.Layout().Buffers[1].ByteWidth)...)
		case arrow.BinaryViewDataType:
			var view arrow.ViewHeader
			if view.SetBytes(c.bytes); !view.IsInline() {
				view.SetIndexOffset(0, int32(len(data)))
				data = append(data, c.bytes...)
			}
			values = append(values, arrow.GetBytes([]arrow.ViewHeader{view})...)
		default:
			values = append(values, c.bytes...)
		}
	}
	buffers := []*memory.Buffer{memory.NewBufferBytes(validity), memory.NewBufferBytes(values)}
	if nulls == 0 && g.IntN(2) == 0 {
		buffers[0] = nil
	}
	if _, ok := t.(arrow.BinaryDataType); ok {
		buffers = append(buffers, memory.NewBufferBytes(data))
	}
	return array.MakeFromData(array.NewData(t, len(cells), buffers, nil, nulls, 0))
}

func littleEndian(n, width int) []byte {
	return binary.LittleEndian.AppendUint64(nil, uint64(n))[:width]
}

// dictionary has up to two entries for a value. A null is a null index, or the index of a null.
func (g generator) dictionary(t *arrow.DictionaryType, cells []cell) arrow.Array {
	type entry struct {
		bytes      string
		null, twin bool
	}
	var entries, indices []cell
	positions := map[entry]int{}
	for _, c := range cells {
		e := entry{string(c.bytes), c.null, !c.null && g.IntN(2) == 0}
		if _, ok := positions[e]; !ok {
			positions[e], entries = len(entries), append(entries, c)
		}
		indices = append(indices, cell{littleEndian(positions[e], widthOf(t.IndexType)), c.null && g.IntN(2) == 0})
	}
	return array.NewDictionaryArray(t, g.array(t.IndexType, indices), g.slice(t.ValueType, entries))
}
