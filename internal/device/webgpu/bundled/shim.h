#include <stdint.h>
#include <stdlib.h>

typedef struct {
	void *next;
	char *vendor, *architecture, *device, *description;
	uint32_t backend, kind, vendor_id, device_id;
} lanesort_adapter_info;

void wgpuAdapterGetInfo(uintptr_t adapter, lanesort_adapter_info *info);
void wgpuAdapterInfoFreeMembers(lanesort_adapter_info info);

void wgpuBufferReference(uintptr_t buffer);
void wgpuDeviceReference(uintptr_t device);

void *lanesort_lookup(const char *symbol);
uintptr_t lanesort_call(uintptr_t proc, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);
uintptr_t lanesort_call_with(uintptr_t proc, uintptr_t object, void *arg);
uintptr_t lanesort_new_instance(uint32_t type, uint32_t backends, uint32_t flags);
uintptr_t lanesort_request_device(uintptr_t adapter, void *limits, uintptr_t sink);
void lanesort_map(uintptr_t buffer, uint32_t mode, size_t bytes, uintptr_t ticket);
void lanesort_push_scopes(uintptr_t device);
void lanesort_pop_scopes(uintptr_t device, uintptr_t sink);
