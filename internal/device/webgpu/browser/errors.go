//go:build js

package browser

import (
	"cmp"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/lanesort/lanesort/internal/device"
)

// A browser finds errors later, in another process, and goes on without the call
// that failed. So error scopes are always open, and no work is believed to be done
// until those around it have come back empty.

// filters are the kinds of error. The first one found is the cause of the rest.
var filters = []string{"out-of-memory", "internal", "validation"}

func (d *jsDevice) pushScopes() {
	for _, filter := range filters {
		d.value.Call("pushErrorScope", filter)
	}
}

// popScopes returns a promise that is fulfilled once report has been told what the
// scopes caught.
func (d *jsDevice) popScopes(report func(error)) js.Value {
	caught := make(array, len(filters))
	for i := range filters {
		caught[len(filters)-1-i] = d.value.Call("popErrorScope")
	}
	return then(all(caught), func(found js.Value, err error) {
		for i := 0; err == nil && i < len(filters); i++ {
			err = errorOf(found.Index(i), filters[i])
		}
		report(err)
	})
}

func errorOf(found js.Value, filter string) error {
	if !found.Truthy() {
		return nil
	}
	message := strings.Join(strings.Fields(found.Get("message").String()), " ")
	if filter == "out-of-memory" {
		return fmt.Errorf("%w: %s", device.ErrOutOfMemory, message)
	}
	return fmt.Errorf("lanesort: WebGPU: %s", message)
}

// attempt waits for the errors of what create calls. The device survives them.
func (d *jsDevice) attempt(create func()) (err error) {
	d.pushScopes()
	create()
	_, _ = await(d.popScopes(func(caught error) { err = caught })) // it is never rejected
	return cmp.Or(d.lost, err)
}

// verify returns a promise that is fulfilled once any earlier error has shown.
// Such an error means that a submit was dropped, and nobody can tell what the
// buffers hold since, so it gives up the device.
func (d *jsDevice) verify() js.Value {
	latest := d.popScopes(func(caught error) {
		if caught != nil {
			d.Lose(caught.Error())
		}
	})
	d.pushScopes()
	d.verified = then(all(array{d.verified, latest}), func(js.Value, error) {})
	return d.verified
}

// whenDone calls done once work is settled and verified.
func (d *jsDevice) whenDone(work js.Value, done func(error)) {
	finish := func(err error) {
		done(cmp.Or(d.lost, err))
		d.wake()
	}
	then(all(array{work, d.verify()}), func(_ js.Value, err error) {
		if err == nil {
			finish(nil)
			return
		}
		// A loss rejects the work first, and is announced only a round trip later.
		then(d.verify(), func(js.Value, error) { finish(err) })
	})
}

func (d *jsDevice) Lose(reason string) {
	d.lost = cmp.Or(d.lost, fmt.Errorf("%w: %s", device.ErrLost, reason))
	d.wake()
}

func (d *jsDevice) Err() error  { return d.lost }
func (d *jsDevice) Lost() error { return d.lost }
