//go:build (linux || darwin) && !android && !ios && (amd64 || arm64)

package native

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/device/webgpu/capi"
)

type revision = capi.Revision[stringView, uint64, [5]uint32]

// library implements capi.Runtime.
type library struct {
	revision
	procs      []uintptr
	hasFeature uintptr

	// These take a struct by value, which plain calls cannot pass.
	requestDevice func(adapter api.Handle, descriptor *deviceDescriptor, done callbackInfo) uint64
	mapAsync      func(buffer api.Handle, mode uint64, offset, bytes uintptr, done callbackInfo) uint64
	freeInfo      func(adapterInfo)

	onDevice, onError, onLost, onMap uintptr
}

type stringView struct {
	data   *byte
	length uintptr
}

func viewOf(pins *runtime.Pinner, s string) stringView {
	return stringView{capi.Pin(pins, unsafe.StringData(s)), uintptr(len(s))}
}

func (v stringView) String() string {
	if v.data == nil {
		return ""
	}
	return string(unsafe.Slice(v.data, v.length))
}

type callbackInfo struct {
	Next         uintptr
	Mode, Pad    uint32
	Callback     uintptr
	Data1, Data2 uintptr
}

type adapterInfo struct {
	Next                         uintptr
	Strings                      [8]uintptr // four views: vendor, architecture, device, description
	Backend, Kind, Vendor, Model uint32
}

type deviceDescriptor struct {
	_            [3]uintptr // chain and label
	featureCount uintptr
	features     *uint32
	limits       unsafe.Pointer
	_            [3]uintptr // default queue
	lost         callbackInfo
	_            uintptr
	onError      uintptr
	sink         capi.SinkID
	_            uintptr
}

const (
	spontaneous = 3 // WGPUCallbackMode_AllowSpontaneous
	success     = 1
)

// The features that are asked for where they are offered.
const (
	subgroup  = 0x30021
	shaderF16 = 0xA // lets the simulator's f16 be compared with a device's
)

// registerCallbacks runs once, since purego never frees a callback.
func (l *library) registerCallbacks() {
	l.onDevice = purego.NewCallback(func(status uint32, device api.Handle, message stringView, sink capi.SinkID, result *api.Handle) {
		if status != success {
			sink.Error(message.String())
			return
		}
		*result = device
	})
	l.onError = purego.NewCallback(func(_ uintptr, _ uint32, message stringView, sink capi.SinkID) {
		sink.Error(message.String())
	})
	l.onLost = purego.NewCallback(func(_ uintptr, _ uint32, message stringView, sink capi.SinkID) {
		sink.Lost(message.String())
	})
	l.onMap = purego.NewCallback(func(status uint32, _ stringView, ticket capi.Ticket) {
		ticket.Done(status == success)
	})
}

// spareArgs saves an allocation per call: SyscallN's arguments escape.
var spareArgs = sync.Pool{New: func() any { return new(capi.Args) }}

func (l *library) Call(proc capi.Proc, args capi.Args) uintptr {
	held := spareArgs.Get().(*capi.Args)
	*held = args
	result, _, _ := purego.SyscallN(l.procs[proc], held[:]...)
	spareArgs.Put(held)
	return result
}

func (l *library) CallWith(proc capi.Proc, object api.Handle, arg unsafe.Pointer) api.Handle {
	return api.Handle(l.Call(proc, capi.Args{uintptr(object), uintptr(arg)}))
}

func (l *library) NewInstance() api.Handle {
	var pins runtime.Pinner
	defer pins.Unpin()
	extras := &struct {
		chain           capi.Chain
		backends, flags uint64
		_               [7]uintptr
	}{chain: capi.Chain{Type: capi.InstanceExtras}, backends: capi.Backends, flags: capi.InstanceFlags}
	descriptor := &[4]unsafe.Pointer{unsafe.Pointer(capi.Pin(&pins, extras))}
	return api.Handle(l.Call(capi.CreateInstance, capi.Args{capi.Address(&pins, descriptor)}))
}

func (l *library) Describe(adapter api.Handle) api.AdapterInfo {
	var pins runtime.Pinner
	defer pins.Unpin()
	raw := new(adapterInfo)
	l.Call(capi.AdapterGetInfo, capi.Args{uintptr(adapter), capi.Address(&pins, raw)})
	defer l.freeInfo(*raw)
	names := (*[4]stringView)(unsafe.Pointer(&raw.Strings))
	return api.AdapterInfo{
		Name:      names[2].String(),
		Driver:    names[3].String(),
		Vendor:    raw.Vendor,
		Kind:      capi.KindOf(raw.Kind - 1),
		Backend:   capi.BackendOf(raw.Backend),
		Subgroups: l.offers(adapter, subgroup),
	}
}

func (l *library) offers(adapter api.Handle, feature uint32) bool {
	has, _, _ := purego.SyscallN(l.hasFeature, uintptr(adapter), uintptr(feature))
	return uint32(has) != 0
}

func (l *library) RequestDevice(adapter api.Handle, limits unsafe.Pointer, subgroups bool, sink capi.SinkID) api.Handle {
	descriptor := &deviceDescriptor{
		limits:  limits,
		lost:    callbackInfo{Mode: spontaneous, Callback: l.onLost, Data1: uintptr(sink)},
		onError: l.onError, // without one, any error aborts
		sink:    sink,
	}
	device := new(api.Handle)
	var pins runtime.Pinner
	defer pins.Unpin()
	var features []uint32
	if subgroups {
		features = append(features, subgroup)
	}
	if l.offers(adapter, shaderF16) {
		features = append(features, shaderF16)
	}
	if len(features) > 0 {
		descriptor.featureCount, descriptor.features = uintptr(len(features)), capi.Pin(&pins, &features[0])
	}
	// The callback runs before the request returns.
	l.requestDevice(adapter, capi.Pin(&pins, descriptor), callbackInfo{
		Mode: spontaneous, Callback: l.onDevice, Data1: uintptr(sink), Data2: capi.Address(&pins, device),
	})
	return *device
}

func (l *library) MapAsync(buffer api.Handle, mode api.Usage, bytes int, ticket capi.Ticket) {
	l.mapAsync(buffer, uint64(mode), 0, uintptr(bytes), callbackInfo{Mode: spontaneous, Callback: l.onMap, Data1: uintptr(ticket)})
}
