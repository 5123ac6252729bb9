// Package driver runs jobs on a device: a real GPU, or the simulator.
//
// It lowers a job to a plan.Shape, moves the data there and back, and owns the
// device's lock and memory. A job that does not fit is halved until its portions
// do, and they are merged on the host.
package driver

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/plan"
	"github.com/lanesort/lanesort/job"
)

// Config configures a Driver.
type Config struct {
	Tuning job.Tuning
	// MaxDeviceBytes, if not zero, bounds the buffers held at any moment.
	MaxDeviceBytes int64
	// FreshBuffers gives each job new buffers, so that a simulator can tell when
	// a kernel reads what the job has not written.
	FreshBuffers bool
	// Tiered lets jobs start on kernels that compile sooner than the fastest do.
	Tiered bool
	// WholeOnly refuses a job that does not fit, in place of running it in portions.
	WholeOnly bool
	// EvictPeriod is how often unused memory is looked for. It goes back to the
	// device after one to two periods. Zero is a second: soon, but not between the
	// sorts of a loop.
	EvictPeriod time.Duration
	// Observe, if not nil, is shown each plan that a job or a Resident will run.
	Observe func(*plan.Plan)
}

// GPUSorter is set by package gpu. It returns the *gpu.Sorter of a Driver, so
// that the benchmark can stand between the public API and the device.
var GPUSorter func(*Driver) lanesort.Sorter

// A Driver runs jobs on one device, one at a time. It is safe for concurrent use,
// and a nil one refuses everything.
type Driver struct {
	config Config
	info   device.Info

	lock          chan struct{} // holds a token while the fields below are in use
	dev           device.Device // nil once closed
	compiler      *Compiler
	pool          pool
	withoutHybrid int64         // words of keys; see tuningFor
	steps         []device.Step // reused from run to run
	evictor       *time.Timer   // nil while no eviction is due
	active        bool          // memory was used since the last eviction
}

// New returns a Driver that owns dev. If it fails, it closes dev.
func New(dev device.Device, config Config) (*Driver, error) {
	info := dev.Info()
	if err := config.check(info); err != nil {
		return nil, errors.Join(err, dev.Close())
	}
	config.EvictPeriod = cmp.Or(config.EvictPeriod, time.Second)
	d := &Driver{
		config:   config,
		info:     info,
		lock:     make(chan struct{}, 1),
		dev:      dev,
		compiler: NewCompiler(dev),
		pool:     pool{dev: dev, limit: config.MaxDeviceBytes},
	}
	d.compiler.pool, d.compiler.observe = &d.pool, config.Observe
	if d.pool.limit == 0 {
		d.pool.limit = unlimited
	}
	return d, nil
}

func (c Config) check(info device.Info) error {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return fmt.Errorf("lanesort: kernels need a little-endian host: %w", errors.ErrUnsupported)
	}
	if c.MaxDeviceBytes < 0 {
		return fmt.Errorf("%w: MaxDeviceBytes is %d", job.ErrInvalid, c.MaxDeviceBytes)
	}
	return plan.CheckTuning(info, c.Tuning)
}

// Describe returns the Info of a Sorter with that backend.
func (d *Driver) Describe(backend string) lanesort.Info {
	if d == nil {
		return lanesort.Info{Backend: backend}
	}
	return lanesort.Info{Backend: backend, Device: d.info.Name, SubgroupMin: d.info.SubgroupMin, SubgroupMax: d.info.SubgroupMax}
}

// Do carries out job as lanesort.Sorter describes.
func (d *Driver) Do(ctx context.Context, j *job.Job) error {
	if err := j.ValidateExtended(); err != nil {
		return err
	}
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	e, p := execution{Driver: d, tooMany: unlimited}, portion{Job: *j}
	if p.Op = j.Op.Base(); p.Op == job.OpPermWith {
		return e.permWith(ctx, &p)
	}
	return e.do(ctx, p)
}

// Prepare compiles the kernels that a job of that shape will need.
func (d *Driver) Prepare(ctx context.Context, shape plan.Shape) error {
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	_, err := d.compiler.planWithin(ctx, shape, d.config.Tuning, d.pool.room())
	return err
}

// Wait returns once the work queued on resident buffers has finished.
func (d *Driver) Wait(ctx context.Context) error {
	if err := d.acquire(ctx); err != nil {
		return err
	}
	defer d.release()
	return d.dev.Wait()
}

// Close waits for running calls and closes the device. Closing again does nothing.
func (d *Driver) Close() error {
	if d.acquire(context.Background()) != nil {
		return nil
	}
	defer d.release()
	if d.evictor != nil {
		d.evictor.Stop()
	}
	dev := d.dev
	d.dev, d.compiler, d.pool, d.steps = nil, nil, pool{}, nil
	return dev.Close()
}

// acquire takes the lock of an open driver.
func (d *Driver) acquire(ctx context.Context) error {
	if d == nil {
		return fmt.Errorf("%w: a nil or zero Sorter; it must come from New", job.ErrInvalid)
	}
	if ctx == nil {
		return fmt.Errorf("%w: nil Context", job.ErrInvalid)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case d.lock <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if d.dev == nil {
		d.release()
		return fmt.Errorf("%w: the Sorter was closed", job.ErrClosed)
	}
	return nil
}

func (d *Driver) release() { <-d.lock }

// scheduleEviction arranges for the memory that a transfer or job leaves behind to
// be given back.
func (d *Driver) scheduleEviction() {
	d.active = true
	if d.evictor == nil {
		d.evictor = time.AfterFunc(d.config.EvictPeriod, d.evict)
	}
}

func (d *Driver) evict() {
	if d.acquire(context.Background()) != nil {
		return
	}
	defer d.release()
	if d.pool.evict() || !d.active {
		d.dev.Trim()
	}
	if d.active {
		d.evictor.Reset(d.config.EvictPeriod)
	} else {
		d.evictor = nil
	}
	d.active = false
}

// OrZero returns *p, or zero for nil. Through it a nil Sorter, Buffer or Plan gets
// the error of a zero one.
func OrZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

// OrNil returns a pointer to value, or nil with the error.
func OrNil[T any](value T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return &value, nil
}
