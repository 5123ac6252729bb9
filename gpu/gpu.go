// Package gpu sorts on a GPU, through WebGPU on Vulkan, Metal or D3D12, or in a
// browser.
//
// [New] returns a [lanesort.Sorter] that copies each job to the device and back.
// [Auto] returns one that does so only where that beats the CPU. For data that
// stays on the device, use a [Buffer] and a [Plan].
//
// The package prints nothing, and reports a missing driver, a full device or a
// lost one as an error. Only a device lost in the middle of a submission ends the
// process, since the runtime aborts there; in a browser, not even that.
//
// Under GOOS=js a call that waits yields to the event loop. So make it from a
// goroutine of your own, never from a [syscall/js.FuncOf] callback.
package gpu

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu"
)

// Errors are wrapped with their cause; test for them with [errors.Is].
var (
	// ErrNoAdapter reports that no usable GPU was found. The message says what to
	// install.
	ErrNoAdapter = webgpu.ErrNoAdapter
	// ErrDeviceLost reports a device that was reset or removed. Its Sorter stays
	// unusable: close it, and open another.
	ErrDeviceLost = device.ErrLost
	// ErrOutOfMemory reports a device too full for a [Buffer], a [Plan] or even a
	// small portion of a job. The Sorter stays usable.
	ErrOutOfMemory = device.ErrOutOfMemory
)

// A Runtime is an implementation of WebGPU. Zero means [Browser] under GOOS=js.
// Elsewhere it means [Native] if its library loads, and otherwise [Bundled].
type Runtime int

const (
	// Bundled is linked into the program. It needs cgo, and has no subgroups.
	Bundled = Runtime(webgpu.Bundled)
	// Native is the shared library wgpu-native 27, loaded at run time. It needs no
	// cgo, and has subgroups.
	Native = Runtime(webgpu.Native)
	// Browser is navigator.gpu, under GOOS=js. It has subgroups where the browser
	// offers them.
	Browser = Runtime(webgpu.Browser)
)

// String returns "bundled", "native", "browser", or "auto" for zero.
func (r Runtime) String() string { return webgpu.Runtime(r).String() }

// Config configures [New] and [Auto]. The zero Config takes the best GPU.
type Config struct {
	Runtime Runtime
	// Adapter is part of the name of the adapter to use, in any case.
	Adapter string
	// AllowSoftware lets New use a CPU that poses as a GPU, such as lavapipe.
	AllowSoftware bool
	// MaxDeviceBytes, if not zero, bounds the device memory in use. Larger jobs
	// are sorted in portions.
	MaxDeviceBytes int64
	Tuning         lanesort.Tuning
	// Observe, if not nil, is called by [Auto] after each job that succeeds, on the
	// caller's goroutine, with the backend that ran it. gpuErr is why the GPU could
	// not; it is nil where the GPU ran, or was passed over as slower.
	Observe func(ran lanesort.Info, gpuErr error)
}

func (c Config) check() error {
	switch {
	case !webgpu.Runtime(c.Runtime).Known():
		return fmt.Errorf("%w: unknown %v", lanesort.ErrInvalid, c.Runtime)
	case c.MaxDeviceBytes < 0:
		return fmt.Errorf("%w: MaxDeviceBytes is %d", lanesort.ErrInvalid, c.MaxDeviceBytes)
	}
	return nil
}

// A Sorter sorts on one GPU. It is safe for concurrent use; jobs take turns.
type Sorter struct{ driver *driver.Driver }

var _ lanesort.Sorter = (*Sorter)(nil)

func init() { driver.GPUSorter = func(d *driver.Driver) lanesort.Sorter { return &Sorter{d} } }

// New opens a GPU. It fails with [ErrNoAdapter] if there is none, and with
// [lanesort.ErrTuning] if no job could run with the tuning.
func New(config Config) (*Sorter, error) {
	if err := config.check(); err != nil {
		return nil, err
	}
	return open(config, false)
}

func open(config Config, wholeOnly bool) (*Sorter, error) {
	dev, err := webgpu.Open(webgpu.Options{
		Runtime: webgpu.Runtime(config.Runtime), Adapter: config.Adapter, AllowSoftware: config.AllowSoftware,
	})
	if err != nil {
		return nil, err
	}
	return newSorter(dev, config, wholeOnly)
}

func newSorter(dev device.Device, config Config, wholeOnly bool) (*Sorter, error) {
	d, err := driver.New(dev, driver.Config{
		Tuning: config.Tuning, MaxDeviceBytes: config.MaxDeviceBytes, WholeOnly: wholeOnly, Tiered: true,
	})
	return driver.OrNil(Sorter{d}, err)
}

// Do implements [lanesort.Sorter]. A job that the device cannot hold is sorted in
// portions, which are merged on the host.
func (s *Sorter) Do(ctx context.Context, job *lanesort.Job) error { return s.inner().Do(ctx, job) }

// Wait returns once the sorts that Plans have queued are finished.
func (s *Sorter) Wait(ctx context.Context) error { return s.inner().Wait(ctx) }

// Info implements [lanesort.Sorter]. Device is the adapter's name.
func (s *Sorter) Info() lanesort.Info { return s.inner().Describe("gpu") }

// Close implements [lanesort.Sorter]. It also releases every [Buffer] and [Plan].
func (s *Sorter) Close() error { return s.inner().Close() }

func (s *Sorter) inner() *driver.Driver { return driver.OrZero(s).driver }
