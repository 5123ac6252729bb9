package measure

import (
	"cmp"
	"context"
	"time"

	"github.com/lanesort/lanesort/gpu"
)

// A residentSort is a call that sorts what a recorder has seen uploaded.
type residentSort struct {
	*recorder
	ctx  context.Context
	call deviceCall
}

func (s residentSort) run(restore, sort bool, repeats int) (l lap, err error) {
	start := time.Now()
	if !sort {
		err = s.Device.Run(s.ctx, s.restoring(0, repeats))
	}
	for i := 0; sort && i < repeats && err == nil; i++ {
		if restore {
			s.prefix = s.restore
		}
		called := time.Now()
		err = s.call(s.ctx)
		l.host, s.prefix = l.host+time.Since(called).Seconds(), nil
	}
	err = cmp.Or(err, s.Wait())
	l.total = time.Since(start).Seconds()
	return l, err
}

// timeResident fills in the times of result, and checks what the last sort left.
func timeResident[K any](ctx context.Context, b *Bench, s *gpu.Sorter, p *problem[K], result *Result) error {
	r := &residence{ctx: ctx, recorder: b.recorder, sorter: s}
	defer b.recorder.reset()
	defer r.release()
	p.reset()
	plan := p.onDevice
	if p.Work == Copy {
		plan = planCopy
	}
	call := plan(r, p)
	if r.err != nil {
		return r.err
	}
	if p.Work != Copy {
		result.Tuning, result.DeviceBytes = b.recorder.plan.Tuning, b.recorder.plan.Bytes()
	}
	// The first run is left out of the recording.
	if err := cmp.Or(call(ctx), b.recorder.record(func() error { return call(ctx) })); err != nil {
		return err
	}
	if err := cmp.Or(b.timeCalls(residentSort{b.recorder, ctx, call}, result), r.download()); err != nil {
		return err
	}
	return p.check()
}

func (b *Bench) timeCalls(sort residentSort, result *Result) (err error) {
	if err := b.warmUp(sort.ctx); err != nil {
		return err
	}
	watch := &stopwatch{contender: sort}
	sustained := watch.sustained()
	result.Seconds, result.HostSeconds = sustained.total, sustained.host
	if watch.err == nil && b.EachStep && result.Row.Work != Copy {
		result.Steps, watch.err = sort.stepTimes(result.Seconds)
	}
	if watch.err == nil && b.Passes {
		result.PassSeconds, watch.err = sort.passTime(result.Seconds, result.Row.Type.bytes())
	}
	result.Latency = watch.latency()
	return watch.err
}
