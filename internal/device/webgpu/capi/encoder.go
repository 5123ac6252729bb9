package capi

import "github.com/lanesort/lanesort/internal/device/webgpu/api"

func (d *cDevice) NewEncoder() (api.Handle, error) {
	return d.keep(d.call(DeviceCreateCommandEncoder, d.handle), CommandEncoderRelease)
}

func (d *cDevice) Finish(encoder api.Handle) (api.Handle, error) {
	defer d.release(CommandEncoderRelease, encoder)
	if err := d.Err(); err != nil {
		return 0, err
	}
	return d.keep(d.call(CommandEncoderFinish, encoder), CommandBufferRelease)
}

func (d *cDevice) Copy(encoder, dst api.Handle, dstOffset int, src api.Handle, srcOffset, words int) {
	d.call(CommandEncoderCopyBufferToBuffer, encoder,
		uintptr(src), 4*uintptr(srcOffset), uintptr(dst), 4*uintptr(dstOffset), 4*uintptr(words))
}

func (d *cDevice) Pass(encoder api.Handle, dispatches []api.Dispatch) {
	defer d.pins.Unpin()
	dynamicOffset := Address(&d.pins, d.dynamicOffset)
	pass := d.call(CommandEncoderBeginComputePass, encoder)
	var pipeline api.Handle
	for _, next := range dispatches {
		if next.Pipeline != pipeline {
			pipeline = next.Pipeline
			d.call(ComputePassEncoderSetPipeline, pass, uintptr(pipeline))
		}
		*d.dynamicOffset = next.ParamOffset
		d.call(ComputePassEncoderSetBindGroup, pass, 0, uintptr(next.BindGroup), 1, dynamicOffset)
		if next.Indirect != 0 {
			d.call(ComputePassEncoderDispatchWorkgroupsIndirect, pass, uintptr(next.Indirect), next.IndirectOffset)
		} else {
			d.call(ComputePassEncoderDispatchWorkgroups, pass, uintptr(next.Groups), 1, 1)
		}
	}
	d.call(ComputePassEncoderEnd, pass)
	d.call(ComputePassEncoderRelease, pass)
}
