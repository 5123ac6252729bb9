package lanesort

// A Job is one call, lowered to machine words. It holds no pointers but its
// own slices, so a [Sorter] may copy their contents to a device as bytes.
//
// Every operation is stable: elements whose keys tie keep their input order.
type Job struct {
	Op Op
	// Keys holds one column. OpPerm alone takes several, of equal length, and
	// compares them in turn.
	Keys []Key
	// Values holds 32- or 64-bit words. Its meaning depends on Op.
	Values Words
	// Layout divides the keys into slices that are sorted independently.
	Layout Layout
	// K is the number of indices that OpTopK writes for each slice.
	K int
	// LowMemory asks OpPerm to read keys through the indices, with no copy.
	LowMemory bool
	// Splitters, if not empty, are OpSplit's ascending bounds, of the same
	// width and kind as the keys.
	Splitters Words
	// Offsets receives OpSplit's result: where each bucket starts, and then
	// the number of keys.
	Offsets []int
}

// Op is the kind of a [Job].
type Op uint8

const (
	// OpSort sorts the keys in place. Values, if any, move with them.
	OpSort Op = iota + 1
	// OpPerm leaves the keys alone and fills Values with the indices that
	// sort them. Indices are flat, but along an axis they are positions on it.
	// An element outside every segment gets its own index.
	OpPerm
	// OpTopK writes only the first K of OpPerm's indices for each slice, so
	// Values has the shape of the keys with the axis cut to K. It takes no
	// segments.
	OpTopK
	// OpSplit groups the keys by bucket, in place, with any Values. A key's
	// bucket is the number of Splitters that do not exceed it or, without
	// Splitters, the value of its compared bits, of which there are at most 16.
	// It takes neither a layout nor a direction.
	OpSplit
)

// A Key is a column of keys and the order to put them in.
type Key struct {
	Words Words
	Kind  KeyKind
	// Descending flips the comparison; ties still keep their input order.
	Descending bool
	// NaNLast puts NaNs last. Without it they are the smallest keys.
	NaNLast bool
	// SkipLow and SkipHigh leave that many bits at each end of an unsigned key
	// out of the comparison. They may cover the whole key.
	SkipLow, SkipHigh int
}

// KeyKind says how to read the bits of a key.
type KeyKind uint8

const (
	// Unsigned is an unsigned integer.
	Unsigned KeyKind = iota
	// Signed is a two's complement integer.
	Signed
	// Float is IEEE 754 binary32 or binary64. All NaNs tie, and -0 ties with +0.
	Float
)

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

// A Layout divides keys into slices. The zero Layout is one slice of them all.
// Segments and an axis exclude each other.
type Layout struct {
	// Segments, if not empty, are offsets that never decrease: slice i is
	// [Segments[i], Segments[i+1]). Elements outside every slice stay put.
	Segments []int
	// Length, if not zero, is the length of an axis, and Stride, at least 1, the
	// distance between neighbours along it. Slice s starts at
	// s%Stride + s/Stride*Stride*Length.
	Length, Stride int
}
