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
	call func(context.Context) error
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
func timeResident[K key](ctx context.Context, b *Bench, s *gpu.Sorter, p *problem[K], result *Result) (err error) {
	defer b.recorder.reset()
	p.reset()
	measure := func(call func(context.Context) error) error {
		return b.timeCalls(residentSort{b.recorder, ctx, call}, result)
	}
	switch {
	case p.Work == Copy:
		err = timeCopy(ctx, b.recorder, s, p, measure)
	case !p.Public():
		err = timeInsideHostCall(ctx, b.recorder, s, p, measure)
	case p.Work == Pairs:
		err = timePairsPlan(ctx, b.recorder, s, p.keys, p.values, measure)
	case p.Work == WidePairs:
		err = timePairsPlan(ctx, b.recorder, s, p.keys, p.wideValues, measure)
	default:
		err = timePlan(ctx, b.recorder, s, p.keys, measure)
	}
	if err != nil {
		return err
	}
	if p.Work != Copy {
		result.Tuning, result.DeviceBytes = b.recorder.plan.Tuning, b.recorder.plan.Bytes()
	}
	return p.check()
}

// A measurer times a call whose input and steps have been recorded.
type measurer func(call func(context.Context) error) error

// onDevice runs use while host is in a Buffer, and then copies it back.
func onDevice[T gpu.Element](ctx context.Context, r *recorder, s *gpu.Sorter, host []T, use func(*gpu.Buffer[T]) error) error {
	buffer, err := gpu.NewBuffer[T](s, len(host))
	if err != nil {
		return err
	}
	defer buffer.Release()
	if err := r.record(func() error { return buffer.Upload(ctx, host) }); err != nil {
		return err
	}
	if err := use(buffer); err != nil {
		return err
	}
	return buffer.Download(ctx, host)
}

// recorded measures a public call. Its first run is left out of the recording.
func (measure measurer) recorded(ctx context.Context, r *recorder, call func(context.Context) error) error {
	if err := cmp.Or(call(ctx), r.record(func() error { return call(ctx) })); err != nil {
		return err
	}
	return measure(call)
}

func timePlan[K key](ctx context.Context, r *recorder, s *gpu.Sorter, keys []K, measure measurer) error {
	plan, err := gpu.NewPlan[K](s, len(keys))
	if err != nil {
		return err
	}
	defer plan.Release()
	return onDevice(ctx, r, s, keys, func(k *gpu.Buffer[K]) error {
		return measure.recorded(ctx, r, func(ctx context.Context) error { return plan.Sort(ctx, k, len(keys)) })
	})
}

func timePairsPlan[K, V key](ctx context.Context, r *recorder, s *gpu.Sorter, keys []K, values []V, measure measurer) error {
	plan, err := gpu.NewPairsPlan[K, V](s, len(keys))
	if err != nil {
		return err
	}
	defer plan.Release()
	return onDevice(ctx, r, s, keys, func(k *gpu.Buffer[K]) error {
		return onDevice(ctx, r, s, values, func(v *gpu.Buffer[V]) error {
			return measure.recorded(ctx, r, func(ctx context.Context) error { return plan.Sort(ctx, k, v, len(keys)) })
		})
	})
}

// timeInsideHostCall times work for which there is no Plan: it repeats what a
// call on Go slices runs between its upload and its download.
func timeInsideHostCall[K key](ctx context.Context, r *recorder, s *gpu.Sorter, p *problem[K], measure measurer) error {
	if err := p.sort(ctx, s, p.options()); err != nil {
		return err
	}
	p.reset()
	r.beforeDownload = func() error { return measure(r.replay) }
	return r.record(func() error { return p.sort(ctx, s, p.options()) })
}

// timeCopy times the restoring of keys that it has wiped.
func timeCopy[K key](ctx context.Context, r *recorder, s *gpu.Sorter, p *problem[K], measure measurer) error {
	return onDevice(ctx, r, s, p.keys, func(k *gpu.Buffer[K]) error {
		clear(p.keys)
		if err := k.Upload(ctx, p.keys); err != nil {
			return err
		}
		r.steps, r.restore = r.restore, nil
		return measure(r.replay)
	})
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
		result.PassSeconds, watch.err = sort.passTime(result.Seconds, 4*result.Row.Type.words())
	}
	result.Latency = watch.latency()
	return watch.err
}
