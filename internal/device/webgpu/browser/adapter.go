//go:build js

package browser

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"syscall/js"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// An adapter implements api.Adapter. A browser lets it be opened only once.
type adapter struct {
	value js.Value
	info  api.AdapterInfo
}

// Adapters returns what the browser gives when asked for speed, for thrift and for software.
func Adapters() (adapters []api.Adapter, err error) {
	gpu := js.Global().Get("navigator")
	if gpu.Truthy() {
		gpu = gpu.Get("gpu")
	}
	if !gpu.Truthy() {
		return nil, errors.New("navigator.gpu is missing: use a browser with WebGPU, on a page from https or localhost")
	}
	for _, request := range []struct {
		options object
		kind    api.Kind
	}{
		{object{"powerPreference": "high-performance"}, api.Discrete},
		{object{"powerPreference": "low-power"}, api.Integrated},
		{object{"forceFallbackAdapter": true}, api.Software},
	} {
		value, err := await(gpu.Call("requestAdapter", request.options))
		if err != nil || !value.Truthy() {
			continue
		}
		found := adapter{value, describe(value, request.kind)}
		if !slices.ContainsFunc(adapters, func(a api.Adapter) bool { return a.Info().Name == found.info.Name }) {
			adapters = append(adapters, found)
		}
	}
	if len(adapters) == 0 {
		return nil, errors.New("the browser offers none: turn on its WebGPU and hardware acceleration")
	}
	return adapters, nil
}

func describe(value js.Value, kind api.Kind) api.AdapterInfo {
	about := js.Global().Call("Object", value.Get("info")) // empty in a browser that is too old for it
	text := func(field string) string {
		if found := about.Get(field); found.Truthy() {
			return found.String()
		}
		return ""
	}
	info := api.AdapterInfo{
		// Browsers may withhold any of these.
		Name:      cmp.Or(text("description"), strings.TrimSpace(text("vendor")+" "+text("architecture")), "the browser's adapter"),
		Backend:   "WebGPU",
		Kind:      kind,
		Subgroups: value.Get("features").Call("has", "subgroups").Bool(),
	}
	if about.Get("isFallbackAdapter").Truthy() {
		info.Kind = api.Software
	}
	if about.Get("subgroupMinSize").Truthy() {
		info.SubgroupMin, info.SubgroupMax = about.Get("subgroupMinSize").Int(), about.Get("subgroupMaxSize").Int()
	}
	return info
}

func (a adapter) Info() api.AdapterInfo { return a.info }
func (a adapter) Release()              {}

func (a adapter) Limits() api.Limits {
	limits, _ := readLimits(a.value)
	return limits
}

func (a adapter) Open() (api.Device, error) {
	_, limits := readLimits(a.value)
	features := array{}
	if a.info.Subgroups {
		features = array{"subgroups"}
	}
	value, err := await(a.value.Call("requestDevice", object{"requiredLimits": limits, "requiredFeatures": features}))
	if err != nil {
		return nil, err
	}
	return newDevice(value), nil
}

// readLimits returns the limits of an adapter or device, and a request for the same.
func readLimits(owner js.Value) (api.Limits, object) {
	request := object{}
	get := func(name string) uint64 {
		limit := owner.Get("limits").Get(name)
		request[name] = limit
		return uint64(limit.Float())
	}
	return api.Limits{
		StorageBindingBytes: get("maxStorageBufferBindingSize"),
		BufferBytes:         get("maxBufferSize"),
		UniformAlign:        uint32(get("minUniformBufferOffsetAlignment")),
		StorageAlign:        uint32(get("minStorageBufferOffsetAlignment")),
		WorkgroupBytes:      uint32(get("maxComputeWorkgroupStorageSize")),
		Invocations:         uint32(get("maxComputeInvocationsPerWorkgroup")),
		SizeX:               uint32(get("maxComputeWorkgroupSizeX")),
		Groups:              uint32(get("maxComputeWorkgroupsPerDimension")),
	}, request
}
