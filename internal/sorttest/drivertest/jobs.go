package drivertest

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

func wantError(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got error %v, want %v", what, err, want)
	}
}

func (b *suite) testWhole(t *testing.T) {
	for _, c := range b.someCases("pairs", "wide columns") {
		t.Run(c.Name, func(t *testing.T) {
			s := b.spy()
			mustSort(t, open(t, s, driver.Config{}), c.Job(300))
			if ran := s.events["dispatch"] > 0; ran == (c.Name == "no bits") {
				t.Errorf("%d dispatches", s.events["dispatch"])
			}
		})
	}
}

func (b *suite) testNothingToCompare(t *testing.T) {
	keys := func(n, skip int) []job.Key {
		return []job.Key{{Words: WordsFrom(32, n, distinct), SkipLow: skip}}
	}
	indices := func(n int) job.Words { return WordsFrom(64, n, distinct) }
	s := b.spy()
	d := open(t, s, driver.Config{})
	for _, j := range []*job.Job{
		{Op: job.OpSort, Keys: keys(0, 0)},
		{Op: job.OpSort, Keys: keys(9, 32), Values: indices(9)},
		{Op: job.OpPerm, Keys: keys(0, 0), Layout: job.Layout{Length: 3, Stride: 2}},
		{Op: job.OpPerm, Keys: append(keys(9, 32), keys(9, 32)...), Values: indices(9)},
		{Op: job.OpPerm, Keys: keys(9, 0), Values: indices(9), Layout: job.Layout{Segments: []int{4}}},
		{Op: job.OpPerm, Keys: keys(9, 0), Values: indices(9), Layout: job.Layout{Segments: []int{4, 4, 4}}},
		{Op: job.OpTopK, Keys: keys(9, 0)},
		{Op: job.OpTopK, Keys: keys(24, 32), K: 2, Values: indices(12), Layout: job.Layout{Length: 4, Stride: 3}},
		{Op: job.Extended | job.OpTopK, Keys: keys(9, 32), K: 2, Values: indices(5), Layout: job.Layout{Segments: []int{1, 4, 4, 5, 8}}},
		{Op: job.OpSplit, Keys: keys(0, 30), Offsets: []int{7, 7, 7, 7, 7}},
		{Op: job.OpSplit, Keys: keys(9, 32), Offsets: []int{7, 7}},
	} {
		mustSort(t, d, j)
	}
	if len(s.events) > 0 {
		t.Errorf("the device was used: %v", s.events)
	}
}

// testTuningRefusedOnAnyInput finds a tuning that suits narrow keys, and so New,
// but not wide pairs.
func (b *suite) testTuningRefusedOnAnyInput(t *testing.T) {
	input := Pick("wide float pairs")[0].Job(100)
	input.Keys[0].Kind = job.Unsigned
	tuning := job.Tuning{Algorithm: job.Merge, BlockSize: 64}
	for err := error(nil); err == nil; {
		tuning.KeysPerThread++
		_, err = plan.Build(driver.ShapeOf(input), b.dev.Info(), tuning)
	}
	s := b.spy()
	d := open(t, s, driver.Config{Tuning: tuning})
	for _, skip := range []int{0, 64} {
		j := Clone(input)
		j.Keys[0].SkipLow = skip
		wantError(t, fmt.Sprintf("skipping %d bits", skip), d.Do(t.Context(), j), job.ErrTuning)
		must(t, Equal(j, input))
	}
	if len(s.events) > 0 {
		t.Errorf("the device was used: %v", s.events)
	}
}

// bytesFor returns the device memory that job takes in one piece.
func bytesFor(t *testing.T, info device.Info, j *job.Job) int64 {
	t.Helper()
	p, err := plan.Build(driver.ShapeOf(j), info, job.Tuning{})
	must(t, err)
	return p.Bytes()
}

func (b *suite) testPortions(t *testing.T) {
	const n = 6000
	for _, c := range b.someCases("pairs", "perm of segments") {
		if c.Name == "no bits" {
			continue
		}
		t.Run("MaxDeviceBytes/"+c.Name, func(t *testing.T) {
			s := b.spy()
			limit := bytesFor(t, s.info, c.Job(n/3))
			mustSort(t, open(t, s, driver.Config{MaxDeviceBytes: limit}), c.Job(n))
			if s.peak > limit || s.events["download"] < 2 {
				t.Errorf("%d bytes at the peak and %d downloads, with a limit of %d", s.peak, s.events["download"], limit)
			}
		})
	}
	input := Pick("pairs")[0].Job(24000)
	t.Run("binding limit", func(t *testing.T) {
		s := b.spy()
		s.info.Limits.BindingBytes = 64 << 10 // the spy panics past it
		mustSort(t, open(t, s, driver.Config{}), input)
	})
	t.Run("out of memory", func(t *testing.T) {
		s := b.spy()
		s.capacity = bytesFor(t, s.info, input) - 4
		mustSort(t, open(t, s, driver.Config{}), input)
	})
}

func (b *suite) testNoRoom(t *testing.T) {
	input := Pick("pairs")[0].Job(24000)
	for _, test := range []struct {
		name     string
		config   driver.Config
		capacity int64
		want     error
	}{
		{"tiny MaxDeviceBytes", driver.Config{MaxDeviceBytes: 100}, 0, job.ErrTooLarge},
		{"full device", driver.Config{}, 1000, device.ErrOutOfMemory},
		{"whole only, MaxDeviceBytes", driver.Config{MaxDeviceBytes: 300_000, WholeOnly: true}, 0, job.ErrTooLarge},
		{"whole only, full device", driver.Config{WholeOnly: true}, 300_000, device.ErrOutOfMemory},
	} {
		s, j := b.spy(), Clone(input)
		s.capacity = test.capacity
		wantError(t, test.name, open(t, s, test.config).Do(t.Context(), j), test.want)
		must(t, Equal(j, input))
		if s.live != 0 {
			t.Errorf("%s: %d bytes are still held", test.name, s.live)
		}
	}
}

var errInjected = errors.New("injected failure")

// A mishap is what happens at one event.
type mishap struct {
	name  string
	cause func(cancel func()) error
	want  error
	// mayPass says that the call can succeed in spite of it.
	mayPass bool
}

var mishaps = []mishap{
	{"failure", func(func()) error { return errInjected }, errInjected, false},
	{"out of memory", func(func()) error { return device.ErrOutOfMemory }, device.ErrOutOfMemory, true},
	{"cancellation", func(cancel func()) error { cancel(); return nil }, context.Canceled, true},
}

// atEveryEvent calls try with a spy on which m happens at the first event, then
// with one where it happens at the second, and so on until it does not happen.
func (b *suite) atEveryEvent(t *testing.T, m mishap, try func(context.Context, *spy) error) {
	t.Helper()
	seen := map[string]bool{}
	for target := 1; ; target++ {
		ctx, cancel := context.WithCancel(t.Context())
		s, count, hit := b.spy(), 0, ""
		s.before = func(event string) error {
			if count++; count != target {
				return nil
			}
			hit = event
			return m.cause(cancel)
		}
		err := try(ctx, s)
		cancel()
		if hit == "" {
			must(t, err)
			break
		}
		seen[hit] = true
		if err != nil || !m.mayPass {
			wantError(t, fmt.Sprintf("%s at event %d (%s)", m.name, target, hit), err, m.want)
		}
	}
	if len(seen) != 8 {
		t.Errorf("only these events were reached: %v", seen)
	}
}

func (b *suite) testFailures(t *testing.T) {
	cases := Pick("pairs", "middle axis", "perm of segments", "top 5", "splitters")
	if b.brief() {
		cases = cases[:1]
	}
	for i, c := range cases {
		input := c.Job(240)
		config := driver.Config{MaxDeviceBytes: bytesFor(t, b.dev.Info(), input) - 4} // in portions
		for kind, m := range mishaps {
			if i > 0 && kind > 0 {
				continue
			}
			t.Run(c.Name+"/"+m.name, func(t *testing.T) {
				b.atEveryEvent(t, m, func(ctx context.Context, s *spy) error {
					d, j := open(t, s, config), Clone(input)
					err := d.Do(ctx, j)
					if err != nil {
						must(t, Intact(j, input))
						// The driver still works, and ties have kept their order.
						finisher := reference.Do
						if i == 0 && kind == 0 {
							finisher = d.Do
						}
						must(t, finisher(t.Context(), j))
					}
					must(t, Sorted(j, input))
					must(t, d.Close())
					return err
				})
			})
		}
	}
}

func (b *suite) testLock(t *testing.T) {
	input := Pick("pairs")[0].Job(100)
	s := b.spy()
	entered, proceed := make(chan struct{}), make(chan struct{})
	pause := sync.OnceFunc(func() { close(entered); <-proceed })
	s.before = func(string) error { pause(); return nil }
	d := open(t, s, driver.Config{})

	running, done := Clone(input), make(chan error, 2)
	go func() { done <- d.Do(t.Context(), running) }()
	<-entered
	ctx, cancel := context.WithCancel(t.Context())
	go cancel()
	wantError(t, "waiting for the lock", d.Do(ctx, Clone(input)), context.Canceled)

	go func() { done <- d.Close() }()
	close(proceed)
	must(t, errors.Join(<-done, <-done))
	must(t, Sorted(running, input))
	wantError(t, "after Close", d.Do(t.Context(), Clone(input)), job.ErrClosed)
}
