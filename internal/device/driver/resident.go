package driver

import (
	"context"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A Resident is a compiled plan, with its scratch, for data that stays on the
// device: the Plans of the public packages, without their types. It is safe for
// concurrent use, and a nil one refuses everything.
type Resident struct {
	driver   *Driver
	info     device.Info // for the helper kernels
	capacity int
	count    plan.BufferID
	arrays   []plan.BufferID // the buffers that the caller supplies

	plan            *plan.Plan    // nil once released
	own             []device.Span // by BufferID; an array's is empty until it needs a stand-in
	spans           []device.Span // reused from run to run, as are steps and copyBack
	steps, copyBack []plan.Step
}

// arrayRoles are the buffers of a plan that its caller supplies, in that order.
var arrayRoles = []plan.Role{plan.Keys, plan.Values}

// A Count says how many elements a run takes.
type Count struct {
	n        int
	in       Memory
	onDevice bool
}

// CountOf is a count that the host knows.
func CountOf(n int) Count { return Count{n: n} }

// CountIn is the first word of m, up to the capacity and the arrays' lengths.
func CountIn(m Memory) Count { return Count{in: m, onDevice: true} }

// NewSort returns a Resident for sorts of up to capacity keys, with values of
// that many words.
func NewSort[K Element](ctx context.Context, d *Driver, capacity, valueWords int, opts ...lanesort.Option) (*Resident, error) {
	shape, err := ResidentShape[K](capacity, valueWords, opts)
	if err != nil {
		return nil, err
	}
	return d.NewResident(ctx, shape)
}

// NewResident compiles and allocates for runs on up to shape.N elements.
func (d *Driver) NewResident(ctx context.Context, shape plan.Shape) (*Resident, error) {
	if err := d.acquire(ctx); err != nil {
		return nil, err
	}
	defer d.release()
	shape.CountOnDevice = true
	allTie := shape.Order.Bits(32*shape.KeyWords) == 0
	if allTie {
		shape.Order.SkipLow, shape.Order.SkipHigh = 0, 0
	}
	p, err := d.compiler.Plan(ctx, shape, d.config.Tuning)
	if err != nil {
		return nil, err
	}
	if allTie {
		p.Steps = nil
	}
	info, err := d.compiler.Helpers(ctx)
	if err != nil {
		return nil, err
	}

	r := &Resident{driver: d, info: info, capacity: shape.N, count: Find(p, plan.Count), plan: p, own: spansFor(p)}
	for _, role := range arrayRoles {
		if id := Find(p, role); id != plan.None {
			r.arrays, r.own[id].Words = append(r.arrays, id), 0
		}
	}
	if err := d.pool.lend(r.own); err != nil {
		return nil, err
	}
	if err := uploadTables(ctx, d.dev, p, r.own); err != nil {
		d.giveBack(r.own)
		return nil, err
	}
	return r, nil
}

// Run queues the plan on the first elements of its arrays.
func (r *Resident) Run(ctx context.Context, count Count, arrays ...Memory) error {
	return r.Record(ctx, nil, count, arrays...)
}

// Record is Run, but if record is not nil it takes the steps in place of the
// device. They are valid, and the driver locked, until it returns.
func (r *Resident) Record(ctx context.Context, record func([]device.Step) error, count Count, arrays ...Memory) error {
	if r == nil {
		return fmt.Errorf("%w: a nil or zero Plan", job.ErrInvalid)
	}
	d := r.driver
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	limit, err := r.check(count, arrays)
	if err != nil || limit < 2 {
		return err
	}
	if err := r.prepare(count, arrays, limit); err != nil {
		return err
	}
	defer clear(r.spans)
	if record == nil {
		// Stopping between two passes would leave the caller's buffers half sorted.
		return d.run(context.Background(), r.steps, r.spans)
	}
	if d.steps, err = d.compiler.Bind(d.steps[:0], r.steps, r.spans); err != nil {
		return err
	}
	defer clear(d.steps)
	return record(d.steps)
}

// check validates a run, and returns the most elements that it can touch.
func (r *Resident) check(count Count, arrays []Memory) (limit int, err error) {
	if r.plan == nil {
		return 0, fmt.Errorf("%w: the Plan was released", job.ErrClosed)
	}
	limit = r.capacity
	for i, m := range arrays {
		if err := m.check(r.driver); err != nil {
			return 0, err
		}
		if slices.ContainsFunc(arrays[:i], m.overlaps) {
			return 0, fmt.Errorf("%w: the Buffers overlap", job.ErrInvalid)
		}
		limit = min(limit, m.length)
	}
	if !count.onDevice {
		if count.n < 0 || count.n > limit {
			return 0, fmt.Errorf("%w: a count of %d, but the Plan (of capacity %d) and its Buffers hold 0 to %d",
				job.ErrInvalid, count.n, r.capacity, limit)
		}
		return count.n, nil
	}
	if err := count.in.check(r.driver); err != nil {
		return 0, err
	}
	if count.in.length == 0 {
		return 0, fmt.Errorf("%w: the Buffer of the count is empty", job.ErrInvalid)
	}
	return limit, nil
}

// prepare sets r.spans and r.steps for a run on at most limit elements.
func (r *Resident) prepare(count Count, arrays []Memory, limit int) error {
	info := r.info
	r.spans, r.copyBack = append(r.spans[:0], r.own...), r.copyBack[:0]
	if to := (plan.Place{Buffer: r.count}); count.onDevice {
		r.steps = plan.AppendClamp(r.steps[:0], info, to, r.place(count.in.span(1)), limit)
	} else {
		r.steps = plan.AppendStore(r.steps[:0], info, to, limit)
	}

	// An array is bound where it lies unless WebGPU forbids it: at an offset that
	// is not aligned, or in one buffer with another binding. Then the plan runs on
	// a stand-in.
	for i, m := range arrays {
		// What is bound does not follow the count, so a runtime can reuse its bind groups.
		id, span := r.arrays[i], m.span(r.capacity)
		shared := slices.ContainsFunc(arrays[:i], func(other Memory) bool { return other.allocation.buffer == span.Buffer })
		if span.Offset%r.alignWords() == 0 && !shared {
			r.spans[id] = span
			continue
		}
		if err := r.needStandIn(id); err != nil {
			return err
		}
		home, standIn := r.place(span), plan.Place{Buffer: id}
		r.steps = plan.AppendCopy(r.steps, info, standIn, home, limit*m.width)
		r.copyBack = plan.AppendCopy(r.copyBack, info, home, standIn, limit*m.width)
	}
	r.steps = append(append(r.steps, r.plan.Steps...), r.copyBack...)
	return nil
}

func (r *Resident) alignWords() int { return max(r.info.Limits.BindingAlign/wordBytes, 1) }

// place adds to r.spans an aligned span that holds span, and returns where that starts.
func (r *Resident) place(span device.Span) plan.Place {
	lead := span.Offset % r.alignWords()
	r.spans = append(r.spans, device.Span{Buffer: span.Buffer, Offset: span.Offset - lead, Words: span.Words + lead})
	return plan.Place{Buffer: plan.BufferID(len(r.spans) - 1), Offset: lead}
}

func (r *Resident) needStandIn(id plan.BufferID) error {
	if r.own[id].Buffer == nil {
		standIn := []device.Span{{Words: r.plan.Buffers[id].Words}}
		if err := r.driver.pool.lend(standIn); err != nil {
			return err
		}
		r.own[id] = standIn[0]
	}
	r.spans[id] = r.own[id]
	return nil
}

// Release frees the scratch. Releasing again, or after the driver is closed,
// does nothing.
func (r *Resident) Release() {
	if r == nil || r.driver.acquire(context.Background()) != nil {
		return
	}
	defer r.driver.release()
	r.driver.giveBack(r.own)
	r.plan = nil
}
