package webgpu

import (
	"slices"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/internal/device/webgpu/api"
)

// maxCachedGroups bounds the cache when spans keep changing, as with sorts of
// many sizes.
const maxCachedGroups = 4096

// A groupKey identifies a bind group. Kernels with the same layout share them.
type groupKey struct {
	layout api.Handle
	spans  [device.MaxBindings]span
}

func (d *Device) bindGroup(key *groupKey) (api.Handle, error) {
	if group, ok := d.groups[*key]; ok {
		return group, nil
	}
	entries := []api.Binding{{Buffer: d.params.buffer, Bytes: uint64(api.ParamBytes)}}
	for i, s := range key.spans {
		if s.buffer != nil {
			entries = append(entries, api.Binding{
				Index: uint32(i + 1), Buffer: s.buffer.handle, Offset: 4 * uint64(s.offset), Bytes: 4 * uint64(s.words),
			})
		}
	}
	group, err := d.c.NewBindGroup(key.layout, entries)
	if err == nil {
		d.groups[*key] = group
	}
	return group, err
}

// dropGroupsOf releases the bind groups that would keep b's memory alive.
func (d *Device) dropGroupsOf(b *buffer) {
	for key, group := range d.groups {
		if slices.ContainsFunc(key.spans[:], func(s span) bool { return s.buffer == b }) {
			d.c.Release(api.BindGroup, group)
			delete(d.groups, key)
		}
	}
}

func (d *Device) dropGroups() {
	for _, group := range d.groups {
		d.c.Release(api.BindGroup, group)
	}
	clear(d.groups)
}
