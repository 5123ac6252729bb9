//go:build cgo && (linux || darwin || windows) && (amd64 || arm64)

// The calls that take callbacks. The module's headers are not on an importer's
// include path, so the few declarations needed are repeated here.

#include "_cgo_export.h"

typedef void (*message_callback)(uint32_t kind, char *message, uintptr_t sink);

uintptr_t wgpuCreateInstance(void *descriptor);
void wgpuAdapterRequestDevice(uintptr_t adapter, void *descriptor, void (*)(uint32_t, uintptr_t, char *, void *), void *);
void wgpuBufferMapAsync(uintptr_t buffer, uint32_t mode, size_t offset, size_t bytes, void (*)(uint32_t, uintptr_t), uintptr_t);
void wgpuDevicePushErrorScope(uintptr_t device, uint32_t filter);
void wgpuDevicePopErrorScope(uintptr_t device, message_callback, uintptr_t sink);

enum { SUCCESS = 0, NO_ERROR_TYPE = 0, FILTER_VALIDATION = 0, FILTER_OUT_OF_MEMORY = 1 };

uintptr_t lanesort_call(uintptr_t proc, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f) {
	return ((uintptr_t (*)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t))proc)(a, b, c, d, e, f);
}

_Thread_local int lanesort_creating; // for zeroing_windows.c

uintptr_t lanesort_call_with(uintptr_t proc, uintptr_t object, void *arg) {
	lanesort_creating = 1;
	uintptr_t result = ((uintptr_t (*)(uintptr_t, void *))proc)(object, arg);
	lanesort_creating = 0;
	return result;
}

uintptr_t lanesort_new_instance(uint32_t type, uint32_t backends, uint32_t flags) {
	struct {
		struct { void *next; uint32_t type; } chain;
		uint32_t backends, flags, dx12_compiler, gles_version;
		char *dxil_path, *dxc_path;
	} extras = {.chain.type = type, .backends = backends, .flags = flags};
	void *descriptor = &extras;
	return wgpuCreateInstance(&descriptor);
}

static void on_error(uint32_t type, char *message, uintptr_t sink) {
	if (type != NO_ERROR_TYPE) lanesortError(sink, message);
}

static void on_lost(uint32_t reason, char *message, uintptr_t sink) { lanesortLost(sink, message); }

static void on_map(uint32_t status, uintptr_t ticket) { lanesortMapped(ticket, status == SUCCESS); }

typedef struct { uintptr_t sink, device; } request;

static void on_device(uint32_t status, uintptr_t device, char *message, void *data) {
	request *r = data;
	if (status == SUCCESS) r->device = device;
	else lanesortError(r->sink, message);
}

uintptr_t lanesort_request_device(uintptr_t adapter, void *limits, uintptr_t sink) {
	struct {
		void *next, *label;
		size_t feature_count;
		void *features, *limits, *queue_next, *queue_label;
		message_callback lost;
		uintptr_t lost_sink;
		void *error_next;
		message_callback error;
		uintptr_t error_sink;
	} descriptor = {.limits = limits, .lost = on_lost, .lost_sink = sink, .error = on_error, .error_sink = sink};
	request r = {.sink = sink};
	wgpuAdapterRequestDevice(adapter, &descriptor, on_device, &r); // calls back before it returns
	return r.device;
}

void lanesort_map(uintptr_t buffer, uint32_t mode, size_t bytes, uintptr_t ticket) {
	wgpuBufferMapAsync(buffer, mode, 0, bytes, on_map, ticket);
}

void lanesort_push_scopes(uintptr_t device) {
	wgpuDevicePushErrorScope(device, FILTER_VALIDATION);
	wgpuDevicePushErrorScope(device, FILTER_OUT_OF_MEMORY);
}

void lanesort_pop_scopes(uintptr_t device, uintptr_t sink) {
	wgpuDevicePopErrorScope(device, on_error, sink);
	wgpuDevicePopErrorScope(device, on_error, sink);
}
