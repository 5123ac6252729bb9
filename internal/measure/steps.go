package measure

import (
	"cmp"
	"strings"
	"time"

	"github.com/lanesort/lanesort/internal/device"
)

// A step's time is the difference between two prefixes of the sort, each the
// median of short samples.
const (
	prefixSampleTime = 2 * time.Millisecond
	maxPrefixRepeats = 16
)

// prefixTime returns the device's time for the first n steps of a sort that takes
// about so many seconds. It counts only the wait, which leaves the encoding out. A
// host that is held up after submitting waits less, so the least time would mislead.
func (s residentSort) prefixTime(n int, whole float64) (float64, error) {
	repeats := int(max(1, min(prefixSampleTime.Seconds()/whole, maxPrefixRepeats)))
	steps := s.restoring(n, repeats)
	// After another submission, the device neither starts early nor records during the wait.
	trifle := s.restore[0]
	trifle.Groups = 1
	var times []float64
	for range samples {
		err := cmp.Or(s.Device.Run(s.ctx, []device.Step{trifle}), s.Device.Run(s.ctx, steps))
		start := time.Now()
		if err := cmp.Or(err, s.Wait()); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start).Seconds()/float64(repeats))
	}
	return median(times), nil
}

func (s residentSort) stepTimes(whole float64) (times []StepTime, err error) {
	before, err := s.prefixTime(0, whole)
	for i := 0; i < len(s.steps) && err == nil; i++ {
		step := s.steps[i]
		groups := []uint32{uint32(step.Groups)}
		if grid := step.Indirect; grid.Buffer != nil {
			err = s.Download(s.ctx, device.Transfer{Buffer: grid.Buffer, Offset: grid.Offset, Host: groups})
		}
		after, timingErr := s.prefixTime(i+1, whole)
		times = append(times, StepTime{s.names[step.Kernel], int(groups[0]), step.Indirect.Buffer != nil, after - before})
		before, err = after, cmp.Or(err, timingErr)
	}
	return times, err
}

// passTime returns the time of OneSweep's passes, if there are any, for each digit.
func (s residentSort) passTime(whole float64, digits int) (float64, error) {
	first, end := 0, 0
	for i, step := range s.steps {
		if strings.HasPrefix(s.names[step.Kernel], "onesweep") {
			if end == 0 {
				first = i
			}
			end = i + 1
		}
	}
	if end == 0 {
		return 0, nil
	}
	before, beforeErr := s.prefixTime(first, whole)
	after, afterErr := s.prefixTime(end, whole)
	return (after - before) / float64(digits), cmp.Or(beforeErr, afterErr)
}
