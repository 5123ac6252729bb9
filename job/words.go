package job

import "unsafe"

// Words is a slice of machine words. At most one field is not empty.
type Words struct {
	U8  []uint8
	U16 []uint16
	U32 []uint32
	U64 []uint64
}

// Len returns the number of words.
func (w Words) Len() int { return len(w.U8) + len(w.U16) + len(w.U32) + len(w.U64) }

// Bits returns the width of a word, or 0 if there are none.
func (w Words) Bits() int {
	switch {
	case len(w.U8) > 0:
		return 8
	case len(w.U16) > 0:
		return 16
	case len(w.U32) > 0:
		return 32
	case len(w.U64) > 0:
		return 64
	}
	return 0
}

// measure returns w's Len and Bits, without the copy that each of those makes,
// and whether at most one field is in use.
func (w *Words) measure() (n, bits int, ok bool) {
	n = len(w.U8) + len(w.U16) + len(w.U32) + len(w.U64)
	switch n {
	case 0:
		return 0, 0, true
	case len(w.U32):
		return n, 32, true
	case len(w.U64):
		return n, 64, true
	case len(w.U16):
		return n, 16, true
	}
	return n, 8, n == len(w.U8)
}

func (w *Words) at(i int) uint64 {
	switch {
	case len(w.U32) > 0:
		return uint64(w.U32[i])
	case len(w.U64) > 0:
		return w.U64[i]
	case len(w.U16) > 0:
		return uint64(w.U16[i])
	}
	return uint64(w.U8[i])
}

// Bytes returns the memory of the words.
func (w *Words) Bytes() []byte {
	switch {
	case len(w.U32) > 0:
		return bytesOf(w.U32)
	case len(w.U64) > 0:
		return bytesOf(w.U64)
	case len(w.U16) > 0:
		return bytesOf(w.U16)
	}
	return w.U8
}

func bytesOf[T any](x []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(x))), uintptr(len(x))*unsafe.Sizeof(x[0]))
}

// Overlap reports whether a and b share any memory.
func Overlap[A, B any](a []A, b []B) bool {
	sizeA, sizeB := uintptr(len(a))*unsafe.Sizeof(a[0]), uintptr(len(b))*unsafe.Sizeof(b[0])
	distance := uintptr(unsafe.Pointer(unsafe.SliceData(a))) - uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	return sizeA > 0 && sizeB > 0 && (distance < sizeB || -distance < sizeA)
}
