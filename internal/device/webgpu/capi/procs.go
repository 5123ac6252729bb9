package capi

// A Proc is a C function that both runtimes declare alike, and whose arguments
// and result all fit integer registers.
type Proc int

// Each is named as in C, less the prefix "wgpu".
const (
	AdapterGetInfo Proc = iota
	AdapterGetLimits
	AdapterRelease
	BindGroupLayoutRelease
	BindGroupRelease
	BufferGetConstMappedRange
	BufferGetMappedRange
	BufferRelease
	BufferUnmap
	CommandBufferRelease
	CommandEncoderBeginComputePass
	CommandEncoderCopyBufferToBuffer
	CommandEncoderFinish
	CommandEncoderRelease
	ComputePassEncoderDispatchWorkgroups
	ComputePassEncoderDispatchWorkgroupsIndirect
	ComputePassEncoderEnd
	ComputePassEncoderRelease
	ComputePassEncoderSetBindGroup
	ComputePassEncoderSetPipeline
	ComputePipelineRelease
	CreateInstance
	DeviceCreateBindGroup
	DeviceCreateBindGroupLayout
	DeviceCreateBuffer
	DeviceCreateCommandEncoder
	DeviceCreateComputePipeline
	DeviceCreatePipelineLayout
	DeviceCreateShaderModule
	DeviceGetLimits
	DeviceGetQueue
	DevicePoll
	DeviceRelease
	InstanceEnumerateAdapters
	PipelineLayoutRelease
	QueueRelease
	QueueSubmit
	QueueWriteBuffer
	ShaderModuleRelease
)

// Symbols holds the C name of each Proc.
var Symbols = [...]string{
	AdapterGetInfo:                               "wgpuAdapterGetInfo",
	AdapterGetLimits:                             "wgpuAdapterGetLimits",
	AdapterRelease:                               "wgpuAdapterRelease",
	BindGroupLayoutRelease:                       "wgpuBindGroupLayoutRelease",
	BindGroupRelease:                             "wgpuBindGroupRelease",
	BufferGetConstMappedRange:                    "wgpuBufferGetConstMappedRange",
	BufferGetMappedRange:                         "wgpuBufferGetMappedRange",
	BufferRelease:                                "wgpuBufferRelease",
	BufferUnmap:                                  "wgpuBufferUnmap",
	CommandBufferRelease:                         "wgpuCommandBufferRelease",
	CommandEncoderBeginComputePass:               "wgpuCommandEncoderBeginComputePass",
	CommandEncoderCopyBufferToBuffer:             "wgpuCommandEncoderCopyBufferToBuffer",
	CommandEncoderFinish:                         "wgpuCommandEncoderFinish",
	CommandEncoderRelease:                        "wgpuCommandEncoderRelease",
	ComputePassEncoderDispatchWorkgroups:         "wgpuComputePassEncoderDispatchWorkgroups",
	ComputePassEncoderDispatchWorkgroupsIndirect: "wgpuComputePassEncoderDispatchWorkgroupsIndirect",
	ComputePassEncoderEnd:                        "wgpuComputePassEncoderEnd",
	ComputePassEncoderRelease:                    "wgpuComputePassEncoderRelease",
	ComputePassEncoderSetBindGroup:               "wgpuComputePassEncoderSetBindGroup",
	ComputePassEncoderSetPipeline:                "wgpuComputePassEncoderSetPipeline",
	ComputePipelineRelease:                       "wgpuComputePipelineRelease",
	CreateInstance:                               "wgpuCreateInstance",
	DeviceCreateBindGroup:                        "wgpuDeviceCreateBindGroup",
	DeviceCreateBindGroupLayout:                  "wgpuDeviceCreateBindGroupLayout",
	DeviceCreateBuffer:                           "wgpuDeviceCreateBuffer",
	DeviceCreateCommandEncoder:                   "wgpuDeviceCreateCommandEncoder",
	DeviceCreateComputePipeline:                  "wgpuDeviceCreateComputePipeline",
	DeviceCreatePipelineLayout:                   "wgpuDeviceCreatePipelineLayout",
	DeviceCreateShaderModule:                     "wgpuDeviceCreateShaderModule",
	DeviceGetLimits:                              "wgpuDeviceGetLimits",
	DeviceGetQueue:                               "wgpuDeviceGetQueue",
	DevicePoll:                                   "wgpuDevicePoll",
	DeviceRelease:                                "wgpuDeviceRelease",
	InstanceEnumerateAdapters:                    "wgpuInstanceEnumerateAdapters",
	PipelineLayoutRelease:                        "wgpuPipelineLayoutRelease",
	QueueRelease:                                 "wgpuQueueRelease",
	QueueSubmit:                                  "wgpuQueueSubmit",
	QueueWriteBuffer:                             "wgpuQueueWriteBuffer",
	ShaderModuleRelease:                          "wgpuShaderModuleRelease",
}
