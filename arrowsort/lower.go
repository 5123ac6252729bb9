package arrowsort

import (
	"errors"
	"fmt"

	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/compute"

	"github.com/lanesort/lanesort"
)

// lower returns columns that order rows as key orders those of col.
func (c *call) lower(col column, key compute.SortKey) ([]lanesort.Column, error) {
	switch col.dataType.ID() {
	case arrow.EXTENSION:
		return c.lower(col.storage(), key)
	case arrow.DICTIONARY:
		return one(c.dictionary(col, key))
	}
	words, err := c.ascending(col, key)
	if err != nil {
		return nil, err
	}
	valid, err := c.validity(col)
	for i, word := range words {
		if key.Order == compute.SortOrderDescending {
			word = word.Desc()
		}
		switch {
		case valid != nil && key.NullPlacement == compute.SortNullsAtStart:
			word = word.NullsFirst(valid)
		case valid != nil:
			word = word.NullsLast(valid)
		}
		words[i] = word
	}
	return words, err
}

func one(column lanesort.Column, err error) ([]lanesort.Column, error) {
	return []lanesort.Column{column}, err
}

// ascending returns col's values as columns, the most significant first.
func (c *call) ascending(col column, key compute.SortKey) ([]lanesort.Column, error) {
	switch col.dataType.ID() {
	case arrow.NULL:
		return one(c.constant(col), nil)
	case arrow.BOOL:
		bits, err := c.bitmap(col, 1)
		return one(lanesort.Col(bits), err)
	case arrow.INT8:
		return one(numbers[int8](c, col))
	case arrow.INT16:
		return one(numbers[int16](c, col))
	case arrow.INT32, arrow.DATE32, arrow.TIME32, arrow.DECIMAL32, arrow.INTERVAL_MONTHS:
		return one(numbers[int32](c, col))
	case arrow.INT64, arrow.DATE64, arrow.TIME64, arrow.DECIMAL64, arrow.TIMESTAMP, arrow.DURATION:
		return one(numbers[int64](c, col))
	case arrow.UINT8:
		return one(numbers[uint8](c, col))
	case arrow.UINT16:
		return one(numbers[uint16](c, col))
	case arrow.UINT32:
		return one(numbers[uint32](c, col))
	case arrow.UINT64:
		return one(numbers[uint64](c, col))
	case arrow.FLOAT16:
		return one(floats[uint16, int16](c, col, key, lanesort.Float16()))
	case arrow.FLOAT32:
		return one(floats[float32, int32](c, col, key))
	case arrow.FLOAT64:
		return one(floats[float64, int64](c, col, key))
	case arrow.DECIMAL128:
		return c.decimals(col, 2)
	case arrow.DECIMAL256:
		return c.decimals(col, 4)
	case arrow.INTERVAL_DAY_TIME:
		return fields[int32](c, col, 0, 1)
	case arrow.INTERVAL_MONTH_DAY_NANO:
		monthsAndDays, err := fields[int32](c, col, 0, 1)
		if err != nil {
			return nil, err
		}
		nanoseconds, err := fields[int64](c, col, 1)
		return append(monthsAndDays, nanoseconds...), err
	case arrow.FIXED_SIZE_BINARY:
		width := byteWidth(col.dataType)
		if width == 0 {
			return one(c.constant(col), nil)
		}
		data, err := contiguous[byte](c, col)
		return one(lanesort.ColFixed(data, width), err)
	case arrow.STRING, arrow.BINARY:
		return one(packedStrings[int32](c, col))
	case arrow.LARGE_STRING, arrow.LARGE_BINARY:
		return one(packedStrings[int64](c, col))
	case arrow.STRING_VIEW, arrow.BINARY_VIEW:
		return one(c.viewedStrings(col))
	}
	return nil, fmt.Errorf("%w: sorting by %s", arrow.ErrNotImplemented, col.dataType)
}

// constant returns a column in which all of col's rows tie.
func (c *call) constant(col column) lanesort.Column {
	zeros := lend[uint8](c, col.rows)
	clear(zeros)
	return lanesort.Col(zeros)
}

func numbers[K number](c *call, col column) (lanesort.Column, error) {
	keys, err := contiguous[K](c, col)
	return lanesort.Col(keys), err
}

// floats takes the type that holds the floats, and the signed integer of their size.
func floats[F number, I int16 | int32 | int64](c *call, col column, key compute.SortKey, format ...lanesort.Option) (lanesort.Column, error) {
	if key.FloatTotalOrder {
		return totalOrder[I](c, col)
	}
	// Arrow puts NaNs between the numbers and the nulls.
	nans := lanesort.NaNLast()
	if key.NullPlacement == compute.SortNullsAtStart {
		nans = lanesort.NaNFirst()
	}
	keys, err := numbers[F](c, col)
	return keys.With(append(format, nans)...), err
}

// totalOrder turns the sign and magnitude of floats into two's complement, with -0 below 0.
func totalOrder[I int16 | int32 | int64](c *call, col column) (lanesort.Column, error) {
	keys := lend[I](c, col.rows)
	return lanesort.Col(keys), c.each(col, func(p piece) error {
		top := 8*unsafe.Sizeof(I(0)) - 1
		for i, bits := range valuesOf[I](p) {
			keys[p.row+i] = bits ^ (bits>>top)&^(1<<top)
		}
		return nil
	})
}

// fields takes each value as an array of K, and returns a column for each of those positions.
func fields[K number](c *call, col column, positions ...int) ([]lanesort.Column, error) {
	stride := byteWidth(col.dataType) / int(unsafe.Sizeof(K(0)))
	columns := make([]lanesort.Column, len(positions))
	for i, position := range positions {
		keys := lend[K](c, col.rows)
		err := c.each(col, func(p piece) error {
			values := valuesOf[K](p)
			for row := range p.hi - p.lo {
				keys[p.row+row] = values[row*stride+position]
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		columns[i] = lanesort.Col(keys)
	}
	return columns, nil
}

// decimals takes integers of so many words, the least significant first. Most fit in one.
func (c *call) decimals(col column, words int) ([]lanesort.Column, error) {
	low := lend[int64](c, col.rows)
	err := c.each(col, func(p piece) error {
		values, excess := valuesOf[int64](p), int64(0)
		for row := range p.hi - p.lo {
			value := values[row*words:][:words]
			low[p.row+row] = value[0]
			for _, word := range value[1:] {
				excess |= word ^ value[0]>>63
			}
		}
		if excess != 0 {
			return errWide
		}
		return nil
	})
	if !errors.Is(err, errWide) {
		return one(lanesort.Col(low), err)
	}
	signed, err := fields[int64](c, col, words-1)
	if err != nil {
		return nil, err
	}
	unsigned, err := fields[uint64](c, col, []int{2, 1, 0}[4-words:]...)
	return append(signed, unsigned...), err
}

var errWide = errors.New("a decimal needs more than 64 bits")
