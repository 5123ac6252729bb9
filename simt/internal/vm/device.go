// Package vm is a device that interprets WGSL, with subgroups of any width in
// lockstep, and stops at the first race or access out of bounds. It knows no kernel.
package vm

import (
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/lanesort/lanesort/internal/device"
)

// A Device runs each step before Run returns. Only Counters may be called
// concurrently with its other methods.
type Device struct {
	config       Config
	gone         error // why the device no longer works
	storageClock clock
	idle         []*workgroup // kept for their memory
	// Doubts holds, unless the Config is Strict, the first indeterminate shuffle
	// of each line. It is a fault only if the result depends on it.
	Doubts []*Fault

	mu       sync.Mutex
	counters Counters
}

var _ device.Device = (*Device)(nil)

var (
	errInjected = errors.New("simt: injected failure")
	errClosed   = errors.New("simt: the device is closed")
)

// New returns a device.
func New(config Config) *Device {
	return &Device{config: config, counters: Counters{Kernels: map[string]Activity{}}}
}

// Info returns the configured description.
func (d *Device) Info() device.Info { return d.config.Info }

// Counters returns a snapshot.
func (d *Device) Counters() Counters {
	d.mu.Lock()
	defer d.mu.Unlock()
	snapshot := d.counters
	snapshot.Kernels = map[string]Activity{}
	for name, activity := range d.counters.Kernels {
		activity.Calls = maps.Clone(activity.Calls)
		snapshot.Kernels[name] = activity
	}
	return snapshot
}

// attempt counts a call of one kind, and fails it if its turn has come.
func (d *Device) attempt(kind string, count *int, failing int, failure error) error {
	if d.gone != nil {
		return d.gone
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	*count++
	if c := &d.counters; c.Compilations+c.Allocations+c.Transfers+c.Dispatches == d.config.Fail.DeviceLoss {
		d.gone = fmt.Errorf("%w: %w", device.ErrLost, errInjected)
		return d.gone
	}
	if *count == failing {
		return fmt.Errorf("%w at %s %d", failure, kind, failing)
	}
	return nil
}

func (d *Device) record(run *dispatch) {
	d.mu.Lock()
	defer d.mu.Unlock()
	activity := d.counters.Kernels[run.Name]
	if activity.Calls == nil {
		activity.Calls = map[string]int{}
	}
	activity.Workgroups += run.launched
	activity.Ballots += run.ballots
	for i, calls := range run.calls {
		activity.Calls[run.functions[i]] += calls
	}
	d.counters.Kernels[run.Name] = activity
}

// Wait reports whether the device still works.
func (d *Device) Wait() error { return d.gone }

// Trim drops the memory of finished workgroups.
func (d *Device) Trim() { d.idle = nil }

// Close makes every later call fail.
func (d *Device) Close() error {
	d.Trim()
	d.gone = errClosed
	return nil
}
