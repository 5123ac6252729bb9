package simd

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/keybits"
)

// Value is a word that travels with a key.
type Value interface{ uint32 | uint64 }

// Rows are keys, with a value each or with none. Unlike two slices they fit in
// registers, and a sort passes them around for every hundred keys. The values'
// width is no part of their type, so that a sort is compiled once for each type of key.
type Rows[W keybits.Word] struct {
	keys       *W
	values     *byte
	n          int
	valueBytes int // 0, 4 or 8
}

// RowsOf returns keys with values, which is as long or empty.
func RowsOf[W keybits.Word, V Value](keys []W, values []V) Rows[W] {
	r := KeysOnly(keys)
	if len(values) > 0 {
		r.values, r.valueBytes = (*byte)(unsafe.Pointer(unsafe.SliceData(values[:len(keys):len(values)]))), int(unsafe.Sizeof(values[0]))
	}
	return r
}

// KeysOnly returns rows without values.
func KeysOnly[W keybits.Word](keys []W) Rows[W] {
	return Rows[W]{keys: unsafe.SliceData(keys), n: len(keys)}
}

// WithKeys returns r's values with other keys, which are as many.
func (r Rows[W]) WithKeys(keys []W) Rows[W] {
	return Rows[W]{unsafe.SliceData(keys[:r.n]), r.values, r.n, r.valueBytes}
}

// Len returns the number of rows.
func (r Rows[W]) Len() int { return r.n }

// HasValues reports whether the keys have values.
func (r Rows[W]) HasValues() bool { return r.valueBytes != 0 }

// RowBytes returns the size of a key and its value.
func (r Rows[W]) RowBytes() int { return int(unsafe.Sizeof(*r.keys)) + r.valueBytes }

// shape is 0 without values, 1 with 32-bit ones and 2 with 64-bit ones.
func (r Rows[W]) shape() int { return r.valueBytes >> 2 }

// sliceAt is [unsafe.Slice] without its checks, which Rows have passed and which would be inlined everywhere.
func sliceAt[T any](first *T, n int) []T {
	return *(*[]T)(unsafe.Pointer(&struct {
		first    *T
		len, cap int
	}{first, n, n}))
}

// Keys returns the keys.
func (r Rows[W]) Keys() []W { return sliceAt(r.keys, r.n) }

// Values returns the values of r if they are of type V, or else none.
func Values[V Value, W keybits.Word](r Rows[W]) []V {
	if r.valueBytes != int(unsafe.Sizeof(V(0))) {
		return nil
	}
	return sliceAt((*V)(unsafe.Pointer(r.values)), r.n)
}

func (r Rows[W]) valueMemory() []byte { return sliceAt(r.values, r.n*r.valueBytes) }

// Slice returns n rows from first.
func (r Rows[W]) Slice(first, n int) Rows[W] {
	if first|n|(r.n-first-n) < 0 {
		panic("simd: rows out of range")
	}
	if r.n = n; n > 0 { // a pointer past the end would mislead the garbage collector
		r.keys = (*W)(unsafe.Add(unsafe.Pointer(r.keys), first*int(unsafe.Sizeof(*r.keys))))
		r.values = (*byte)(unsafe.Add(unsafe.Pointer(r.values), first*r.valueBytes))
	}
	return r
}

// Words returns how many words [Rows.In] needs for n rows like these.
func (r Rows[W]) Words(n int) int {
	return (n*int(unsafe.Sizeof(*r.keys))+7)>>3 + (n*r.valueBytes+7)>>3
}

// In returns n rows like these, which lie at the start of room.
func (r Rows[W]) In(room []uint64, n int) Rows[W] {
	room = room[:r.Words(n):len(room)]
	values := room[len(room)-(n*r.valueBytes+7)>>3:]
	return Rows[W]{(*W)(unsafe.Pointer(unsafe.SliceData(room))), (*byte)(unsafe.Pointer(unsafe.SliceData(values))), n, r.valueBytes}
}

// Copy copies the rows of src to the start of dst, which may overlap them. Inlined, it would
// make every program larger and none faster.
//
//go:noinline
func Copy[W keybits.Word](dst, src Rows[W]) {
	copy(dst.Keys(), src.Keys())
	if src.HasValues() {
		copy(dst.valueMemory(), src.valueMemory())
	}
}

// Prefetch asks for the start of r to be brought into the cache, if assembly can.
func Prefetch[W keybits.Word](r Rows[W]) {
	const mostBytes = 1024 // the hardware follows from there
	if a := assembly[W](r.n); a != nil {
		a.prefetch((*byte)(unsafe.Pointer(lend(r.keys))), min(r.n*int(unsafe.Sizeof(*r.keys)), mostBytes))
		if r.HasValues() {
			a.prefetch(lend(r.values), min(r.n*r.valueBytes, mostBytes))
		}
	}
}

// Mirror swaps the first row of a with the last of b, which is as long, and so on.
func Mirror[W keybits.Word](a, b Rows[W]) {
	mirror(a.Keys(), b.Keys())
	if a.HasValues() {
		mirror(Values[uint32](a), Values[uint32](b))
		mirror(Values[uint64](a), Values[uint64](b))
	}
}

func mirror[T any](a, b []T) {
	b = b[:len(a)]
	for i, j := 0, len(b)-1; i < len(a) && j >= 0; i, j = i+1, j-1 {
		a[i], b[j] = b[j], a[i]
	}
}
