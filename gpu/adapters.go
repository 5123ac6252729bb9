package gpu

import "github.com/lanesort/lanesort/internal/device/webgpu"

// An Adapter is a GPU as one runtime sees it.
type Adapter struct {
	Name     string
	Runtime  Runtime // never zero
	Backend  string  // "Vulkan", "Metal", "D3D12" or, in a browser, "WebGPU"
	Driver   string
	Software bool // a CPU that poses as a GPU

	SubgroupMin, SubgroupMax int   // 0 without subgroups
	WorkgroupSize            int   // invocations
	WorkgroupBytes           int   // workgroup memory
	DispatchGroups           int   // workgroups in a dispatch
	BindingBytes             int64 // the largest [Buffer], and the largest array of a portion
}

// Adapters lists a runtime's adapters, software ones too, in the order that [New]
// prefers them. If there are none, the error is [ErrNoAdapter].
func Adapters(runtime Runtime) ([]Adapter, error) {
	if err := (Config{Runtime: runtime}).check(); err != nil {
		return nil, err
	}
	found, err := webgpu.Adapters(webgpu.Runtime(runtime))
	if err != nil {
		return nil, err
	}
	adapters := make([]Adapter, len(found))
	for i, a := range found {
		adapters[i] = Adapter{
			Name: a.Name, Runtime: Runtime(a.Runtime), Backend: a.Backend, Driver: a.Driver, Software: a.Software,
			SubgroupMin: a.SubgroupMin, SubgroupMax: a.SubgroupMax,
			WorkgroupSize: a.Limits.WorkgroupSize, WorkgroupBytes: a.Limits.WorkgroupBytes,
			DispatchGroups: a.Limits.DispatchGroups, BindingBytes: a.Limits.BindingBytes,
		}
	}
	return adapters, nil
}
