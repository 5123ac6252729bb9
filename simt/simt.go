// Package simt runs WGSL compute shaders on a simulated GPU, in pure Go, at any
// subgroup width from 4 to 128. It reports a race, an access out of bounds, a
// divergent barrier or a hang as a [*Fault].
//
// To test a kernel of your own, [Compile] it and call [Module.Check]. A [Sorter]
// runs the driver and the kernels of package gpu on the same device; expect
// hundreds of thousands of keys a second.
package simt

import (
	"context"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

// A Sorter is a [lanesort.Sorter] on a simulated device. The same [Config] and
// the same job give the same run, down to the order of every access.
type Sorter struct {
	config Config // with its zero fields filled
	device *vm.Device
	driver *driver.Driver
}

var _ lanesort.Sorter = (*Sorter)(nil)

// New returns a Sorter. A Config that describes no device gives
// [lanesort.ErrInvalid], and a tuning that the device cannot run
// [lanesort.ErrTuning].
func New(config Config) (*Sorter, error) {
	return newSorter(config, func(d device.Device) device.Device { return d })
}

// newSorter lets tests stand between the driver and the device.
func newSorter(config Config, wrap func(device.Device) device.Device) (*Sorter, error) {
	config = config.filled()
	if err := config.check(); err != nil {
		return nil, err
	}
	s := &Sorter{config: config, device: vm.New(config.machine())}
	var err error
	s.driver, err = driver.New(wrap(s.device), driver.Config{
		Tuning:         config.Tuning,
		MaxDeviceBytes: config.MaxDeviceBytes,
		FreshBuffers:   true, // or an earlier job's leavings would pass for written
	})
	if err != nil {
		return nil, s.config.explain(err)
	}
	return s, nil
}

// Do carries out job. If a check fails, the error is a [*Fault].
func (s *Sorter) Do(ctx context.Context, job *lanesort.Job) error {
	return s.config.explain(s.driver.Do(ctx, job))
}

// Info names the imitated device and the subgroup widths that it reports.
func (s *Sorter) Info() lanesort.Info { return s.driver.Describe("simt") }

// Close waits for running calls and frees the device.
func (s *Sorter) Close() error { return s.driver.Close() }
