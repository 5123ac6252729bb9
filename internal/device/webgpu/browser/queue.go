//go:build js

package browser

import (
	"cmp"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/lanesort/lanesort/internal/device/webgpu/api"
	"github.com/lanesort/lanesort/internal/workers"
)

// longestPause is how long a wait may overlook the end of its context.
const longestPause = 20 * time.Millisecond

var uint8Array = js.Global().Get("Uint8Array")

func bytesOf(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 4*len(words))
}

func (d *jsDevice) Write(buffer api.Handle, offset int, words []uint32) error {
	data := uint8Array.New(4 * len(words))
	js.CopyBytesToJS(data, bytesOf(words))
	d.queue.Call("writeBuffer", d.objects[buffer], offset, data)
	return d.lost
}

func (d *jsDevice) Submit(commands []api.Handle) {
	list := make(array, len(commands))
	for i, handle := range commands {
		list[i] = d.take(handle)
	}
	d.queue.Call("submit", list)
	d.submitted++
	for _, buffer := range d.released {
		buffer.Call("destroy")
	}
	d.released = nil
}

func (d *jsDevice) Poll() (idle bool) {
	if submitted := d.submitted; d.finished < submitted && !d.polling {
		d.polling = true
		d.whenDone(d.queue.Call("onSubmittedWorkDone"), func(err error) {
			if err != nil {
				d.Lose(err.Error())
			}
			d.finished, d.polling = submitted, false
		})
	}
	return d.finished == d.submitted
}

// Pause always blocks, since nothing can finish until the event loop runs.
func (d *jsDevice) Pause(bool) {
	select {
	case <-d.news:
	case <-time.After(longestPause):
	}
}

func (d *jsDevice) wake() {
	select {
	case d.news <- struct{}{}:
	default:
	}
}

// A mapping is a copy of a mapped range, which itself lies outside Go's memory.
type mapping struct {
	workers.Buffer[uint32]
	target js.Value // takes the copy at the end, if it was mapped for writing
}

func (d *jsDevice) Map(slot int, buffer api.Handle, mode api.Usage, words int) {
	state := new(api.MapPending) // its own, since an abandoned mapping ends after the slot is reused
	d.slots[slot] = state
	d.whenDone(d.objects[buffer].Call("mapAsync", uint32(mode), 0, 4*words), func(err error) {
		if *state = api.Mapped; err != nil {
			*state = api.MapFailed
		}
	})
}

func (d *jsDevice) MapState(slot int) api.MapState { return *d.slots[slot] }

func (d *jsDevice) MappedWords(buffer api.Handle, mode api.Usage, words int) ([]uint32, error) {
	memory, err := try(d.objects[buffer], "getMappedRange", 0, 4*words)
	if err != nil {
		_, _ = await(d.verify()) // time for a loss to be announced
		return nil, cmp.Or(d.lost, err)
	}
	m := mapping{Buffer: workers.Borrow[uint32](workers.Default(), words)}
	if mode == api.MapWrite {
		m.target = uint8Array.New(memory)
	} else {
		js.CopyBytesToGo(bytesOf(m.Words), uint8Array.New(memory))
	}
	d.mapped[buffer] = m
	return m.Words, nil
}

func (d *jsDevice) Unmap(buffer api.Handle) {
	m := d.mapped[buffer]
	// A loss can take the range away, and then the copy would throw.
	if m.target.Truthy() && m.target.Length() > 0 {
		js.CopyBytesToJS(m.target, bytesOf(m.Words))
	}
	m.Release()
	delete(d.mapped, buffer)
	d.objects[buffer].Call("unmap")
}
