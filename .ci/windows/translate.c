// translate FILE...: has the bundled wgpu make a D3D12 pipeline of each WGSL file,
// and keeps the HLSL that save_hlsl.c catches as FILE.hlsl.
#include <stdio.h>
#include <stdlib.h>
#include <wgpu.h>

_Thread_local int lanesort_creating = 1;  // see zeroing_windows.c

static void keep(int status, void *object, const char *message, void *to) {
  if (!(*(void **)to = object)) {
    fprintf(stderr, "no D3D12 device (%d): %s\n", status, message);
    exit(1);
  }
}

static char last_error[1 << 14];

static void note(WGPUErrorType type, const char *message, void *unused) {
  if (!*last_error) snprintf(last_error, sizeof last_error, "%s", message);
}

static WGPUDevice open_device(void) {
  WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras, .backends = WGPUInstanceBackend_DX12,
                               .dx12ShaderCompiler = WGPUDx12Compiler_Fxc};
  WGPUInstance instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){&extras.chain});
  WGPUAdapter adapter;
  wgpuInstanceRequestAdapter(instance, NULL, (WGPUInstanceRequestAdapterCallback)keep, &adapter);
  WGPUSupportedLimits supported = {0};
  wgpuAdapterGetLimits(adapter, &supported);
  WGPUDevice device;
  WGPUDeviceDescriptor wanted = {.requiredLimits = &(WGPURequiredLimits){.limits = supported.limits},
                                 .uncapturedErrorCallbackInfo.callback = note};
  wgpuAdapterRequestDevice(adapter, &wanted, (WGPUAdapterRequestDeviceCallback)keep, &device);
  return device;
}

int main(int argc, char **argv) {
  WGPUDevice device = open_device();
  int status = 0;
  for (int i = 1; i < argc; i++) {
    static char source[1 << 20], target[1024];
    FILE *file = fopen(argv[i], "rb");
    source[fread(source, 1, sizeof source - 1, file)] = *last_error = 0;
    fclose(file);
    WGPUShaderModuleWGSLDescriptor wgsl = {.chain.sType = WGPUSType_ShaderModuleWGSLDescriptor, .code = source};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(device, &(WGPUShaderModuleDescriptor){&wgsl.chain});
    wgpuDeviceCreateComputePipeline(device, &(WGPUComputePipelineDescriptor){.compute = {.module = module, .entryPoint = "main"}});
    snprintf(target, sizeof target, "%s.hlsl", argv[i]);
    if (rename("saved.hlsl", target) != 0) {
      printf("%s: FAILED before FXC\n%s\n", argv[i], last_error);
      status = 1;
    }
  }
  return status;
}
