package webgpu

import "github.com/lanesort/lanesort/internal/device/webgpu/api"

// A command buffer runs only once, and recording a sort takes the host as long as
// the GPU takes for millions of keys. So while the host waits for a sort that
// repeated the one before, it records the repeated dispatches once more.
type prerecording struct {
	latest   []api.Dispatch // of the latest Run
	repeated int            // how many of its last dispatches also ended the Run before
	commands api.Handle     // those dispatches, if they have been recorded
}

// takePrerecorded notes the dispatches of a Run. If their end is recorded already, it returns
// those commands, and the dispatches that must go before them.
func (d *Device) takePrerecorded(dispatches []api.Dispatch) (before []api.Dispatch, commands api.Handle) {
	p := &d.prerecording
	shared := 0
	for shared < min(len(dispatches), len(p.latest)) && dispatches[len(dispatches)-1-shared] == p.latest[len(p.latest)-1-shared] {
		shared++
	}
	before = dispatches
	if p.commands != 0 && shared >= p.repeated {
		before, commands, p.commands = dispatches[:len(dispatches)-p.repeated], p.commands, 0
	}
	d.dropPrerecording()
	p.latest, p.repeated = append(p.latest, dispatches...), shared
	return before, commands
}

// prerecord fills a wait. It is only a guess, so if it fails nothing has.
func (d *Device) prerecord() {
	if p := &d.prerecording; p.commands == 0 && p.repeated > 0 {
		p.commands, _ = d.record(p.latest[len(p.latest)-p.repeated:])
	}
}

// dropPrerecording must follow any release of what a dispatch names, since the
// handle may come back as another object's.
func (d *Device) dropPrerecording() {
	d.c.Release(api.CommandBuffer, d.prerecording.commands)
	d.prerecording = prerecording{latest: d.prerecording.latest[:0]}
}
