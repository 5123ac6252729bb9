// Package simd holds the inner loops of the numeric sort. Each exists in Go
// and, on amd64, in AVX2 and AVX-512 assembly that package gen writes.
package simd

//go:generate go run -C gen . -out ../vector_amd64.s -stubs ../vector_amd64.go -pkg simd

import "github.com/lanesort/lanesort/internal/keybits"

// Path is an implementation of this package's routines.
type Path uint8

// The paths, each of which needs all that those before it need.
const (
	Go Path = iota
	AVX2
	AVX512
)

func (p Path) String() string { return [...]string{"Go", "AVX2", "AVX-512"}[p] }

var active = widest()

// Active returns the path in use: the widest available, unless Use chose another.
func Active() Path { return active }

// Available returns the paths that this build and processor can run.
func Available() []Path { return []Path{Go, AVX2, AVX512}[:widest()+1] }

// Use switches to one of the Available paths, for a test or a benchmark.
// No sort may be running.
func Use(p Path) { active = Available()[p] }

// Vectorized reports whether assembly partitions keys of type W.
func Vectorized[W keybits.Word]() bool { return wideAssembly[W](step) != nil }

// View orders keys by some of their bits, some of those inverted.
type View[W keybits.Word] struct {
	Mask W
	Flip W // no bit outside Mask
}

// OrderedBits returns an integer that is smaller exactly when key sorts earlier.
func (v View[W]) OrderedBits(key W) W { return key&v.Mask ^ v.Flip }

// Reversed returns the opposite order.
func (v View[W]) Reversed() View[W] { return View[W]{v.Mask, v.Flip ^ v.Mask} }

// ChunkLimit is the most keys to give a routine at once. The scheduler cannot
// interrupt assembly or a copy, and the garbage collector would wait for them.
const ChunkLimit = 1 << 16

// Digit is a field of a key's bits.
type Digit struct{ Shift, Width int }

// field is the control word of BEXTR.
func (d Digit) field() uint64 { return uint64(d.Shift&63 | d.Width<<8) }
