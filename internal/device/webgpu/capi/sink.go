package capi

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// A SinkID stands for a device in callbacks, since C may not keep a Go pointer.
// What is reported after the device has closed is dropped.
type SinkID uintptr

// A Ticket names one of a sink's api.MapSlots.
type Ticket uintptr

type sink struct {
	first atomic.Pointer[error] // later errors are mostly its consequences
	lost  atomic.Pointer[error]
	maps  [api.MapSlots]atomic.Int32
}

var (
	sinks    sync.Map // SinkID to *sink
	lastSink atomic.Uintptr
)

func newSink() (SinkID, *sink) {
	id, s := SinkID(lastSink.Add(1)), new(sink)
	sinks.Store(id, s)
	return id, s
}

func (id SinkID) sink() *sink {
	if s, ok := sinks.Load(id); ok {
		return s.(*sink)
	}
	return new(sink)
}

// Error reports an error. Its class is read from the message, because the
// runtimes file some losses and failed allocations under validation.
func (id SinkID) Error(message string) {
	message = strings.Join(strings.Fields(message), " ")
	var err error
	switch lower := strings.ToLower(message); {
	case strings.Contains(lower, "device is lost"), strings.Contains(lower, "device is invalid"):
		id.Lost(message)
		return
	case strings.Contains(lower, "not enough memory"), strings.Contains(lower, "out of memory"):
		err = fmt.Errorf("%w: %s", device.ErrOutOfMemory, message)
	default:
		err = fmt.Errorf("lanesort: WebGPU: %s", message)
	}
	id.sink().first.CompareAndSwap(nil, &err)
}

// Lost reports that the device is gone for good.
func (id SinkID) Lost(message string) {
	err := fmt.Errorf("%w: %s", device.ErrLost, strings.Join(strings.Fields(message), " "))
	id.sink().lost.CompareAndSwap(nil, &err)
}

// Done reports the end of a mapping.
func (t Ticket) Done(ok bool) {
	state := api.MapFailed
	if ok {
		state = api.Mapped
	}
	SinkID(t / api.MapSlots).sink().maps[t%api.MapSlots].Store(int32(state))
}
