package capi

// A Proc is a C function that both runtimes declare alike, and whose arguments
// and result all fit integer registers. It is an index into Symbols.
type Proc int

// Symbols holds the C name of each Proc.
var Symbols []string

func declare(name string) Proc {
	Symbols = append(Symbols, "wgpu"+name)
	return Proc(len(Symbols) - 1)
}

// Each is named as in C, less the prefix "wgpu".
var (
	AdapterGetInfo                               = declare("AdapterGetInfo")
	AdapterGetLimits                             = declare("AdapterGetLimits")
	AdapterRelease                               = declare("AdapterRelease")
	BindGroupLayoutRelease                       = declare("BindGroupLayoutRelease")
	BindGroupRelease                             = declare("BindGroupRelease")
	BufferGetConstMappedRange                    = declare("BufferGetConstMappedRange")
	BufferGetMappedRange                         = declare("BufferGetMappedRange")
	BufferRelease                                = declare("BufferRelease")
	BufferUnmap                                  = declare("BufferUnmap")
	CommandBufferRelease                         = declare("CommandBufferRelease")
	CommandEncoderBeginComputePass               = declare("CommandEncoderBeginComputePass")
	CommandEncoderCopyBufferToBuffer             = declare("CommandEncoderCopyBufferToBuffer")
	CommandEncoderFinish                         = declare("CommandEncoderFinish")
	CommandEncoderRelease                        = declare("CommandEncoderRelease")
	ComputePassEncoderDispatchWorkgroups         = declare("ComputePassEncoderDispatchWorkgroups")
	ComputePassEncoderDispatchWorkgroupsIndirect = declare("ComputePassEncoderDispatchWorkgroupsIndirect")
	ComputePassEncoderEnd                        = declare("ComputePassEncoderEnd")
	ComputePassEncoderRelease                    = declare("ComputePassEncoderRelease")
	ComputePassEncoderSetBindGroup               = declare("ComputePassEncoderSetBindGroup")
	ComputePassEncoderSetPipeline                = declare("ComputePassEncoderSetPipeline")
	ComputePipelineRelease                       = declare("ComputePipelineRelease")
	CreateInstance                               = declare("CreateInstance")
	DeviceCreateBindGroup                        = declare("DeviceCreateBindGroup")
	DeviceCreateBindGroupLayout                  = declare("DeviceCreateBindGroupLayout")
	DeviceCreateBuffer                           = declare("DeviceCreateBuffer")
	DeviceCreateCommandEncoder                   = declare("DeviceCreateCommandEncoder")
	DeviceCreateComputePipeline                  = declare("DeviceCreateComputePipeline")
	DeviceCreatePipelineLayout                   = declare("DeviceCreatePipelineLayout")
	DeviceCreateShaderModule                     = declare("DeviceCreateShaderModule")
	DeviceGetLimits                              = declare("DeviceGetLimits")
	DeviceGetQueue                               = declare("DeviceGetQueue")
	DevicePoll                                   = declare("DevicePoll")
	DeviceRelease                                = declare("DeviceRelease")
	InstanceEnumerateAdapters                    = declare("InstanceEnumerateAdapters")
	PipelineLayoutRelease                        = declare("PipelineLayoutRelease")
	QueueRelease                                 = declare("QueueRelease")
	QueueSubmit                                  = declare("QueueSubmit")
	QueueWriteBuffer                             = declare("QueueWriteBuffer")
	ShaderModuleRelease                          = declare("ShaderModuleRelease")
)
