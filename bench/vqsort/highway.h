//go:build vqsort

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum highway_type { HIGHWAY_U32, HIGHWAY_U64, HIGHWAY_I64, HIGHWAY_F32, HIGHWAY_F64, HIGHWAY_PAIR };

// Sorts batch neighbouring arrays of n keys, so that cgo's cost is paid once.
void highway_sort(enum highway_type type, void* keys, size_t n, size_t batch);

// Allows AVX-512 or stops at AVX2, and names the best target that is left.
const char* highway_restrict(int avx512);

#ifdef __cplusplus
}
#endif
