package simt

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/internal/options"
)

// A Binding is a slice, bound as a uniform or storage buffer.
type Binding struct {
	group, number int
	data          []byte
	withPointers  reflect.Type // the elements' type, if it cannot be bound
}

// Bind puts data at a @group and @binding. The kernel sees its bytes as they lie,
// so T must hold no pointers, and must be laid out as the WGSL type is: a vec3 in
// an array, for one, takes 16 bytes. What a kernel stores is written back to data.
func Bind[T any](group, binding int, data []T) Binding {
	t := reflect.TypeFor[T]()
	if options.HoldsPointers(t) {
		return Binding{group: group, number: binding, withPointers: t}
	}
	return Binding{group: group, number: binding, data: unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), uintptr(len(data))*t.Size())}
}

func address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

// A region is a range of the caller's memory, by the address where it starts.
type region struct {
	start uintptr
	copy  []byte
}

// A memory holds copies of slices, in the order of their addresses. Slices that
// overlap share a region, so that a write through one is seen through the other.
type memory []region

func byAddress(buffers [][]byte) [][]byte {
	return slices.SortedFunc(slices.Values(buffers), func(a, b []byte) int { return cmp.Compare(address(a), address(b)) })
}

// beyond returns the part of data that lies at or past an address.
func beyond(data []byte, end uintptr) []byte {
	return data[min(max(end, address(data))-address(data), uintptr(len(data))):]
}

// extent counts the bytes of slices that may overlap.
func extent(buffers [][]byte) (total int64) {
	var end uintptr
	for _, data := range byAddress(buffers) {
		total, end = total+int64(len(beyond(data, end))), max(end, address(data)+uintptr(len(data)))
	}
	return total
}

func snapshot(buffers [][]byte) memory {
	var m memory
	for _, data := range byAddress(buffers) {
		if len(m) == 0 || address(data) >= m[len(m)-1].end() {
			m = append(m, region{start: address(data)})
		}
		last := &m[len(m)-1]
		last.copy = append(last.copy, beyond(data, last.end())...)
	}
	return m
}

func (r region) end() uintptr { return r.start + uintptr(len(r.copy)) }

// of returns the copy of a slice that was in the snapshot.
func (m memory) of(data []byte) []byte {
	r := m[slices.IndexFunc(m, func(r region) bool { return address(data) < r.end() })]
	return r.copy[address(data)-r.start:][:len(data)]
}

func (m memory) clone() memory {
	clone := slices.Clone(m)
	for i := range clone {
		clone[i].copy = bytes.Clone(clone[i].copy)
	}
	return clone
}

func (m memory) equal(other memory) bool {
	return slices.EqualFunc(m, other, func(a, b region) bool { return bytes.Equal(a.copy, b.copy) })
}
