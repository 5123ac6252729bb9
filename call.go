package lanesort

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/engine"
	"github.com/lanesort/lanesort/internal/host/few"
	"github.com/lanesort/lanesort/internal/options"
	"github.com/lanesort/lanesort/internal/workers"
	"github.com/lanesort/lanesort/job"
)

// A call is a Job being built. A Job escapes through Sorter.Do, so calls are
// pooled to let a small sort allocate nothing.
type call struct {
	options.Settings
	sorter   Sorter
	workers  *workers.Pool // nil until needed
	job      Job
	key      [1]Key
	few      few.Order
	segments []int // holds offsets that were not as wide as int
	arena    workers.Arena
}

var calls = sync.Pool{New: func() any { return new(call) }}

// begin starts a job of n keys, with its options checked and its layout set.
// After a nil error the caller must end the call.
func begin(ctx context.Context, s Sorter, op Op, n int, opts []Option) (*call, error) {
	switch {
	case ctx == nil:
		return nil, invalid("nil Context")
	case isNil(s):
		return nil, invalid("nil Sorter")
	}
	c := calls.Get().(*call)
	c.sorter, c.job.Op, c.job.Keys = s, op, c.key[:]
	if err := c.configure(n, opts); err != nil {
		c.end()
		return nil, err
	}
	return c, nil
}

// isNil also sees a nil pointer inside s, such as a failed gpu.New returns.
func isNil(s Sorter) bool {
	v := reflect.ValueOf(s)
	return s == nil || v.Kind() == reflect.Pointer && v.IsNil()
}

func (c *call) configure(n int, opts []Option) (err error) {
	if len(opts) == 0 {
		return nil
	}
	if err := options.Decode(&c.Settings, c.job.Op, opts); err != nil {
		return err
	}
	c.job.LowMemory = c.Has(options.LowMemory)
	c.job.Layout, err = c.Layout(n, &c.segments)
	return err
}

// checkWrites refuses slices that the call will write, if they overlap each other
// or the segment offsets. A Job shows only those that it carries as they are.
func checkWrites[A, B any](c *call, a []A, b []B) error {
	if job.Overlap(a, b) {
		return invalid("the keys overlap the values")
	}
	if offsets := c.Offsets(); job.Overlap(offsets, a) || job.Overlap(offsets, b) {
		return invalid("the data overlaps the segment offsets")
	}
	return nil
}

// run hands the job to the Sorter. Its arguments have been checked, so a bad one
// is refused alike whoever wrote the Sorter.
func (c *call) run(ctx context.Context) error {
	if !c.job.NeedsExtended() {
		return c.sorter.Do(ctx, &c.job)
	}
	c.job.Op |= job.Extended
	err := c.sorter.Do(ctx, &c.job)
	c.job.Op = c.job.Op.Base()
	if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if err := c.checkSorter(ctx); err != nil {
		return err
	}
	return engine.Run(ctx, c.pool(), &c.job)
}

// runStrings carries out the job, which lacks its keys, on the host.
func (c *call) runStrings(ctx context.Context, keys []string, descending bool) error {
	if err := c.checkSorter(ctx); err != nil {
		return err
	}
	return engine.RunStrings(ctx, c.pool(), &c.job, keys, descending)
}

// checkSorter comes before work on the host. An empty job asks the Sorter whether it
// is closed or was never made. Its other troubles do not concern such work.
func (c *call) checkSorter(ctx context.Context) error {
	j, key := c.job, c.key[0]
	c.job, c.key[0] = Job{Op: OpSort, Keys: c.key[:]}, Key{}
	err := c.sorter.Do(ctx, &c.job)
	c.job, c.key[0] = j, key
	if errors.Is(err, ErrClosed) || errors.Is(err, ErrInvalid) {
		return err
	}
	return ctx.Err()
}

// pool returns the workers for what the call does on the host.
func (c *call) pool() *workers.Pool {
	if c.workers == nil {
		c.workers = (*workers.Pool)(c.sorter.Info().Budget).OrDefault()
	}
	return c.workers
}

// borrow returns n elements of no particular value, which last until c ends.
func borrow[T cmp.Ordered](c *call, n int) []T {
	if isString[T]() {
		return viewAs[T](c.arena.LendStrings(c.pool(), n))
	}
	room := workers.Lend[uint64](&c.arena, c.pool(), workers.Pieces(n, 64/bitsOf[T]()))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(room))), n)
}

func (c *call) end() {
	c.arena.Release()
	c.Settings = options.Settings{}
	c.job = Job{}
	c.key[0] = Key{}
	c.sorter, c.workers = nil, nil
	calls.Put(c)
}
