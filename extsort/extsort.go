// Package extsort sorts more records than memory holds. A record is a key and
// a value, both bytes. The order is that of [bytes.Compare] on the keys, and
// records that tie keep the order in which they were added.
//
// Records gather in batches, which are sorted while the next ones fill. If they
// all fit the budget, nothing touches the disk. Otherwise batches are written
// out as sorted runs, and merged as the result is read.
//
// A full disk, a damaged run or the end of a context gives an error, never a
// short result. Temporary files vanish with the process, however it ends.
package extsort

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"sync"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/memory"
	"github.com/lanesort/lanesort/internal/workers"
)

// Config configures a Sorter. Each zero field has a default.
type Config struct {
	// Memory is the budget in bytes. A Sorter takes only as much as its records
	// need, and at its peak no more than 1.25 times the budget and 32 MiB. The
	// default is half of the least that the machine, the container, the limits
	// of the process and GOMEMLIMIT leave when New is called, so Sorters that
	// work at the same time should each be given a share.
	Memory int64
	// TempDir is where runs are written. The default is [os.TempDir].
	TempDir string
	// Backend sorts the batches, and its workers bound those of the merge. The
	// caller closes it. The default is the CPU, with every core.
	Backend lanesort.Sorter
}

// An Entry is a record. Its bytes are valid until the next one is yielded.
type Entry struct {
	Key, Value []byte
}

// A Sorter takes records with Add, and then yields them in order with All. It
// is not safe for concurrent use.
//
// Once a call fails, or is cancelled, all later ones return the same error. Only
// a refusal, with [lanesort.ErrInvalid] or [lanesort.ErrTooLarge], changes nothing.
type Sorter struct {
	budget  budget
	backend backend

	filling *batch   // nil once All has begun
	sealed  []*batch // oldest first
	longest int      // count of any batch so far
	err     error

	// Tasks outlast the call that starts them, so they have a context of their
	// own, which ends with the first failure as its cause.
	ctx   context.Context
	stop  context.CancelCauseFunc
	tasks sync.WaitGroup

	// These belong to one task that writes after another, and then to All.
	store   store
	spilled []run
	merger  merger
}

// New returns an empty Sorter, which must be closed. It gives
// [lanesort.ErrInvalid] if Memory is negative, or TempDir is set and is no directory.
func New(config Config) (*Sorter, error) {
	if config.Memory < 0 {
		return nil, fmt.Errorf("%w: a memory budget of %d bytes", lanesort.ErrInvalid, config.Memory)
	}
	if config.TempDir != "" {
		if info, err := os.Stat(config.TempDir); err != nil {
			return nil, fmt.Errorf("%w: the temporary directory: %w", lanesort.ErrInvalid, err)
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%w: the temporary directory %s is a file", lanesort.ErrInvalid, config.TempDir)
		}
	}
	if config.Memory == 0 {
		config.Memory = memory.Budget()
	}
	if config.Backend == nil {
		config.Backend = cpu.New(cpu.Config{}) // it holds nothing that needs closing
	}
	s := &Sorter{
		budget:  divide(config.Memory),
		backend: backend{config.Backend, (*workers.Pool)(config.Backend.Info().Budget).OrDefault()},
		filling: new(batch),
	}
	s.store = store{dir: cmp.Or(config.TempDir, os.TempDir()), pageBytes: s.budget.pageBytes}
	s.merger = merger{budget: s.budget, workers: s.backend.pool.Workers()}
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s, nil
}

// MaxRecord returns the most bytes that a key and its value may have together:
// a 32nd of the budget, but at least 1 MiB and at most 256 MiB.
func (s *Sorter) MaxRecord() int { return s.budget.maxRecord }

// Add copies a record. It waits only when memory is full and a run is still
// being written. It refuses a record past [Sorter.MaxRecord] with
// [lanesort.ErrTooLarge], and any record after All with [lanesort.ErrInvalid].
func (s *Sorter) Add(ctx context.Context, key, value []byte) error {
	if err := ctx.Err(); err != nil || s.err != nil {
		return s.fail(err)
	}
	b := s.filling
	if b == nil {
		return fmt.Errorf("%w: Add after All", lanesort.ErrInvalid)
	}
	if len(key) > s.budget.maxRecord-len(value) {
		return fmt.Errorf("%w: a record of %d bytes, when the memory budget allows %d", lanesort.ErrTooLarge, int64(len(key))+int64(len(value)), s.budget.maxRecord)
	}
	if size := len(key) + len(value); b.need(size) > len(b.bytes) || b.count == s.budget.batchRecords {
		if err := s.makeRoom(ctx, size); err != nil {
			return s.fail(err)
		}
	}
	s.filling.add(key, value)
	return nil
}

// All yields the records in order. If it fails, the last thing that it yields
// is the error, and the records before that were the right ones.
//
// It frees the disk as it goes, so a Sorter can be read only once, even if the
// loop is left early. A second loop gives [lanesort.ErrInvalid].
func (s *Sorter) All(ctx context.Context) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		if s.filling == nil && s.err == nil {
			yield(Entry{}, fmt.Errorf("%w: the Sorter has been read already", lanesort.ErrInvalid))
			return
		}
		err := s.read(ctx, func(records []byte) error {
			for at := 0; at < len(records); {
				if err := ctx.Err(); err != nil || s.err != nil {
					return s.fail(err)
				}
				key, value, end := locate(records, at)
				if !yield(Entry{records[key:value:value], records[value:end:end]}, nil) {
					return errBreak
				}
				at = end
			}
			return nil
		})
		if err != nil && !errors.Is(err, errBreak) {
			yield(Entry{}, s.fail(err))
		}
	}
}

var errBreak = errors.New("the caller left the loop")

func (s *Sorter) read(ctx context.Context, consume func(records []byte) error) error {
	if err := cmp.Or(s.err, ctx.Err()); err != nil {
		return err
	}
	// Whatever the Sorter is doing stops with ctx.
	unlink := context.AfterFunc(ctx, func() { s.stop(ctx.Err()) })
	defer unlink()
	if err := s.finish(); err != nil {
		return err
	}
	runs := s.spilled
	for _, b := range s.sealed {
		runs = append(runs, b)
	}
	if len(runs) == 0 {
		return nil
	}
	merger := s.merger // its rounds end with the loop
	s.merger.rounds = nil
	return merger.merge(s.ctx, &s.tasks, runs, consume)
}

// fail ends the Sorter's work, and returns its first error.
func (s *Sorter) fail(err error) error {
	if s.err == nil {
		s.stop(err)
		s.err = context.Cause(s.ctx)
	}
	return s.err
}

// Close stops the Sorter, and frees its memory and its files. Later calls give
// [lanesort.ErrClosed]. Closing again does nothing.
func (s *Sorter) Close() error {
	s.err = lanesort.ErrClosed
	s.stop(s.err)
	s.tasks.Wait()
	if s.filling != nil {
		s.filling.region.Free()
	}
	for _, b := range s.sealed {
		b.region.Free()
	}
	s.filling, s.sealed, s.spilled, s.merger.rounds = nil, nil, nil, nil
	s.store.close()
	return nil
}
