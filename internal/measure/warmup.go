package measure

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
)

const (
	warmUpWords  = 1 << 22 // within a large GPU's cache, so that its clock sets the pace
	warmUpCopies = 256
	warmUpSlack  = 1.1
	maxWarmUp    = 700 * time.Millisecond // long enough for an idle clock to rise
)

// A warmUp brings a GPU back to full speed, for us or for CUB. Its driver may
// lower the clock while the host generates keys, compiles or checks.
type warmUp struct {
	steps []device.Step // copies; their buffers last as long as the device
	best  float64       // zero before the first
}

// warmUp keeps the device busy until it is about as fast as it has ever been. If
// it will not get there, what it does reach becomes the mark.
func (b *Bench) warmUp(ctx context.Context) error {
	r, w := b.recorder, &b.warm
	if r == nil || r.Info().Software {
		return nil
	}
	if w.steps == nil {
		spans, err := driver.Allocate(ctx, r.Device, &plan.Plan{Buffers: []plan.Buffer{{Words: warmUpWords}, {Words: warmUpWords}}})
		if err != nil {
			return err
		}
		once, err := r.copySteps(ctx, nil, plan.Place{Buffer: 0}, plan.Place{Buffer: 1}, warmUpWords, spans)
		if err != nil {
			return err
		}
		w.steps = slices.Repeat(once, warmUpCopies)
	}
	reached := math.Inf(1)
	for start := time.Now(); time.Since(start) < maxWarmUp; {
		err := r.Device.Run(ctx, w.steps)
		submitted := time.Now()
		if err := cmp.Or(err, r.Wait()); err != nil {
			return err
		}
		if reached = min(reached, time.Since(submitted).Seconds()); reached <= w.best*warmUpSlack {
			return nil
		}
	}
	w.best = reached
	return nil
}
