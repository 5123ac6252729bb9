//go:build vqsort

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum element { U32, U64, I64, F32, F64, PAIR };

// Sorts batch neighbouring arrays of n keys, so that cgo's cost is paid once.
void highway_sort(enum element type, void* keys, size_t n, size_t batch);

// Allows AVX-512 or stops at AVX2, and names the best target that is left.
const char* highway_restrict(int avx512);

// The same for IPS4o, which takes no pairs. It keeps the threads and buffers of its first call.
void ips4o_sort(enum element type, void* keys, size_t n, size_t batch, int threads);

#ifdef __cplusplus
}
#endif
