package lanesort

import (
	"context"

	"github.com/lanesort/lanesort/internal/workers"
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
	// An unknown [Op] gives errors.ErrUnsupported.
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
	// Budget bounds what a call does on the host beside its job, such as sorting
	// strings and packing columns. A Sorter that wraps another passes it on.
	// Nil is the budget of the whole process, which follows GOMAXPROCS.
	Budget *Budget
}

// A Budget is the goroutines and scratch memory that the calls of one Sorter share.
type Budget workers.Pool
