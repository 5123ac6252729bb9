// Package plan turns the shape of a job into buffers and kernel dispatches.
// It is pure: it touches neither data nor a device, so every tuning is accepted
// or refused before anything runs.
package plan

import (
	"slices"

	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// A Shape is a job without its data, in the 32-bit words that a device holds.
type Shape struct {
	Op job.Op
	N  int // keys; at least 1
	// KeyWords is the width of a key, least significant word first. Unless they are
	// BigEndian, only OpPerm and OpTopK take more than 2, and then Order is zero.
	KeyWords int
	// HalfWords are keys of 16 bits, two to a word and the first in its low half. KeyWords
	// is 1, and Order is that of 16 bits. Each of the Splitters has a word's low half.
	HalfWords bool
	// BigEndian keys are strings of bytes, of more than two words. Order gives only their
	// direction. They take no values, and no OpSplit.
	BigEndian bool
	// Comparator, if not zero, orders elements of KeyWords words for OpSort, which then has
	// no values, or for OpPerm. Order gives only their direction.
	Comparator kernels.Comparator
	Order      keybits.Order
	// ValueWords is 0, 1 or 2. OpPerm and OpTopK write indices of 1 word.
	ValueWords int
	Layout     job.Layout
	K          int
	TopKeys    bool // OpTopK also writes the keys that it selects
	LowMemory  bool
	Splitters  int // how many bounds OpSplit has; with none it splits on Order's bits
	// CountOnDevice makes N a capacity: the Count buffer says how many keys to
	// take, at least K and, but for OpSort, at least 1. Keys and Values may be bound as
	// short as that, and nothing past it is written. It needs the zero Layout.
	CountOnDevice bool
	// KeysExpendable says that the buffers are the driver's own. To save memory, OpPerm may then
	// overwrite Keys, and OpTopK may ask for more Values than it has results.
	KeysExpendable bool
}

// keyWords returns the words that hold n keys.
func (s *Shape) keyWords(n int) int {
	if s.HalfWords {
		return ceilDiv(n, 2)
	}
	return n * s.KeyWords
}

// comparedBits returns which bits of a key count, as a kernel holds the key.
func (s *Shape) comparedBits() (lowest, count int) {
	if s.HalfWords {
		return kernels.HalfBits + int(s.Order.SkipLow), s.Order.Bits(kernels.HalfBits)
	}
	return int(s.Order.SkipLow), s.Order.Bits(32 * s.KeyWords)
}

// A Plan says how to run one Shape on one device.
type Plan struct {
	Buffers []Buffer
	Steps   []Step
	Tuning  job.Tuning // what was chosen
}

// A Buffer is device memory that a Plan needs.
type Buffer struct {
	Role  Role
	Words int
	Data  []uint32 // a Table's contents
}

// Role says who fills a Buffer and who reads it. Only Scratch and Table can
// occur more than once in a Plan.
type Role uint8

// The roles of a Buffer.
const (
	Scratch     Role = iota // the plan's own; its contents need not be kept or cleared
	Table                   // the driver uploads Buffer.Data
	Keys                    // input, and the result of OpSort and OpSplit; other ops only read it
	Values                  // like Keys, but OpPerm and OpTopK only write it, and it can be longer than their result
	SplitKeys               // where OpSplit leaves Keys, if not in place
	SplitValues             // and Values
	Splitters               // input: the bounds, as keys
	Offsets                 // result of OpSplit: a word for each bucket, and one more
	Count                   // input: one word, which may exceed N
	TopKeys                 // result of OpTopK: the key at each of its indices
)

// A BufferID is an index into Plan.Buffers.
type BufferID = kernels.Buffer

// None is the zero BufferID. Its entry in Plan.Buffers has no words.
const None BufferID = 0

// A Place is a word of a buffer.
type Place struct {
	Buffer BufferID
	Offset int
}

// A Step is a dispatch that is within the device's limits. Its Bindings are read
// only where the kernel's Shader has one, and each binds exactly Buffer.Words words.
type Step struct {
	kernels.Launch
	Groups int
	// Indirect, if it has a Buffer, is where an earlier step leaves the indirect
	// arguments that replace Groups.
	Indirect Place
}

// IndirectWords is the size of a dispatch's indirect arguments.
const IndirectWords = 3

// ResultOf returns the role of the buffer in which Keys or Values end.
func (p *Plan) ResultOf(input Role) Role {
	moved := SplitKeys
	if input == Values {
		moved = SplitValues
	}
	if slices.ContainsFunc(p.Buffers, func(b Buffer) bool { return b.Role == moved }) {
		return moved
	}
	return input
}

// Bytes returns the device memory that the plan's buffers take.
func (p *Plan) Bytes() (total int64) {
	for _, buffer := range p.Buffers {
		total += 4 * int64(buffer.Words)
	}
	return total
}
