package lanesort

import (
	"fmt"

	"github.com/lanesort/lanesort/job"
)

// These types are documented in package [job].
type (
	// A Job is one call, lowered to machine words.
	Job = job.Job
	// Op is the kind of a [Job].
	Op = job.Op
	// A Key is a column of keys and the order to put them in.
	Key = job.Key
	// KeyKind says how to read the bits of a key.
	KeyKind = job.KeyKind
	// Words is a slice of machine words.
	Words = job.Words
	// A Layout divides keys into slices.
	Layout = job.Layout
	// Tuning overrides how packages gpu and simt run a job.
	Tuning = job.Tuning
	// Algorithm names a family of kernels.
	Algorithm = job.Algorithm
	// Ranking names the way radix kernels find the lanes that share a digit.
	Ranking = job.Ranking
)

// The values of [Op], [KeyKind], [Algorithm] and [Ranking].
const (
	OpSort  = job.OpSort
	OpPerm  = job.OpPerm
	OpTopK  = job.OpTopK
	OpSplit = job.OpSplit

	Unsigned = job.Unsigned
	Signed   = job.Signed
	Float    = job.Float

	OneSweep = job.OneSweep
	Merge    = job.Merge
	Bitonic  = job.Bitonic
	Hybrid   = job.Hybrid

	Ballot  = job.Ballot
	Barrier = job.Barrier
	Atomic  = job.Atomic
)

// Errors are wrapped with their cause; test for them with errors.Is.
var (
	// ErrInvalid reports a bad argument. The data is untouched.
	ErrInvalid = job.ErrInvalid
	// ErrTuning reports a [Tuning] that the device cannot run. The message
	// names the field, the limit and a value that works.
	ErrTuning = job.ErrTuning
	// ErrTooLarge reports a job past a limit of the Sorter or its device.
	ErrTooLarge = job.ErrTooLarge
	// ErrClosed reports use after Close or Release.
	ErrClosed = job.ErrClosed
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}
