package measure

import (
	"context"
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/kernels"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// A resident is a problem whose input stays on a device, for one tuning after another.
type resident[K key] struct {
	*problem[K]
	*Bench
	pristine []device.Span // the keys, then any payloads; nil until a plan is accepted
}

func (r *resident[K]) release() { driver.Release(r.pristine) }

// roles lists what a sort overwrites, in the order of pristine.
var roles = []plan.Role{plan.Keys, plan.Values}

func (r *resident[K]) upload(ctx context.Context) (err error) {
	if r.pristine != nil {
		return nil
	}
	inputs := &plan.Plan{Buffers: []plan.Buffer{table(r.inputWords())}}
	if r.Work == Pairs || r.Work == WidePairs {
		r.reset()
		inputs.Buffers = append(inputs.Buffers, table(r.valueWords()))
	}
	r.pristine, err = driver.Allocate(ctx, r.dev, inputs)
	return err
}

func table(words []uint32) plan.Buffer {
	return plan.Buffer{Role: plan.Table, Words: len(words), Data: words}
}

// time fills in the times of result, and checks what the last sort left.
func (r *resident[K]) time(ctx context.Context, result *Result) error {
	p, err := r.plan(ctx, result.Tuning)
	if err != nil {
		return err
	}
	result.Device, result.Tuning = r.dev.Info().Name, p.Tuning
	result.DeviceBytes = p.Bytes()
	if err := r.upload(ctx); err != nil {
		return err
	}
	spans, err := driver.Allocate(ctx, r.dev, p)
	if err != nil {
		return err
	}
	defer driver.Release(spans)
	restore, err := r.restoreSteps(p, spans)
	if err != nil {
		return err
	}
	sort, err := r.compiler.Bind(nil, p.Steps, spans)
	if err != nil {
		return err
	}
	if r.Work == Copy {
		restore, sort = nil, restore
	}

	watch := &stopwatch{ctx: ctx, dev: r.dev}
	if err := r.warm(watch); err != nil {
		return err
	}
	both := slices.Concat(restore, sort)
	repeats := watch.repeatsFor(both)
	with, without := watch.sustained(both, repeats), watch.sustained(restore, repeats)
	result.Seconds, result.HostSeconds = with.total-without.total, max(with.host-without.host, 0)
	if result.Seconds <= 0 {
		result.Seconds = with.total // noise swamped the difference; this bounds it
	}
	prefix := func(n int) float64 { return watch.sustained(both[:len(restore)+n], repeats).total }
	if r.EachStep {
		result.Steps = stepTimes(p.Steps, without.total, prefix)
	}
	if first, end := passes(p.Steps); r.Passes && first < end {
		result.PassSeconds = (prefix(end) - prefix(first)) / float64(4*driver.WordsIn[K]())
	}
	result.Latency = watch.latency(restore, sort)
	if watch.err != nil {
		return watch.err
	}
	if err := r.download(ctx, p, spans); err != nil {
		return err
	}
	return r.check()
}

func (r *resident[K]) plan(ctx context.Context, tuning job.Tuning) (*plan.Plan, error) {
	if r.Work == Copy {
		return &plan.Plan{Buffers: []plan.Buffer{{Role: plan.Keys, Words: len(driver.WordsOf(r.input))}}}, nil
	}
	return r.compiler.Plan(ctx, r.shape(), tuning)
}

func (r *resident[K]) restoreSteps(p *plan.Plan, spans []device.Span) ([]device.Step, error) {
	var steps []plan.Step
	for i, span := range r.pristine {
		to, from := plan.Place{Buffer: driver.Find(p, roles[i])}, plan.Place{Buffer: plan.BufferID(len(spans) + i)}
		steps = plan.AppendCopy(steps, r.compiler.Info(), to, from, span.Words)
	}
	return r.compiler.Bind(nil, steps, slices.Concat(spans, r.pristine))
}

func (r *resident[K]) download(ctx context.Context, p *plan.Plan, spans []device.Span) error {
	var transfers []device.Transfer
	fetch := func(role plan.Role, host []uint32) {
		if id := driver.Find(p, role); id != plan.None {
			transfers = append(transfers, device.Transfer{Buffer: spans[id].Buffer, Host: host})
		}
	}
	offsets := make([]uint32, 1<<splitBits+1)
	if !r.writesIndices() {
		fetch(p.ResultOf(plan.Keys), driver.WordsOf(r.keys))
	}
	fetch(p.ResultOf(plan.Values), r.valueWords())
	fetch(plan.Offsets, offsets)
	err := r.dev.Download(ctx, transfers...)
	r.offsets = r.offsets[:0]
	for _, offset := range offsets {
		r.offsets = append(r.offsets, int(offset))
	}
	return err
}

// stepTimes takes each step's time as the difference between two prefixes of
// the plan. A dispatch that was split at the device's limit counts as one step.
func stepTimes(steps []plan.Step, before float64, prefix func(n int) float64) (times []StepTime) {
	groups := 0
	for i, step := range steps {
		groups += step.Groups
		if i+1 < len(steps) && steps[i+1].Params[kernels.FirstGroupParam] != 0 {
			continue
		}
		after := prefix(i + 1)
		times = append(times, StepTime{Kernel: step.Kernel.Shader().Name, Groups: groups, Seconds: after - before})
		before, groups = after, 0
	}
	return times
}

// passes returns the range of steps that OneSweep's passes take up.
func passes(steps []plan.Step) (first, end int) {
	for i, step := range steps {
		if _, ok := step.Kernel.(kernels.OneSweep); ok {
			if end == 0 {
				first = i
			}
			end = i + 1
		}
	}
	return first, end
}
