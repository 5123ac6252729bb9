package measure

import (
	"slices"
	"time"
)

const (
	samples    = 5
	sampleTime = 8 * time.Millisecond
	// maxRepeats is below the submissions that a device queues before it waits.
	maxRepeats = 48
)

// A contender is a sort that is ready to be timed: ours on a device, or CUB's.
type contender interface {
	// run makes that many calls, each of which is to restore the input, to sort
	// it or both, and then waits for the device.
	run(restore, sort bool, repeats int) (lap, error)
}

// A lap is in seconds.
type lap struct {
	total float64
	host  float64 // spent in the calls that sort
}

// A stopwatch times a contender. After an error it does nothing more.
type stopwatch struct {
	contender
	err error
}

func (s *stopwatch) calls(restore, sort bool, repeats int) (l lap) {
	if s.err == nil {
		l, s.err = s.run(restore, sort, repeats)
	}
	return l
}

// marginal returns what each of so many more calls adds to the time of one. That
// leaves out the start on an idle device, and the wait.
func (s *stopwatch) marginal(sort bool, more int) lap {
	var totals, hosts []float64
	for range samples {
		many, one := s.calls(true, sort, 1+more), s.calls(true, sort, 1)
		totals, hosts = append(totals, (many.total-one.total)/float64(more)), append(hosts, many.host/float64(1+more))
	}
	return lap{median(totals), median(hosts)}
}

// sustained returns the time of one of many sorts that are queued back to back.
func (s *stopwatch) sustained() lap {
	s.calls(true, true, 1)
	once := s.calls(true, true, 1).total
	repeats := int(max(2, min(sampleTime.Seconds()/once, maxRepeats)))
	both, restores := s.marginal(true, repeats), s.marginal(false, repeats)
	// Restoring keeps the device busy, which could hide a host that is the slower.
	return lap{max(both.total-restores.total, both.host), both.host}
}

// latency is the time of one sort on an idle device, from the call to the end
// of the wait. It leaves a result that can be checked.
func (s *stopwatch) latency() float64 {
	var totals []float64
	for range samples {
		s.calls(true, false, 1)
		totals = append(totals, s.calls(false, true, 1).total)
	}
	return median(totals)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}
