package driver

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A Resident is a compiled sort, with its scratch, for data that stays on the
// device. It is safe for concurrent use.
type Resident struct {
	driver   *Driver
	capacity int
	count    plan.BufferID
	arrays   []residentArray // the keys, and then any values

	plan  *plan.Plan    // nil once released
	own   []device.Span // by BufferID; an array's is empty until it needs a stand-in
	spans []device.Span // reused from sort to sort, as is steps
	steps []plan.Step
}

type residentArray struct {
	id    plan.BufferID
	words int // in an element
}

// Arguments are the buffers and the count of one sort.
type Arguments struct {
	Keys, Values Memory // Values is ignored by a Resident without values
	// Count is how many elements to sort, unless Indirect is set. Then the first
	// word of CountIn says, up to the capacity and the lengths of Keys and Values.
	Count    int
	Indirect bool
	CountIn  Memory
}

// NewResident compiles and allocates for sorts of up to shape.N elements.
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
	for _, helper := range plan.ResidentKernels(d.info) {
		if _, err := d.compiler.compile(helper); err != nil {
			return nil, err
		}
	}

	r := &Resident{
		driver: d, capacity: shape.N, count: Find(p, plan.Count), plan: p,
		arrays: []residentArray{{Find(p, plan.Keys), shape.KeyWords}},
		own:    make([]device.Span, len(p.Buffers)),
	}
	if shape.ValueWords > 0 {
		r.arrays = append(r.arrays, residentArray{Find(p, plan.Values), shape.ValueWords})
	}
	for id, buffer := range p.Buffers {
		if buffer.Role != plan.Keys && buffer.Role != plan.Values {
			r.own[id].Words = buffer.Words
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

// Sort queues a sort of the first elements of args.Keys and args.Values.
func (r *Resident) Sort(ctx context.Context, args Arguments) error {
	return r.Submit(ctx, args, nil)
}

// Submit is Sort, but if run is not nil it hands the steps to run in place of
// the device. They are valid, and the driver locked, until run returns.
func (r *Resident) Submit(ctx context.Context, args Arguments, run func([]device.Step) error) error {
	if r == nil {
		return fmt.Errorf("%w: a nil or zero Plan", job.ErrInvalid)
	}
	d := r.driver
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	memories := [2]Memory{args.Keys, args.Values}
	limit, err := r.check(&args, memories[:len(r.arrays)])
	if err != nil || limit < 2 {
		return err
	}
	if err := r.prepare(&args, memories[:len(r.arrays)], limit); err != nil {
		return err
	}
	defer clear(r.spans)
	if run == nil {
		// Stopping between two passes would leave the caller's buffers half sorted.
		return d.run(context.Background(), r.steps, r.spans)
	}
	if d.steps, err = d.compiler.Bind(d.steps[:0], r.steps, r.spans); err != nil {
		return err
	}
	defer clear(d.steps)
	return run(d.steps)
}

// check validates a sort, and returns the most elements that it can touch.
func (r *Resident) check(args *Arguments, memories []Memory) (limit int, err error) {
	if r.plan == nil {
		return 0, fmt.Errorf("%w: the Plan was released", job.ErrClosed)
	}
	limit = r.capacity
	for i, m := range memories {
		if err := m.check(r.driver); err != nil {
			return 0, err
		}
		limit = min(limit, m.words/r.arrays[i].words)
	}
	if len(memories) == 2 && memories[0].overlaps(memories[1]) {
		return 0, fmt.Errorf("%w: the keys overlap the values", job.ErrInvalid)
	}
	if !args.Indirect {
		if args.Count < 0 || args.Count > limit {
			return 0, fmt.Errorf("%w: a count of %d, but the Plan (of capacity %d) and its Buffers hold 0 to %d",
				job.ErrInvalid, args.Count, r.capacity, limit)
		}
		return args.Count, nil
	}
	if err := args.CountIn.check(r.driver); err != nil {
		return 0, err
	}
	if args.CountIn.words == 0 {
		return 0, fmt.Errorf("%w: the Buffer of the count is empty", job.ErrInvalid)
	}
	return limit, nil
}

// prepare sets r.spans and r.steps for a sort of at most limit elements.
func (r *Resident) prepare(args *Arguments, memories []Memory, limit int) error {
	info := r.driver.info
	r.spans = append(r.spans[:0], r.own...)
	if count := (plan.Place{Buffer: r.count}); args.Indirect {
		r.steps = plan.AppendClamp(r.steps[:0], info, count, r.place(args.CountIn.Slice(0, 1)), limit)
	} else {
		r.steps = plan.AppendStore(r.steps[:0], info, count, limit)
	}

	// An array is bound where it lies unless WebGPU forbids it: at an offset that
	// is not aligned, or in one buffer with another binding. Then the sort runs on
	// a stand-in.
	var homes [2]plan.Place
	for i, array := range r.arrays {
		// What is bound does not follow the count, so a runtime can reuse its bind groups.
		m := memories[i].Slice(0, min(memories[i].words, r.capacity*array.words))
		homes[i].Buffer = plan.None
		shared := i > 0 && m.allocation.buffer == memories[0].allocation.buffer
		if m.offset%r.alignWords() == 0 && !shared {
			r.spans[array.id] = m.span()
			continue
		}
		if err := r.needStandIn(array); err != nil {
			return err
		}
		homes[i] = r.place(m)
		r.steps = plan.AppendCopy(r.steps, info, plan.Place{Buffer: array.id}, homes[i], limit*array.words)
	}
	r.steps = append(r.steps, r.plan.Steps...)
	for i, array := range r.arrays {
		if homes[i].Buffer != plan.None {
			r.steps = plan.AppendCopy(r.steps, info, homes[i], plan.Place{Buffer: array.id}, limit*array.words)
		}
	}
	return nil
}

func (r *Resident) alignWords() int { return max(r.driver.info.Limits.BindingAlign/wordBytes, 1) }

// place adds to r.spans an aligned span that holds m, and returns where m starts.
func (r *Resident) place(m Memory) plan.Place {
	lead := m.offset % r.alignWords()
	r.spans = append(r.spans, m.Slice(-lead, m.words).span())
	return plan.Place{Buffer: plan.BufferID(len(r.spans) - 1), Offset: lead}
}

func (r *Resident) needStandIn(array residentArray) error {
	if r.own[array.id].Buffer == nil {
		standIn := []device.Span{{Words: r.capacity * array.words}}
		if err := r.driver.pool.lend(standIn); err != nil {
			return err
		}
		r.own[array.id] = standIn[0]
	}
	r.spans[array.id] = r.own[array.id]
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
