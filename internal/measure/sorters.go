package measure

import (
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

type sorterKey struct {
	place  Place
	tuning job.Tuning
}

func (b *Bench) openDevice() error {
	if b.recorder != nil {
		return nil
	}
	dev, err := b.OpenDevice()
	if err == nil {
		b.recorder = newRecorder(dev)
	}
	return err
}

// sharedDevice lets a Sorter use the device without owning it.
type sharedDevice struct{ *recorder }

func (sharedDevice) Close() error { return nil }

func (b *Bench) openSorter(place Place, tuning job.Tuning) (lanesort.Sorter, error) {
	if place != OnDevice {
		return b.OpenSorter(place, tuning)
	}
	const never = 1000 * time.Hour // a timer's goroutine must not touch the device
	d, err := driver.New(sharedDevice{b.recorder}, driver.Config{
		Tuning: tuning, EvictPeriod: never,
		Observe: func(p *plan.Plan) { b.recorder.plan = p },
	})
	if err != nil {
		return nil, err
	}
	return driver.GPUSorter(d), nil
}

// sorter returns nil for Standard.
func (b *Bench) sorter(place Place, tuning job.Tuning) (lanesort.Sorter, error) {
	key := sorterKey{place, tuning}
	if b.sorters[key] == nil && place != Standard {
		s, err := b.openSorter(place, tuning)
		if err != nil {
			return nil, err
		}
		if b.sorters == nil {
			b.sorters = map[sorterKey]lanesort.Sorter{}
		}
		b.sorters[key] = s
	}
	return b.sorters[key], nil
}
