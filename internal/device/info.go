package device

// Info is all that planning knows about a device.
type Info struct {
	Name     string
	Vendor   Vendor
	Software bool // a CPU that poses as a GPU
	// SlowCompiler says that kernels go through FXC, whose time grows steeply with a thread's keys.
	SlowCompiler bool
	Limits       Limits
	// The range of subgroup widths that a kernel may be given; 0 without subgroups.
	SubgroupMin, SubgroupMax int
	// Seed varies the samples that a sort takes, so that no input is always unlucky.
	Seed uint32
}

// Vendor is a PCI vendor ID.
type Vendor uint32

// The vendors that have their own defaults.
const (
	AMD    Vendor = 0x1002
	Apple  Vendor = 0x106B
	Intel  Vendor = 0x8086
	NVIDIA Vendor = 0x10DE
	Mesa   Vendor = 0x10005
)

// Limits are a device's bounds on a kernel and its dispatch.
type Limits struct {
	WorkgroupBytes int   // workgroup memory
	WorkgroupSize  int   // invocations in a workgroup
	DispatchGroups int   // workgroups in a dispatch
	BindingBytes   int64 // one storage binding, and so one buffer
	BindingAlign   int   // bytes; a binding starts at a multiple of it
}

// Baseline returns the limits that every WebGPU device offers.
func Baseline() Limits {
	return Limits{
		WorkgroupBytes: 16 << 10,
		WorkgroupSize:  256,
		DispatchGroups: 65535,
		BindingBytes:   128 << 20,
		BindingAlign:   256,
	}
}
