package capi

import "unsafe"

// A Dispatch is one kernel launch.
type Dispatch struct {
	Pipeline, BindGroup Handle
	ParamOffset         uint32
	Groups              uint32
	Indirect            Handle // if not zero, holds the grid at IndirectOffset
	IndirectOffset      uintptr
}

// NewEncoder starts a command buffer.
func (d *Device) NewEncoder() (Handle, error) {
	return d.keep(d.call(DeviceCreateCommandEncoder, d.handle), CommandEncoderRelease)
}

// Finish consumes an encoder. A command buffer that it returns is safe to submit.
func (d *Device) Finish(encoder Handle) (Handle, error) {
	defer d.Release(CommandEncoderRelease, encoder)
	if err := d.Err(); err != nil {
		return 0, err
	}
	return d.keep(d.call(CommandEncoderFinish, encoder), CommandBufferRelease)
}

// Copy records a copy between buffers. Offsets count words.
func (d *Device) Copy(encoder, dst Handle, dstOffset int, src Handle, srcOffset, words int) {
	d.call(CommandEncoderCopyBufferToBuffer, encoder,
		uintptr(src), 4*uintptr(srcOffset), uintptr(dst), 4*uintptr(dstOffset), 4*uintptr(words))
}

// Pass records dispatches as one compute pass.
func (d *Device) Pass(encoder Handle, dispatches []Dispatch) {
	pass := d.call(CommandEncoderBeginComputePass, encoder)
	var pipeline Handle
	for _, next := range dispatches {
		if next.Pipeline != pipeline {
			pipeline = next.Pipeline
			d.call(ComputePassEncoderSetPipeline, pass, uintptr(pipeline))
		}
		d.dynamicOffset = next.ParamOffset
		d.call(ComputePassEncoderSetBindGroup, pass, 0, uintptr(next.BindGroup), 1, uintptr(unsafe.Pointer(&d.dynamicOffset)))
		if next.Indirect != 0 {
			d.call(ComputePassEncoderDispatchWorkgroupsIndirect, pass, uintptr(next.Indirect), next.IndirectOffset)
		} else {
			d.call(ComputePassEncoderDispatchWorkgroups, pass, uintptr(next.Groups), 1, 1)
		}
	}
	d.call(ComputePassEncoderEnd, pass)
	d.call(ComputePassEncoderRelease, pass)
}
