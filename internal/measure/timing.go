package measure

import (
	"context"
	"slices"
	"time"

	"github.com/lanesort/lanesort/internal/device"
)

// bench/cub/harness.cuh times CUB by the same method and constants.
const (
	samples    = 5
	sampleTime = 10 * time.Millisecond
	maxRepeats = 256
	// Repeats are spread over this many submissions, so that the host encodes one
	// while the device runs another, as it does on a CUDA stream.
	submissions = 16
)

// A stopwatch times steps on a device. After an error it does nothing more.
type stopwatch struct {
	ctx context.Context
	dev device.Device
	err error
}

// A lap is in seconds for each repeat.
type lap struct {
	total float64
	host  float64 // spent encoding and submitting
}

// run repeats steps on an idle device and waits for them.
func (s *stopwatch) run(steps []device.Step, repeats int) lap {
	if len(steps) == 0 {
		return lap{}
	}
	together := (repeats + submissions - 1) / submissions
	batch, batches := slices.Repeat(steps, together), repeats/together
	start := time.Now()
	for i := 0; i < batches && s.err == nil; i++ {
		s.err = s.dev.Run(s.ctx, batch)
	}
	host := time.Since(start)
	if s.err == nil {
		s.err = s.dev.Wait()
	}
	done := float64(together * batches)
	return lap{time.Since(start).Seconds() / done, host.Seconds() / done}
}

// repeatsFor warms steps up, and returns how many repeats fill a sample.
func (s *stopwatch) repeatsFor(steps []device.Step) int {
	s.run(steps, 1)
	return int(max(1, min(sampleTime.Seconds()/s.run(steps, 1).total, maxRepeats)))
}

func (s *stopwatch) sustained(steps []device.Step, repeats int) lap {
	var totals, hosts []float64
	for range samples {
		l := s.run(steps, repeats)
		totals, hosts = append(totals, l.total), append(hosts, l.host)
	}
	return lap{median(totals), median(hosts)}
}

// latency is the time of one sort, from encoding to the end of the wait.
func (s *stopwatch) latency(restore, sort []device.Step) float64 {
	var totals []float64
	for range samples {
		s.run(restore, 1)
		totals = append(totals, s.run(sort, 1).total)
	}
	return median(totals)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
