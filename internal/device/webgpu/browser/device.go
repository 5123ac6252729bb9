//go:build js

package browser

import (
	"cmp"
	"syscall/js"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// A jsDevice implements api.Device. Callbacks need no lock: they run only while
// every goroutine waits.
type jsDevice struct {
	value, queue js.Value
	objects      map[api.Handle]js.Value
	lastHandle   api.Handle
	released     []js.Value // buffers to destroy after the next submit

	lost     error
	verified js.Value      // the promise of the latest verify
	news     chan struct{} // holds a token once a callback has run

	submitted, finished int  // submits, and how many are known to be done
	polling             bool // the queue has been asked, and has not answered
	slots               [api.MapSlots]*api.MapState
	mapped              map[api.Handle]mapping
}

func newDevice(value js.Value) *jsDevice {
	d := &jsDevice{
		value: value, queue: value.Get("queue"), news: make(chan struct{}, 1),
		objects: map[api.Handle]js.Value{}, mapped: map[api.Handle]mapping{},
	}
	then(value.Get("lost"), func(info js.Value, _ error) { d.Lose(info.Get("message").String()) })
	d.pushScopes()
	return d
}

func (d *jsDevice) Limits() api.Limits {
	limits, _ := readLimits(d.value)
	return limits
}

func (d *jsDevice) Borrowed() bool { return false }
func (d *jsDevice) Enter() error   { return d.lost }
func (d *jsDevice) Leave()         {}

// Close waits for its callbacks, which must not outlive the program.
func (d *jsDevice) Close() {
	d.value.Call("destroy")
	_, _ = await(all(array{d.value.Get("lost"), d.verified})) // neither is ever rejected
}

func (d *jsDevice) keep(value js.Value, err error) (api.Handle, error) {
	if err != nil {
		return 0, err
	}
	d.lastHandle++
	d.objects[d.lastHandle] = value
	return d.lastHandle, nil
}

// take returns an object, and forgets its handle.
func (d *jsDevice) take(handle api.Handle) js.Value {
	defer delete(d.objects, handle)
	return d.objects[handle]
}

// Release leaves all but buffers to the garbage collector, which is too slow for them.
func (d *jsDevice) Release(kind api.Object, handle api.Handle) {
	if value := d.take(handle); kind == api.Buffer && handle != 0 {
		d.released = append(d.released, value)
	}
}

func (d *jsDevice) NewBuffer(bytes uint64, usage api.Usage) (api.Handle, error) {
	var buffer js.Value
	err := d.attempt(func() { buffer = d.value.Call("createBuffer", object{"size": bytes, "usage": uint32(usage)}) })
	return d.keep(buffer, err)
}

func (d *jsDevice) NewLayout(bindings [device.MaxBindings]device.Access) (api.Handle, error) {
	entry := func(index int, buffer object) object {
		return object{"binding": index, "visibility": api.ComputeStage, "buffer": buffer}
	}
	entries := array{entry(0, object{"type": "uniform", "hasDynamicOffset": true, "minBindingSize": api.ParamBytes})}
	for i, access := range bindings {
		switch access {
		case device.Read:
			entries = append(entries, entry(i+1, object{"type": "read-only-storage"}))
		case device.ReadWrite:
			entries = append(entries, entry(i+1, object{"type": "storage"}))
		}
	}
	return d.keep(d.value.Call("createBindGroupLayout", object{"entries": entries}), d.lost)
}

func (d *jsDevice) NewBindGroup(layout api.Handle, bindings []api.Binding) (api.Handle, error) {
	entries := make(array, len(bindings))
	for i, b := range bindings {
		entries[i] = object{"binding": b.Index, "resource": object{"buffer": d.objects[b.Buffer], "offset": b.Offset, "size": b.Bytes}}
	}
	return d.keep(d.value.Call("createBindGroup", object{"layout": d.objects[layout], "entries": entries}), d.lost)
}

// NewPipelines compiles asynchronously, so that the page's own drawing goes on.
func (d *jsDevice) NewPipelines(shaders []*device.Shader, layouts []api.Handle) ([]api.Handle, error) {
	modules := make([]js.Value, len(shaders))
	if err := d.attempt(func() {
		for i, shader := range shaders {
			modules[i] = d.value.Call("createShaderModule", object{"label": shader.Name, "code": shader.Standard()})
		}
	}); err != nil {
		return nil, err
	}
	promises := make(array, len(shaders))
	for i, shader := range shaders {
		promises[i] = d.value.Call("createComputePipelineAsync", object{
			"label":   shader.Name,
			"layout":  d.value.Call("createPipelineLayout", object{"bindGroupLayouts": array{d.objects[layouts[i]]}}),
			"compute": object{"module": modules[i], "entryPoint": "main"},
		})
	}
	compiled, err := await(all(promises))
	if err := cmp.Or(d.lost, err); err != nil {
		return nil, err
	}
	pipelines := make([]api.Handle, len(shaders))
	for i := range pipelines {
		pipelines[i], _ = d.keep(compiled.Index(i), nil)
	}
	return pipelines, nil
}

func (d *jsDevice) NewEncoder() (api.Handle, error) {
	return d.keep(d.value.Call("createCommandEncoder"), d.lost)
}

func (d *jsDevice) Copy(encoder, dst api.Handle, dstOffset int, src api.Handle, srcOffset, words int) {
	d.objects[encoder].Call("copyBufferToBuffer", d.objects[src], 4*srcOffset, d.objects[dst], 4*dstOffset, 4*words)
}

func (d *jsDevice) Pass(encoder api.Handle, dispatches []api.Dispatch) {
	pass := d.objects[encoder].Call("beginComputePass")
	for _, next := range dispatches {
		pass.Call("setPipeline", d.objects[next.Pipeline])
		pass.Call("setBindGroup", 0, d.objects[next.BindGroup], array{next.ParamOffset})
		if next.Indirect != 0 {
			pass.Call("dispatchWorkgroupsIndirect", d.objects[next.Indirect], next.IndirectOffset)
		} else {
			pass.Call("dispatchWorkgroups", next.Groups)
		}
	}
	pass.Call("end")
}

func (d *jsDevice) Finish(encoder api.Handle) (api.Handle, error) {
	return d.keep(d.take(encoder).Call("finish"), d.lost)
}
