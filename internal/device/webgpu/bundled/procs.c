//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

#include <string.h>

// The functions of capi.Symbols. A static archive cannot be searched at run time.
#define PROCS(X) \
	X(AdapterGetInfo) X(AdapterGetLimits) X(AdapterRelease) X(BindGroupLayoutRelease) \
	X(BindGroupRelease) X(BufferGetConstMappedRange) X(BufferGetMappedRange) X(BufferRelease) \
	X(BufferUnmap) X(CommandBufferRelease) X(CommandEncoderBeginComputePass) \
	X(CommandEncoderCopyBufferToBuffer) X(CommandEncoderFinish) X(CommandEncoderRelease) \
	X(ComputePassEncoderDispatchWorkgroups) X(ComputePassEncoderDispatchWorkgroupsIndirect) \
	X(ComputePassEncoderEnd) X(ComputePassEncoderRelease) X(ComputePassEncoderSetBindGroup) \
	X(ComputePassEncoderSetPipeline) X(ComputePipelineRelease) X(CreateInstance) \
	X(DeviceCreateBindGroup) X(DeviceCreateBindGroupLayout) X(DeviceCreateBuffer) \
	X(DeviceCreateCommandEncoder) X(DeviceCreateComputePipeline) X(DeviceCreatePipelineLayout) \
	X(DeviceCreateShaderModule) X(DeviceGetLimits) X(DeviceGetQueue) X(DevicePoll) \
	X(DeviceRelease) X(InstanceEnumerateAdapters) X(PipelineLayoutRelease) X(QueueRelease) \
	X(QueueSubmit) X(QueueWriteBuffer) X(ShaderModuleRelease)

#define DECLARE(name) void wgpu##name(void);
PROCS(DECLARE)

void *lanesort_lookup(const char *symbol) {
#define MATCH(name) if (strcmp(symbol, "wgpu" #name) == 0) return (void *)wgpu##name;
	PROCS(MATCH)
	return NULL;
}
