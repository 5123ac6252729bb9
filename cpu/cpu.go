// Package cpu provides the [lanesort.Sorter] that needs only Go. It sorts on
// all cores, and is the reference that the other Sorters match bit for bit.
package cpu

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/host/engine"
	"github.com/lanesort/lanesort/internal/workers"
)

// Config configures a [Sorter]. The zero Config uses every core.
type Config struct {
	// Workers is the budget of goroutines that all calls share. A caller counts
	// as one, and never waits for the budget. Zero or less follows GOMAXPROCS.
	Workers int
}

// A Sorter sorts on the CPU. It keeps its scratch memory from one call to the
// next, until the garbage collector finds it idle. It is safe for concurrent use.
type Sorter struct {
	pool *workers.Pool
	// device describes that many workers, so that Info need not allocate.
	workers int
	device  string

	running sync.RWMutex // calls read, Close writes
	closed  bool
}

var _ lanesort.Sorter = (*Sorter)(nil)

// New returns a Sorter. It starts no goroutine and takes no memory until used.
func New(config Config) *Sorter {
	pool := workers.NewPool(config.Workers)
	return &Sorter{pool: pool, workers: pool.Workers(), device: describe(pool.Workers())}
}

// Do implements [lanesort.Sorter]. It takes every job but OpPermWith, whose order only a device can read.
func (s *Sorter) Do(ctx context.Context, job *lanesort.Job) error {
	if s == nil || s.pool == nil {
		return fmt.Errorf("%w: a cpu.Sorter must come from cpu.New", lanesort.ErrInvalid)
	}
	if err := job.ValidateExtended(); err != nil {
		return err
	}
	s.running.RLock()
	defer s.running.RUnlock()
	if s.closed {
		return lanesort.ErrClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return engine.Run(ctx, s.pool, job)
}

// Info implements [lanesort.Sorter]. Device gives the architecture and the
// number of workers.
func (s *Sorter) Info() lanesort.Info {
	if s == nil || s.pool == nil {
		return lanesort.Info{Backend: "cpu"}
	}
	device := s.device
	if workers := s.pool.Workers(); workers != s.workers {
		device = describe(workers)
	}
	return lanesort.Info{Backend: "cpu", Device: device, Budget: (*lanesort.Budget)(s.pool)}
}

func describe(workers int) string { return fmt.Sprintf("%s x%d", runtime.GOARCH, workers) }

// Close implements [lanesort.Sorter].
func (s *Sorter) Close() error {
	s.running.Lock()
	defer s.running.Unlock()
	s.closed = true
	s.pool.Trim()
	return nil
}
