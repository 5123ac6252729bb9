package webgpu

import (
	"errors"
	"fmt"

	"github.com/lanesort/lanesort/internal/device"
)

// The runtimes answer some misuse by aborting the process, and a stale handle by
// writing to another buffer. So nothing reaches them unchecked.

var (
	errInvalid = errors.New("lanesort: invalid use of the device")
	errClosed  = errors.New("lanesort: the device is closed")
)

// A span is a device.Span that has been checked.
type span struct {
	buffer        *buffer
	offset, words int
}

func (d *Device) checkSpan(s device.Span) (span, error) {
	b, _ := s.Buffer.(*buffer)
	switch {
	case b == nil || b.owner != d:
		return span{}, errors.New("the buffer is missing or another device's")
	case b.handle == 0:
		return span{}, errors.New("the buffer was released")
	case s.Offset < 0 || s.Words < 0 || s.Offset > b.words-s.Words:
		return span{}, fmt.Errorf("%d words at %d lie outside a buffer of %d", s.Words, s.Offset, b.words)
	}
	return span{b, s.Offset, s.Words}, nil
}

func (d *Device) checkBinding(s device.Span) (span, error) {
	checked, err := d.checkSpan(s)
	switch limits := &d.info.Limits; {
	case err != nil:
	case s.Words == 0:
		err = errors.New("it is empty")
	case int64(s.Words) > limits.BindingBytes/4:
		err = fmt.Errorf("%d words exceed the limit of %d bytes", s.Words, limits.BindingBytes)
	case s.Offset%(limits.BindingAlign/4) != 0:
		err = fmt.Errorf("word %d is not at a multiple of %d bytes", s.Offset, limits.BindingAlign)
	}
	return checked, err
}

// checkStep returns a step's kernel, its bindings and its indirect grid, if any.
func (d *Device) checkStep(step *device.Step) (k *kernel, key groupKey, grid span, err error) {
	k, _ = step.Kernel.(*kernel)
	if k == nil || k.owner != d || k.pipeline == 0 {
		return nil, key, grid, errors.New("the kernel is missing, released or another device's")
	}
	if step.Indirect.Buffer != nil {
		grid, err = d.checkSpan(device.Span{Buffer: step.Indirect.Buffer, Offset: step.Indirect.Offset, Words: 3})
		if err != nil {
			return nil, key, grid, fmt.Errorf("%s: indirect grid: %w", k.name, err)
		}
	} else if step.Groups < 0 || step.Groups > d.info.Limits.DispatchGroups {
		return nil, key, grid, fmt.Errorf("%s: %d workgroups, where the limit is %d", k.name, step.Groups, d.info.Limits.DispatchGroups)
	}
	key.layout = k.layout
	for i, access := range k.bindings {
		if access == device.Unbound {
			continue
		}
		if key.spans[i], err = d.checkBinding(step.Bindings[i]); err != nil {
			return nil, key, grid, fmt.Errorf("%s: binding %d: %w", k.name, i+1, err)
		}
	}
	for i, access := range k.bindings {
		if access == device.ReadWrite && k.onlyReads(&key, grid, key.spans[i].buffer) {
			return nil, key, grid, fmt.Errorf("%s: binding %d writes a buffer that the step also uses read-only", k.name, i+1)
		}
	}
	return k, key, grid, nil
}

// onlyReads reports whether a step has a read-only use of b.
func (k *kernel) onlyReads(key *groupKey, grid span, b *buffer) bool {
	for i, access := range k.bindings {
		if access == device.Read && key.spans[i].buffer == b {
			return true
		}
	}
	return grid.buffer == b
}
