// Package job is what the calls of package lanesort hand to a Sorter. Only those
// who wrap or implement a Sorter need it, and lanesort has an alias of each type.
package job

// A Job is one call, lowered to machine words. It holds no pointers but its
// own slices, so a Sorter may copy their contents to a device as bytes.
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
	// K is the number of indices that OpTopK writes for each slice, or at most for each segment.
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
	// Float16 is IEEE 754 binary16, ordered as Float is. It needs [Extended].
	Float16
	// BFloat16 is the upper half of a binary32, ordered as Float is. It needs [Extended].
	BFloat16

	// NaNFirst is added to the kind of a float key that has no NaNLast, and puts its
	// NaNs first even if it is Descending. It needs [Extended].
	NaNFirst KeyKind = 0x40
)

// Base returns k without [NaNFirst].
func (k KeyKind) Base() KeyKind { return k &^ NaNFirst }

// IsFloat reports whether k is a float of any width.
func (k KeyKind) IsFloat() bool { return k.Base() >= Float }
