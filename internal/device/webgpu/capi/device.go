package capi

import (
	"cmp"
	"errors"
	"runtime"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device"
)

// A Device is a WGPUDevice with its queue. Its methods leave their errors for
// [Device.Err]. It is not safe for concurrent use.
type Device struct {
	rt            Runtime
	handle, queue Handle
	id            SinkID
	sink          *sink
	scopes        Scopes         // nil unless the device is borrowed
	canary        Handle         // the last buffer that CheckAlive made
	canaryShape   unsafe.Pointer // its descriptor
	dynamicOffset uint32         // here so that C can point at it
}

// Scopes catches errors on a device whose error callback is someone else's.
type Scopes interface {
	Push(device Handle)
	Pop(device Handle, sink SinkID)
}

// AdapterLimits returns the best limits that an adapter offers.
func AdapterLimits(rt Runtime, adapter Handle) (unsafe.Pointer, Limits) {
	raw, limits := rt.Limits()
	CallWith(rt, AdapterGetLimits, adapter, raw)
	// All ones, which NVIDIA reports, would be a request for the default.
	limits.BufferBytes = min(limits.BufferBytes, 1<<40)
	return raw, limits
}

// Open opens an adapter with its best limits.
func Open(rt Runtime, adapter Handle, subgroups bool) (*Device, error) {
	d := &Device{rt: rt}
	d.id, d.sink = newSink()
	limits, _ := AdapterLimits(rt, adapter)
	if d.handle = rt.RequestDevice(adapter, limits, subgroups, d.id); d.handle == 0 {
		sinks.Delete(d.id)
		return nil, cmp.Or(d.Err(), errors.New("lanesort: the adapter gave no device"))
	}
	d.queue = d.call(DeviceGetQueue, d.handle)
	return d, nil
}

// Borrow takes over one reference to a device that someone else opened. Calls
// that can fail must stand between [Device.Enter] and [Device.Leave].
func Borrow(rt Runtime, handle Handle, scopes Scopes) *Device {
	d := &Device{rt: rt, handle: handle, scopes: scopes}
	d.id, d.sink = newSink()
	d.queue = d.call(DeviceGetQueue, handle)
	return d
}

// Borrowed reports whether the device came from [Borrow].
func (d *Device) Borrowed() bool { return d.scopes != nil }

// Enter starts keeping errors from a borrowed device's owner.
func (d *Device) Enter() {
	if d.Borrowed() {
		d.scopes.Push(d.handle)
	}
}

// Leave undoes Enter.
func (d *Device) Leave() {
	if d.Borrowed() {
		d.scopes.Pop(d.handle, d.id)
	}
}

// Err returns the first error since it was last called, or the device's loss.
func (d *Device) Err() error {
	d.Leave() // a scope yields its error only when it ends
	d.Enter()
	if first := d.sink.first.Swap(nil); first != nil {
		return cmp.Or(d.Lost(), *first)
	}
	return d.Lost()
}

// Lost returns an error once the device is known to be lost.
func (d *Device) Lost() error {
	if lost := d.sink.lost.Load(); lost != nil {
		return *lost
	}
	return nil
}

// CheckAlive reveals a loss that has already happened. It creates a tiny buffer,
// which fails with an error where recording, submitting or polling would abort.
func (d *Device) CheckAlive() error {
	if d.canaryShape == nil {
		d.canaryShape = d.rt.Buffer(4, CopyDst)
	}
	if canary, err := d.create(DeviceCreateBuffer, BufferRelease, d.canaryShape); err == nil {
		// Releasing it only now keeps the runtime from freeing the block they share.
		d.Release(BufferRelease, d.canary)
		d.canary = canary
	}
	return d.Lost()
}

// Close lets go of the device. A lost one is leaked, because releasing a device
// polls it and a failed poll aborts.
func (d *Device) Close() {
	d.Release(BufferRelease, d.canary)
	d.Release(QueueRelease, d.queue)
	d.Release(DeviceRelease, d.handle)
	sinks.Delete(d.id)
}

func (d *Device) call(proc Proc, object Handle, rest ...uintptr) Handle {
	args := Args{uintptr(object)}
	copy(args[1:], rest)
	return Handle(d.rt.Call(proc, args))
}

// Release drops an object, if there is one, with the Proc for its type. The
// objects of a lost device are leaked with it.
func (d *Device) Release(proc Proc, object Handle) {
	if object != 0 && d.Lost() == nil {
		d.call(proc, object)
	}
}

// keep returns a new object unless making it failed.
func (d *Device) keep(object Handle, release Proc) (Handle, error) {
	if err := d.Err(); err != nil {
		d.Release(release, object)
		return 0, err
	}
	return object, nil
}

func (d *Device) create(proc, release Proc, descriptor unsafe.Pointer) (Handle, error) {
	return d.keep(CallWith(d.rt, proc, d.handle, descriptor), release)
}

// Limits returns the limits that the device was opened with.
func (d *Device) Limits() Limits {
	raw, limits := d.rt.Limits()
	CallWith(d.rt, DeviceGetLimits, d.handle, raw)
	return limits
}

// NewBuffer allocates a buffer.
func (d *Device) NewBuffer(bytes uint64, usage Usage) (Handle, error) {
	return d.create(DeviceCreateBuffer, BufferRelease, d.rt.Buffer(bytes, usage))
}

// NewLayout makes the bind group layout for a shader's bindings.
func (d *Device) NewLayout(bindings [device.MaxBindings]device.Access) (Handle, error) {
	return d.create(DeviceCreateBindGroupLayout, BindGroupLayoutRelease, d.rt.BindGroupLayout(bindings))
}

// NewBindGroup binds buffers to a layout.
func (d *Device) NewBindGroup(layout Handle, entries []Binding) (Handle, error) {
	return d.create(DeviceCreateBindGroup, BindGroupRelease, d.rt.BindGroup(layout, entries))
}

// NewPipeline compiles WGSL for one bind group layout.
func (d *Device) NewPipeline(name, wgsl string, group Handle) (Handle, error) {
	module, err := d.create(DeviceCreateShaderModule, ShaderModuleRelease, d.rt.ShaderModule(name, wgsl))
	if err != nil {
		return 0, err
	}
	defer d.Release(ShaderModuleRelease, module)
	layout, err := d.create(DeviceCreatePipelineLayout, PipelineLayoutRelease, d.rt.PipelineLayout(group))
	if err != nil {
		return 0, err
	}
	defer d.Release(PipelineLayoutRelease, layout)
	return d.create(DeviceCreateComputePipeline, ComputePipelineRelease, d.rt.Pipeline(name, layout, module))
}

// Write copies words, which must be on the heap, ahead of the next submit.
func (d *Device) Write(buffer Handle, offset int, words []uint32) error {
	d.call(QueueWriteBuffer, d.queue, uintptr(buffer), uintptr(offset), uintptr(unsafe.Pointer(&words[0])), uintptr(4*len(words)))
	runtime.KeepAlive(words)
	if err := d.Err(); err != nil {
		return cmp.Or(d.CheckAlive(), err) // the native runtime loses the device, and does not say so
	}
	return nil
}

// Submit queues command buffers, listed on the heap, and releases them.
func (d *Device) Submit(commands []Handle) {
	d.call(QueueSubmit, d.queue, uintptr(len(commands)), uintptr(unsafe.Pointer(unsafe.SliceData(commands))))
	for _, command := range commands {
		d.Release(CommandBufferRelease, command)
	}
}

// Poll completes finished mappings, frees what is no longer in use, and reports
// whether the queue is empty. It never blocks: the bundled runtime's blocking
// poll gives up after a while and then takes the work to have finished.
func (d *Device) Poll() (idle bool) {
	return uint8(d.call(DevicePoll, d.handle)) != 0
}

// Map starts mapping the front of a buffer, to be followed through a slot.
func (d *Device) Map(slot int, buffer Handle, mode Usage, words int) {
	d.sink.maps[slot].Store(int32(MapPending))
	d.rt.MapAsync(buffer, mode, 4*words, Ticket(d.id)*MapSlots+Ticket(slot))
}

// MapState returns the progress of the slot's latest mapping.
func (d *Device) MapState(slot int) MapState { return MapState(d.sink.maps[slot].Load()) }

// MappedWords returns the front of a buffer that is [Mapped].
func (d *Device) MappedWords(buffer Handle, mode Usage, words int) []uint32 {
	proc := BufferGetMappedRange
	if mode == MapRead {
		proc = BufferGetConstMappedRange
	}
	address := d.call(proc, buffer, 0, uintptr(4*words))
	return unsafe.Slice(*(**uint32)(unsafe.Pointer(&address)), words)
}

// Unmap ends or abandons a mapping.
func (d *Device) Unmap(buffer Handle) { d.call(BufferUnmap, buffer) }
