package lanesort

import (
	"context"
	"errors"
)

// A Sorter carries out jobs. Packages cpu, gpu and simt each provide one, and
// all three give the same bits for the same job. A Sorter is safe for
// concurrent use.
//
// Programs call [Keys], [Pairs], [Perm] and their relatives, which build the
// job. Do is for those who wrap or implement a Sorter.
type Sorter interface {
	// Do carries out job, and keeps neither it nor its slices. After an error
	// the slices are still a permutation of the input, with pairs together.
	// An unknown [Op] gives [errors.ErrUnsupported].
	Do(ctx context.Context, job *Job) error
	// Info describes the backend and its device.
	Info() Info
	// Close waits for running calls and frees what the Sorter holds. Later
	// jobs fail with [ErrClosed]. Closing again does nothing.
	Close() error
}

// Info describes a [Sorter].
type Info struct {
	Backend, Device          string // Backend is "cpu", "gpu" or "simt"
	SubgroupMin, SubgroupMax int    // 0 without subgroups
}

// Errors are wrapped with their cause; test for them with [errors.Is].
var (
	// ErrInvalid reports a bad argument. The data is untouched.
	ErrInvalid = errors.New("lanesort: invalid argument")
	// ErrTuning reports a [Tuning] that the device cannot run. The message
	// names the field, the limit and a value that works.
	ErrTuning = errors.New("lanesort: tuning refused")
	// ErrTooLarge reports a job past a limit of the Sorter or its device.
	ErrTooLarge = errors.New("lanesort: too large")
	// ErrClosed reports use after Close or Release.
	ErrClosed = errors.New("lanesort: closed")
)
