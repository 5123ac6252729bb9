package proptest

import (
	"fmt"
	"strconv"

	"github.com/lanesort/lanesort"
)

type indexType int

const (
	uint32Index indexType = iota
	intIndex
	int32Index
	uint64Index
	indexTypes
)

var indexNames = [indexTypes]string{"uint32", "int", "int32", "uint64"}

type valueType int

const (
	uint32Value valueType = iota
	int64Value
	recordValue
	valueTypes
)

var valueNames = [valueTypes]string{"uint32", "int64", "struct"}

// A record holds a pointer, so it cannot travel as machine words.
type record struct {
	row  int
	name string
}

// Each row has a value of its own, which uses all the bits of its type. None is
// the row's index, which a sorter might make up.

func narrowValue(row int) uint32 { return uint32(row+1) * 0x9E3779B1 }
func wideValue(row int) namedInt { return namedInt(uint64(row+1) * 0x9E3779B97F4A7C15) }
func newRecord(row int) record   { return record{row, strconv.Itoa(row)} }

// withValues gives call a value for each row, and checks that it leaves at each
// place the one that sources names.
func withValues[V comparable](sources []int, valueOf func(row int) V, call func([]V) error) error {
	values := mapped(count(len(sources)), valueOf)
	if err := call(values); err != nil {
		return err
	}
	return expectEqual("value", values, mapped(sources, valueOf))
}

// withIndices gives call room for indices, full of rubbish, and checks what it writes.
func withIndices[I lanesort.Index](want []int, call func([]I) error) error {
	indices := mapped(want, func(int) I { return ^I(0) })
	if err := call(indices); err != nil {
		return err
	}
	return expectEqual("index", indices, mapped(want, func(index int) I { return I(index) }))
}

func expectEqual[T comparable](what string, got, want []T) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d of %s, want %d", len(got), what, len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			return fmt.Errorf("%s %d is %v, want %v", what, i, got[i], want[i])
		}
	}
	return nil
}
