package simd

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// Value is a word that travels with a key.
type Value interface{ uint32 | uint64 }

// Rows are keys, with a value each or with none. Unlike two slices they fit in
// registers, and a sort passes them around for every hundred keys.
type Rows[W keybits.Word, V Value] struct {
	keys   *W
	values *V
	n      int
}

// RowsOf returns keys with values, which is as long or empty.
func RowsOf[W keybits.Word, V Value](keys []W, values []V) Rows[W, V] {
	r := Rows[W, V]{keys: unsafe.SliceData(keys), n: len(keys)}
	if len(values) > 0 {
		r.values = unsafe.SliceData(values[:len(keys):len(values)])
	}
	return r
}

// RowsAt returns the n rows that start at keys and at values, which may be nil.
func RowsAt[W keybits.Word, V Value](keys *W, values *V, n int) Rows[W, V] {
	return Rows[W, V]{keys, values, n}
}

// Len returns the number of rows.
func (r Rows[W, V]) Len() int { return r.n }

// HasValues reports whether the keys have values.
func (r Rows[W, V]) HasValues() bool { return r.values != nil }

// Keys returns the keys.
func (r Rows[W, V]) Keys() []W { return unsafe.Slice(r.keys, r.n) }

// Values returns the values, or nil.
func (r Rows[W, V]) Values() []V {
	if r.values == nil {
		return nil
	}
	return unsafe.Slice(r.values, r.n)
}

// Slice returns n rows from first.
func (r Rows[W, V]) Slice(first, n int) Rows[W, V] {
	if first|n|(r.n-first-n) < 0 {
		panic("lanes: rows out of range")
	}
	if r.n = n; n > 0 { // a pointer past the end would mislead the garbage collector
		r.keys = (*W)(unsafe.Add(unsafe.Pointer(r.keys), first*int(unsafe.Sizeof(*r.keys))))
		if r.values != nil {
			r.values = (*V)(unsafe.Add(unsafe.Pointer(r.values), first*int(unsafe.Sizeof(*r.values))))
		}
	}
	return r
}

// Copy copies the rows of src to dst.
func Copy[W keybits.Word, V Value](dst, src Rows[W, V]) {
	copy(dst.Keys(), src.Keys())
	if src.HasValues() {
		copy(dst.Values(), src.Values())
	}
}
