package measure

import (
	"context"
	"math"
	"time"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
)

const (
	pacerWords   = 1 << 22 // within a large GPU's cache, so that its clock sets the pace
	pacerRepeats = 512
	pacerSlack   = 1.07
	calibration  = time.Second // long enough for an idle clock to rise
	maxWarmUp    = 2 * time.Second
)

// A pacer brings a GPU back to full speed. Its driver may lower the clock while
// the host compiles kernels or checks results.
type pacer struct {
	steps []device.Step // a copy; its buffers last as long as the device
	best  float64
}

func newPacer(ctx context.Context, dev device.Device, compiler *driver.Compiler) (*pacer, error) {
	spans, err := driver.Allocate(ctx, dev, &plan.Plan{Buffers: []plan.Buffer{{Words: pacerWords}, {Words: pacerWords}}})
	if err != nil {
		return nil, err
	}
	p := &pacer{best: math.Inf(1)}
	steps := plan.AppendCopy(nil, compiler.Info(), plan.Place{Buffer: 0}, plan.Place{Buffer: 1}, pacerWords)
	if p.steps, err = compiler.Bind(nil, steps, spans); err != nil {
		return nil, err
	}
	watch := &stopwatch{ctx: ctx, dev: dev}
	for start := time.Now(); time.Since(start) < calibration && watch.err == nil; {
		p.best = min(p.best, watch.run(p.steps, pacerRepeats).total)
	}
	return p, watch.err
}

// warm does nothing to a software adapter, which has no clock of its own.
func (b *Bench) warm(watch *stopwatch) (err error) {
	switch {
	case b.dev.Info().Software:
	case b.pacer == nil:
		b.pacer, err = newPacer(watch.ctx, b.dev, b.compiler)
	default:
		b.pacer.warm(watch)
	}
	return err
}

// warm keeps the device busy until it is about as fast as it has ever been. If
// it will not get there, what it does reach becomes the mark.
func (p *pacer) warm(watch *stopwatch) {
	reached := math.Inf(1)
	for start := time.Now(); time.Since(start) < maxWarmUp && watch.err == nil; {
		if reached = min(reached, watch.run(p.steps, pacerRepeats).total); reached <= p.best*pacerSlack {
			p.best = min(p.best, reached)
			return
		}
	}
	p.best = reached
}
