package measure

import (
	"cmp"
	"context"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// A deviceCall is one call of a public plan.
type deviceCall func(context.Context) error

// A residence holds the buffers and the plan of one row on the device. After an error
// they are nil, and so refuse every use.
type residence struct {
	ctx       context.Context
	recorder  *recorder
	sorter    *gpu.Sorter
	held      []interface{ Release() }
	downloads []func() error
	err       error
}

func (r *residence) hold(made interface{ Release() }, err error) {
	r.held, r.err = append(r.held, made), cmp.Or(r.err, err)
}

func (r *residence) release() {
	for _, made := range r.held {
		made.Release()
	}
}

// download copies the results to the host.
func (r *residence) download() error {
	for _, download := range r.downloads {
		r.err = cmp.Or(r.err, download())
	}
	return r.err
}

// input returns a buffer that holds host at the start of every timed call.
func input[T any](r *residence, host []T) *gpu.Buffer[T] {
	buffer, err := gpu.NewBuffer[T](r.sorter, len(host))
	r.hold(buffer, cmp.Or(err, r.recorder.record(func() error { return buffer.Upload(r.ctx, host) })))
	return buffer
}

// output returns a buffer of zeros that ends in host.
func output[T any](r *residence, host []T) *gpu.Buffer[T] {
	buffer, err := gpu.NewBuffer[T](r.sorter, len(host))
	r.hold(buffer, err)
	return endsIn(r, buffer, host)
}

func inPlace[T any](r *residence, host []T) *gpu.Buffer[T] { return endsIn(r, input(r, host), host) }

func endsIn[T any](r *residence, buffer *gpu.Buffer[T], host []T) *gpu.Buffer[T] {
	r.downloads = append(r.downloads, func() error { return buffer.Download(r.ctx, host) })
	return buffer
}

func planKeys[K gpu.Key](r *residence, p *problem[K]) deviceCall {
	switch p.Work {
	case Perm, LowPerm:
		return planPerm(r, p.keys, p.values, p.options())
	case TopK:
		p.topKeys = make([]K, len(p.values))
		plan, err := gpu.NewTopKPlan[K](r.sorter, p.N(), p.k(), p.options()...)
		r.hold(plan, err)
		keys, topKeys, top := input(r, p.keys), output(r, p.topKeys), output(r, p.values)
		return func(ctx context.Context) error { return plan.Select(ctx, keys, topKeys, top, p.N()) }
	}
	plan, err := gpu.NewPlan[K](r.sorter, p.N(), p.options()...)
	r.hold(plan, err)
	keys := inPlace(r, p.keys)
	return func(ctx context.Context) error { return plan.Sort(ctx, keys, p.N()) }
}

func planNumbers[K gpu.Number](r *residence, p *problem[K]) deviceCall {
	switch p.Work {
	case Pairs:
		return planPairs(r, p, p.values)
	case WidePairs:
		return planPairs(r, p, p.wideValues)
	case TwoColumns:
		if p.Type.bytes() == 4 {
			return planPerm(r, joined(p, func(first, second uint64) uint64 { return first<<32 | second }), p.values, p.options())
		}
		return planPerm(r, joined(p, uuidOf), p.values, p.options())
	case Split:
		plan, err := gpu.NewMultisplitPlan(r.sorter, p.N(), lowBits[K]())
		r.hold(plan, err)
		keys, grouped, offsets := input(r, p.input), output(r, p.keys), output(r, p.offsets)
		return func(ctx context.Context) error { return plan.Split(ctx, keys, grouped, offsets, p.N()) }
	}
	return planKeys(r, p)
}

// joined returns the two columns as one, which is how a plan takes them.
func joined[K gpu.Number, J any](p *problem[K], join func(first, second uint64) J) []J {
	keys := make([]J, p.N())
	for i := range keys {
		keys[i] = join(sorttest.Bits(p.keys[i]), sorttest.Bits(p.second[i]))
	}
	return keys
}

func planPerm[K gpu.Key](r *residence, host []K, indices []uint32, options []lanesort.Option) deviceCall {
	plan, err := gpu.NewPermPlan[K](r.sorter, len(host), options...)
	r.hold(plan, err)
	keys, perm := input(r, host), output(r, indices)
	return func(ctx context.Context) error { return plan.Sort(ctx, keys, perm, len(host)) }
}

func planPairs[K gpu.Number, V gpu.Element](r *residence, p *problem[K], payloads []V) deviceCall {
	plan, err := gpu.NewPairsPlan[K, V](r.sorter, p.N(), p.options()...)
	r.hold(plan, err)
	keys, values := inPlace(r, p.keys), inPlace(r, payloads)
	return func(ctx context.Context) error { return plan.Sort(ctx, keys, values, p.N()) }
}

func planRecords(r *residence, p *problem[record]) deviceCall {
	plan, err := gpu.NewComparatorPlan(r.sorter, p.N(), byFields, p.options()...)
	r.hold(plan, err)
	x := inPlace(r, p.keys)
	return func(ctx context.Context) error { return plan.Sort(ctx, x, p.N()) }
}

// planCopy returns the restoring of keys that it has wiped.
func planCopy[K any](r *residence, p *problem[K]) deviceCall {
	keys := inPlace(r, p.keys)
	clear(p.keys)
	r.err = cmp.Or(r.err, keys.Upload(r.ctx, p.keys))
	copies := r.recorder.restore
	r.recorder.restore = nil
	return func(ctx context.Context) error { return r.recorder.Run(ctx, copies) }
}
