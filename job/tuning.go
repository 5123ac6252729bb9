package job

import "strconv"

// Tuning overrides how packages gpu and simt run a job. A zero field is chosen
// for the device. A Tuning never changes a result: it sorts correctly, or is
// refused with [ErrTuning] before any data is touched.
type Tuning struct {
	Algorithm     Algorithm
	Ranking       Ranking
	WorkgroupSize int // invocations in a workgroup of the radix kernels
	KeysPerThread int
	BlockSize     int // invocations in a merge or bitonic workgroup; a power of two
}

// Algorithm names a family of kernels.
type Algorithm uint8

const (
	// OneSweep is a radix sort that takes one pass for each 8-bit digit.
	OneSweep Algorithm = iota + 1
	// Merge is a merge sort.
	Merge
	// Bitonic is a sorting network, meant for short slices.
	Bitonic
	// Hybrid splits the keys by sampled splitters, again wherever they are still
	// many, and finishes the short buckets in workgroup memory.
	Hybrid
)

// String returns the constant's name, or "auto" for zero.
func (a Algorithm) String() string {
	return enumName("Algorithm", uint8(a), "OneSweep", "Merge", "Bitonic", "Hybrid")
}

// Ranking names the way radix kernels find the lanes that share a digit.
type Ranking uint8

const (
	// Ballot uses hardware subgroups.
	Ballot Ranking = iota + 1
	// Barrier uses workgroup memory, and runs on every device.
	Barrier
	// Atomic takes the order in which the device serves an atomic addition, proves
	// it for every tile, and repairs it where it is wrong. It runs on every device,
	// and is the fastest on one that serves its lanes in order.
	Atomic
)

// String returns the constant's name, or "auto" for zero.
func (r Ranking) String() string { return enumName("Ranking", uint8(r), "Ballot", "Barrier", "Atomic") }

func enumName(typeName string, value uint8, names ...string) string {
	switch {
	case value == 0:
		return "auto"
	case int(value) <= len(names):
		return names[value-1]
	}
	return typeName + "(" + strconv.Itoa(int(value)) + ")"
}
