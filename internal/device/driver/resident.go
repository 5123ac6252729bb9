package driver

import (
	"context"
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A Resident is a compiled plan, with its scratch, for data that stays on the
// device: the Plans of the public packages, without their types. It is safe for
// concurrent use, and a nil one refuses everything.
type Resident struct {
	driver *Driver
	info   device.Info   // for the helper kernels
	count  plan.BufferID // if the plan reads one
	signature

	plan            *plan.Plan    // nil once released
	own             []device.Span // by BufferID; an argument's is empty until it needs a stand-in
	spans           []device.Span // reused from run to run, as are steps and copyBack
	steps, copyBack []plan.Step
}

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

// NewResident compiles and allocates for runs on up to shape.N elements. A multisplit
// may have splitters, as device words.
func (d *Driver) NewResident(ctx context.Context, shape plan.Shape, splitters ...uint32) (*Resident, error) {
	if err := d.acquire(ctx); err != nil {
		return nil, err
	}
	defer d.release()
	r := &Resident{driver: d, signature: signatureOf(shape)}
	p, err := r.compile(ctx, shape)
	if err != nil {
		return nil, err
	}
	if r.info, err = d.compiler.Helpers(ctx); err != nil {
		return nil, err
	}
	if id := Find(p, plan.Splitters); id != plan.None {
		p.Buffers[id].Role, p.Buffers[id].Data = plan.Table, splitters
	}
	r.plan, r.count, r.arguments, r.own = p, Find(p, plan.Count), argumentsOf(shape, p), spansFor(p)
	for _, a := range r.arguments {
		r.own[a.buffer].Words = 0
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

func (r *Resident) compile(ctx context.Context, shape plan.Shape) (*plan.Plan, error) {
	if shape.N > plan.MaxKeys {
		return nil, fmt.Errorf("%w: a capacity of %d, and a Plan holds %d", job.ErrTooLarge, shape.N, plan.MaxKeys)
	}
	if r.idle(shape) {
		return &plan.Plan{Buffers: []plan.Buffer{
			{}, {Role: plan.Keys, Words: shape.N * shape.KeyWords}, {Role: plan.Values, Words: shape.N * shape.ValueWords},
		}}, nil
	}
	tuning := r.driver.config.Tuning
	if allTie(shape) {
		tuning = job.Tuning{Algorithm: job.Merge} // there is no digit for the others
	}
	shape.N, shape.CountOnDevice = r.planned, !r.fixed
	return r.driver.compiler.Plan(ctx, shape, tuning)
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
	if err != nil || limit < r.fewestWithEffect {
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

// check validates a run, and returns the most keys that it can touch.
func (r *Resident) check(count Count, arrays []Memory) (limit int, err error) {
	if r.plan == nil {
		return 0, fmt.Errorf("%w: the Plan was released", job.ErrClosed)
	}
	for i, m := range arrays {
		if err := m.check(r.driver); err != nil {
			return 0, err
		}
		if other := slices.IndexFunc(arrays[:i], m.overlaps); other >= 0 {
			return 0, fmt.Errorf("%w: the Buffers of %s and %s overlap", job.ErrInvalid, r.arguments[other].name, r.arguments[i].name)
		}
	}
	if !count.onDevice {
		return count.n, r.checkCount(count.n, arrays)
	}
	switch err := count.in.check(r.driver); {
	case err != nil:
		return 0, err
	case count.in.length == 0:
		return 0, fmt.Errorf("%w: the Buffer of the count is empty", job.ErrInvalid)
	case r.fixed:
		return 0, fmt.Errorf("%w: a Plan with Axis or Segments takes no count from the device", job.ErrInvalid)
	}
	limit = r.capacity
	for _, m := range arrays {
		limit = min(limit, m.length)
	}
	return limit, nil
}

// prepare sets r.spans and r.steps for a run on at most limit keys.
func (r *Resident) prepare(count Count, arrays []Memory, limit int) error {
	r.spans, r.steps, r.copyBack = append(r.spans[:0], r.own...), r.steps[:0], r.copyBack[:0]
	switch to := (plan.Place{Buffer: r.count}); {
	case count.onDevice:
		r.steps = plan.AppendClamp(r.steps, r.info, to, r.locate(count.in, 1).word(), limit)
	case r.count != plan.None:
		r.steps = plan.AppendStore(r.steps, r.info, to, limit)
	}
	if limit > 0 {
		for i := range arrays {
			if err := r.bind(i, arrays, limit); err != nil {
				return err
			}
		}
		r.steps = append(append(r.steps, r.plan.Steps...), r.copyBack...)
	}
	r.complete(arrays, limit)
	return nil
}

// bind gives the plan one of its arguments. That is bound where it lies unless WebGPU
// forbids it: at an offset that is not aligned, or in one buffer with another
// binding. Then the plan runs on a stand-in.
func (r *Resident) bind(i int, arrays []Memory, limit int) error {
	a, m := &r.arguments[i], arrays[i]
	bytes := min(a.elements(limit), a.elements(r.planned)) * m.size
	if a.buffer == plan.None || bytes == 0 {
		return nil
	}
	at := location{buffer: a.buffer}
	direct := m.start()%r.alignment() == 0 && !slices.ContainsFunc(arrays[:i], m.sharesBuffer)
	if direct {
		// What is bound does not follow the count, so a runtime can reuse its bind groups.
		r.spans[a.buffer] = m.span(a.elements(r.planned))
	} else if err := r.bindStandIn(a, m.size, bytes); err != nil {
		return err
	}
	if a.source != none && (a.source != i || !direct) {
		r.steps = r.appendCopy(r.steps, at, r.locate(arrays[a.source], a.elements(r.planned)), bytes)
	}
	if a.written && !direct {
		r.copyBack = r.appendCopy(r.copyBack, r.locate(m, a.elements(r.planned)), at, bytes)
	}
	return nil
}

// complete appends the steps that write the results which the plan does not: the
// indices past the last segment, and the offsets of buckets that nothing is put in.
func (r *Resident) complete(arrays []Memory, limit int) {
	last := arrays[len(arrays)-1]
	switch {
	case r.op == job.OpPerm && limit > r.planned:
		to := r.locate(last, r.capacity).word()
		to.Offset += r.planned
		r.steps = plan.AppendIota(r.steps, r.info, to, limit-r.planned, r.planned)
	case r.op == job.OpSplit && (limit == 0 || len(r.plan.Steps) == 0):
		offsets := r.arguments[len(arrays)-1].results
		to := r.locate(last, offsets).word()
		r.steps = plan.AppendClear(r.steps, r.info, to, offsets-1)
		to.Offset += offsets - 1
		r.steps = plan.AppendStore(r.steps, r.info, to, limit)
	}
}

// A location is a byte of one of r.spans.
type location struct {
	buffer plan.BufferID
	offset int
}

func (l location) word() plan.Place {
	return plan.Place{Buffer: l.buffer, Offset: l.offset / wordBytes}
}
func (l location) half() plan.Place {
	return plan.Place{Buffer: l.buffer, Offset: l.offset / halfBytes}
}

func (r *Resident) alignment() int { return max(r.info.Limits.BindingAlign, wordBytes) }

// locate adds to r.spans an aligned span that holds up to n elements of m, and
// returns where those start.
func (r *Resident) locate(m Memory, n int) location {
	span, lead := m.span(n), m.start()%r.alignment()
	span.Offset, span.Words = span.Offset-lead/wordBytes, span.Words+lead/wordBytes
	r.spans = append(r.spans, span)
	return location{plan.BufferID(len(r.spans) - 1), lead}
}

func (r *Resident) appendCopy(steps []plan.Step, to, from location, bytes int) []plan.Step {
	if (to.offset|from.offset|bytes)%wordBytes != 0 {
		return plan.AppendCopyHalves(steps, r.info, to.half(), from.half(), bytes/halfBytes)
	}
	return plan.AppendCopy(steps, r.info, to.word(), from.word(), bytes/wordBytes)
}

// bindStandIn binds the plan's own memory for so many bytes of an argument, in elements of that size.
func (r *Resident) bindStandIn(a *argument, size, bytes int) error {
	id := a.buffer
	if r.own[id].Buffer == nil {
		standIn := []device.Span{{Words: r.plan.Buffers[id].Words}}
		if err := r.driver.pool.lend(standIn); err != nil {
			return err
		}
		r.own[id] = standIn[0]
	}
	r.spans[id] = r.own[id]
	// A kernel that writes half a word reads the other half, to keep it.
	switch {
	case size == halfBytes && a.source == none:
		r.steps = plan.AppendClear(r.steps, r.info, plan.Place{Buffer: id}, wordsFor(bytes))
	case bytes%wordBytes != 0:
		r.steps = plan.AppendStore(r.steps, r.info, location{id, bytes}.word(), 0)
	}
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
