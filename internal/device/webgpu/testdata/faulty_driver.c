// A Vulkan driver for tests. It forwards to lavapipe, poses as a discrete GPU,
// and fails while one of these files exists in $FAULT_DIR:
//
//   memory   vkAllocateMemory is out of memory
//   buffers  vkCreateBuffer is out of memory
//   lost     every call below reports a lost device
//
// Each byte in the file lets one more call succeed. Nothing fails until a buffer
// of at least $FAULT_FROM_BYTES has been asked for.

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, DISCRETE_GPU = 2 };

typedef uintptr_t word;
typedef int32_t (*function)(word, word, word, word, word, word);
typedef void *(*resolver)(void *, const char *);

static void *lavapipe(const char *symbol) {
	return dlsym(dlopen(getenv("FAULT_REAL_DRIVER"), RTLD_NOW), symbol);
}

static uint64_t largest_buffer;

static int fails(const char *fault) {
	const char *from = getenv("FAULT_FROM_BYTES");
	if (fault == NULL || (from != NULL && largest_buffer < strtoull(from, NULL, 10))) return 0;
	char path[4096];
	snprintf(path, sizeof path, "%s/%s", getenv("FAULT_DIR"), fault);
	struct stat file;
	if (stat(path, &file) != 0) return 0;
	return file.st_size == 0 || truncate(path, file.st_size - 1) != 0;
}

#define FALLIBLE(X) \
	X(vkAllocateMemory, "memory") \
	X(vkCreateBuffer, "buffers") \
	X(vkAllocateCommandBuffers, NULL) \
	X(vkBeginCommandBuffer, NULL) \
	X(vkCreateComputePipelines, NULL) \
	X(vkQueueSubmit, NULL) \
	X(vkWaitSemaphores, NULL) \
	X(vkGetSemaphoreCounterValue, NULL)

static void note_buffer(word create_info) {
	uint64_t size = ((uint64_t *)create_info)[3];
	if (size > largest_buffer) largest_buffer = size;
}

#define WRAP(name, fault) \
	static function real_##name; \
	static int32_t name(word a, word b, word c, word d, word e, word f) { \
		if (strcmp(#name, "vkCreateBuffer") == 0) note_buffer(b); \
		if (fails("lost")) return DEVICE_LOST; \
		if (fails(fault)) return OUT_OF_DEVICE_MEMORY; \
		return real_##name(a, b, c, d, e, f); \
	}
FALLIBLE(WRAP)

static void (*real_vkGetPhysicalDeviceProperties)(void *, uint32_t *);
static void vkGetPhysicalDeviceProperties(void *device, uint32_t *properties) {
	real_vkGetPhysicalDeviceProperties(device, properties);
	properties[4] = DISCRETE_GPU;
}

#define INTERCEPT(name, ...) \
	if (real != NULL && (strcmp(symbol, #name) == 0 || strcmp(symbol, #name "KHR") == 0)) { \
		real_##name = real; \
		return name; \
	}

static resolver real_vkGetDeviceProcAddr;
static void *vkGetDeviceProcAddr(void *device, const char *symbol) {
	void *real = real_vkGetDeviceProcAddr(device, symbol);
	FALLIBLE(INTERCEPT)
	return real;
}

void *vk_icdGetInstanceProcAddr(void *instance, const char *symbol) {
	void *real = ((resolver)lavapipe("vk_icdGetInstanceProcAddr"))(instance, symbol);
	INTERCEPT(vkGetDeviceProcAddr)
	INTERCEPT(vkGetPhysicalDeviceProperties)
	return real;
}

int32_t vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
	return ((int32_t (*)(uint32_t *))lavapipe("vk_icdNegotiateLoaderICDInterfaceVersion"))(version);
}
