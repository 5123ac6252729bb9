package capi

import (
	"cmp"
	"runtime"
	"time"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/workers"
)

// A cDevice implements api.Device.
type cDevice struct {
	rt            Runtime
	handle, queue api.Handle
	id            SinkID
	sink          *sink
	scopes        Scopes         // nil unless the device is borrowed
	canary        api.Handle     // the last buffer that checkAlive made
	canaryShape   unsafe.Pointer // its descriptor, which holds no pointers
	dynamicOffset *uint32        // for C to read
	pins          runtime.Pinner // of the call in progress
}

// Scopes catches errors on a device whose error callback is someone else's.
type Scopes interface {
	Push(device api.Handle)
	Pop(device api.Handle, sink SinkID)
}

func newDevice(rt Runtime) *cDevice {
	d := &cDevice{rt: rt, dynamicOffset: new(uint32)}
	d.id, d.sink = newSink()
	defer d.pins.Unpin()
	d.canaryShape = rt.Buffer(&d.pins, 4, api.CopyDst)
	return d
}

// Borrow takes over one reference to a device that someone else opened.
func Borrow(rt Runtime, handle api.Handle, scopes Scopes) api.Device {
	d := newDevice(rt)
	d.handle, d.scopes, d.queue = handle, scopes, d.call(DeviceGetQueue, handle)
	return d
}

func (d *cDevice) Borrowed() bool { return d.scopes != nil }

// Enter starts keeping errors from a borrowed device's owner.
func (d *cDevice) Enter() error {
	if err := d.Lost(); err != nil {
		return err
	}
	if d.Borrowed() {
		d.scopes.Push(d.handle)
	}
	err := d.checkAlive()
	if err != nil {
		d.Leave()
	}
	return err
}

func (d *cDevice) Leave() {
	if d.Borrowed() {
		d.scopes.Pop(d.handle, d.id)
	}
}

func (d *cDevice) Err() error {
	if d.Borrowed() { // a scope yields its error only when it ends
		d.scopes.Pop(d.handle, d.id)
		d.scopes.Push(d.handle)
	}
	if first := d.sink.first.Swap(nil); first != nil {
		return cmp.Or(d.Lost(), *first)
	}
	return d.Lost()
}

func (d *cDevice) Lost() error {
	if lost := d.sink.lost.Load(); lost != nil {
		return *lost
	}
	return nil
}

func (d *cDevice) Lose(reason string) { d.id.Lost(reason) }

// checkAlive reveals a loss that has already happened. It creates a tiny buffer,
// which fails with an error where recording, submitting or polling would abort.
func (d *cDevice) checkAlive() error {
	d.pins.Pin(d.canaryShape)
	if canary, err := d.create(DeviceCreateBuffer, BufferRelease, d.canaryShape); err == nil {
		// Releasing it only now keeps the runtime from freeing the block they share.
		d.release(BufferRelease, d.canary)
		d.canary = canary
	}
	return d.Lost()
}

// Close lets go of the device. A lost one is leaked, because releasing a device
// polls it and a failed poll aborts.
func (d *cDevice) Close() {
	d.release(BufferRelease, d.canary)
	d.release(QueueRelease, d.queue)
	d.release(DeviceRelease, d.handle)
	sinks.Delete(d.id)
}

func (d *cDevice) call(proc Proc, object api.Handle, rest ...uintptr) api.Handle {
	args := Args{uintptr(object)}
	copy(args[1:], rest)
	return api.Handle(d.rt.Call(proc, args))
}

var releases = [...]Proc{
	api.Buffer: BufferRelease, api.Layout: BindGroupLayoutRelease, api.BindGroup: BindGroupRelease,
	api.Pipeline: ComputePipelineRelease, api.CommandBuffer: CommandBufferRelease,
}

func (d *cDevice) Release(kind api.Object, object api.Handle) { d.release(releases[kind], object) }

// release leaks the objects of a lost device with it.
func (d *cDevice) release(proc Proc, object api.Handle) {
	if object != 0 && d.Lost() == nil {
		d.call(proc, object)
	}
}

// keep returns a new object unless making it failed.
func (d *cDevice) keep(object api.Handle, release Proc) (api.Handle, error) {
	if err := d.Err(); err != nil {
		d.release(release, object)
		return 0, err
	}
	return object, nil
}

// create makes an object from a descriptor that d.pins hold, and undoes them.
func (d *cDevice) create(proc, release Proc, descriptor unsafe.Pointer) (api.Handle, error) {
	defer d.pins.Unpin()
	return d.keep(d.rt.CallWith(proc, d.handle, descriptor), release)
}

func (d *cDevice) Limits() api.Limits {
	defer d.pins.Unpin()
	raw, limits := d.rt.Limits(&d.pins)
	d.rt.CallWith(DeviceGetLimits, d.handle, raw)
	return limits.compute()
}

func (d *cDevice) NewBuffer(bytes uint64, usage api.Usage) (api.Handle, error) {
	return d.create(DeviceCreateBuffer, BufferRelease, d.rt.Buffer(&d.pins, bytes, usage))
}

func (d *cDevice) NewLayout(bindings [device.MaxBindings]device.Access) (api.Handle, error) {
	return d.create(DeviceCreateBindGroupLayout, BindGroupLayoutRelease, d.rt.BindGroupLayout(&d.pins, bindings))
}

func (d *cDevice) NewBindGroup(layout api.Handle, entries []api.Binding) (api.Handle, error) {
	return d.create(DeviceCreateBindGroup, BindGroupRelease, d.rt.BindGroup(&d.pins, layout, entries))
}

func (d *cDevice) NewPipelines(shaders []*device.Shader, layouts []api.Handle) ([]api.Handle, error) {
	pipelines := make([]api.Handle, len(shaders))
	workers.Default().All(len(shaders), func(i int) { pipelines[i] = d.compile(shaders[i], layouts[i]) })
	if err := d.Err(); err != nil {
		for _, pipeline := range pipelines {
			d.release(ComputePipelineRelease, pipeline)
		}
		return nil, err
	}
	return pipelines, nil
}

// compile is safe for concurrent use. What fails gives an invalid object, which
// fails the next step in turn, and the sink keeps the first error.
func (d *cDevice) compile(shader *device.Shader, group api.Handle) api.Handle {
	var pins runtime.Pinner
	defer pins.Unpin()
	module := d.rt.CallWith(DeviceCreateShaderModule, d.handle, d.rt.ShaderModule(&pins, shader.Name, shader.Source))
	defer d.release(ShaderModuleRelease, module)
	layout := d.rt.CallWith(DeviceCreatePipelineLayout, d.handle, d.rt.PipelineLayout(&pins, group))
	defer d.release(PipelineLayoutRelease, layout)
	return d.rt.CallWith(DeviceCreateComputePipeline, d.handle, d.rt.Pipeline(&pins, shader.Name, layout, module))
}

func (d *cDevice) Write(buffer api.Handle, offset int, words []uint32) error {
	defer d.pins.Unpin()
	d.call(QueueWriteBuffer, d.queue, uintptr(buffer), uintptr(offset), Address(&d.pins, &words[0]), uintptr(4*len(words)))
	if err := d.Err(); err != nil {
		return cmp.Or(d.checkAlive(), err) // the native runtime loses the device, and does not say so
	}
	return nil
}

func (d *cDevice) Submit(commands []api.Handle) {
	defer d.pins.Unpin()
	d.call(QueueSubmit, d.queue, uintptr(len(commands)), Address(&d.pins, unsafe.SliceData(commands)))
	for _, command := range commands {
		d.release(CommandBufferRelease, command)
	}
}

// Poll has no blocking form: the bundled runtime's gives up after a while, and
// then takes the work to have finished.
func (d *cDevice) Poll() (idle bool) { return uint8(d.call(DevicePoll, d.handle)) != 0 }

func (d *cDevice) Pause(eager bool) {
	if eager {
		runtime.Gosched()
	} else {
		time.Sleep(200 * time.Microsecond)
	}
}

func (d *cDevice) Map(slot int, buffer api.Handle, mode api.Usage, words int) {
	d.sink.maps[slot].Store(int32(api.MapPending))
	d.rt.MapAsync(buffer, mode, 4*words, Ticket(d.id)*api.MapSlots+Ticket(slot))
}

func (d *cDevice) MapState(slot int) api.MapState { return api.MapState(d.sink.maps[slot].Load()) }

func (d *cDevice) MappedWords(buffer api.Handle, mode api.Usage, words int) ([]uint32, error) {
	proc := BufferGetMappedRange
	if mode == api.MapRead {
		proc = BufferGetConstMappedRange
	}
	address := d.call(proc, buffer, 0, uintptr(4*words))
	return unsafe.Slice(*(**uint32)(unsafe.Pointer(&address)), words), nil
}

func (d *cDevice) Unmap(buffer api.Handle) { d.call(BufferUnmap, buffer) }
