//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

package cogent

import (
	"fmt"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/device/driver"
	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/device/webgpu/bundled"
)

// Config configures [New].
type Config struct {
	// Adapter is the one that the device came from. It selects the vendor's
	// default tuning, and may be nil.
	Adapter *wgpu.Adapter
	Tuning  lanesort.Tuning
}

// A Sorter holds the kernels compiled for one lent device.
type Sorter struct {
	handle api.Handle
	device *webgpu.Device // used only under the driver's lock
	driver *driver.Driver
}

// New returns a Sorter on device, which stays the caller's. It works within the
// limits that the device was opened with: the defaults suffice, and the adapter's
// own allow larger tiles and buffers.
func New(device *wgpu.Device, config Config) (*Sorter, error) {
	handle := bundled.DeviceHandle(device)
	if handle == 0 {
		return nil, fmt.Errorf("%w: a nil or zero wgpu.Device", lanesort.ErrInvalid)
	}
	rt, err := bundled.Load()
	if err != nil {
		return nil, err
	}
	info := api.AdapterInfo{Name: "lent device", Kind: api.Unknown}
	if adapter := bundled.AdapterHandle(config.Adapter); adapter != 0 {
		info = rt.Describe(adapter)
	}
	borrowed := webgpu.Borrow(bundled.Borrow(rt, handle), info)
	d, err := driver.New(borrowed, driver.Config{Tuning: config.Tuning})
	return driver.OrNil(Sorter{handle, borrowed, d}, err)
}

// Close releases every [Plan] and [Buffer], and leaves the device open. Sorts that
// are already recorded still run. Closing again does nothing.
func (s *Sorter) Close() error { return s.inner().Close() }

func (s *Sorter) inner() *driver.Driver { return driver.OrZero(s).driver }
