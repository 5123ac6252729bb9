package simt

import "github.com/lanesort/lanesort/internal/device"

// Limits are what the device says of itself. A zero field is that of [Baseline].
// Small limits let a few thousand keys span many tiles, dispatches and buffers.
type Limits struct {
	Name     string
	VendorID uint32 // PCI; it selects the default tuning

	WorkgroupBytes int   // workgroup memory
	WorkgroupSize  int   // invocations in a workgroup; at most 1024
	DispatchGroups int   // workgroups along each axis of a dispatch
	BindingBytes   int64 // one buffer
	BindingAlign   int   // bytes; a binding starts at a multiple of it
	MemoryBytes    int64 // all buffers together; zero is no limit for a Sorter, and 1 GiB for a Module

	// The range of subgroup widths that the device reports, whatever width runs.
	// If both are zero it reports the one width.
	SubgroupMin, SubgroupMax int
}

// Baseline returns the limits that every WebGPU device offers.
func Baseline() Limits {
	l := device.Baseline()
	return Limits{
		Name: "WebGPU baseline", WorkgroupBytes: l.WorkgroupBytes, WorkgroupSize: l.WorkgroupSize,
		DispatchGroups: l.DispatchGroups, BindingBytes: l.BindingBytes, BindingAlign: l.BindingAlign,
	}
}

// NVIDIA imitates an NVIDIA GPU: 32 lanes and 48 KiB.
func NVIDIA() Limits { return preset("NVIDIA", device.NVIDIA, 32, 32, 48<<10, largeBinding) }

// AMD imitates an AMD RDNA GPU: 32 or 64 lanes and 64 KiB.
func AMD() Limits { return preset("AMD", device.AMD, 32, 64, 64<<10, largeBinding) }

// Intel imitates an Intel GPU: 8 to 32 lanes and 32 KiB.
func Intel() Limits { return preset("Intel", device.Intel, 8, 32, 32<<10, 1<<30) }

// Apple imitates an Apple GPU: 32 lanes and 32 KiB.
func Apple() Limits { return preset("Apple", device.Apple, 32, 32, 32<<10, largeBinding) }

// Lavapipe imitates Mesa's software Vulkan driver: 4 to 16 lanes and 32 KiB.
func Lavapipe() Limits { return preset("lavapipe", device.Mesa, 4, 16, 32<<10, 128<<20) }

// Presets returns [Baseline] and the five imitations.
func Presets() []Limits { return []Limits{Baseline(), NVIDIA(), AMD(), Intel(), Apple(), Lavapipe()} }

const largeBinding = 1<<31 - 4

func preset(name string, vendor device.Vendor, minLanes, maxLanes, workgroupBytes int, bindingBytes int64) Limits {
	l := Baseline()
	l.Name, l.VendorID, l.SubgroupMin, l.SubgroupMax = name, uint32(vendor), minLanes, maxLanes
	l.WorkgroupSize, l.WorkgroupBytes, l.BindingBytes = 1024, workgroupBytes, bindingBytes
	return l
}
