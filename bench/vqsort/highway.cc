//go:build vqsort

#include "peers.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

namespace {

template <typename T>
void SortEach(void* keys, size_t n, size_t batch) {
  for (size_t i = 0; i < batch; i++) {
    hwy::VQSort(static_cast<T*>(keys) + i * n, n, hwy::SortAscending());
  }
}

}  // namespace

void highway_sort(enum element type, void* keys, size_t n, size_t batch) {
  switch (type) {
    case U32: return SortEach<uint32_t>(keys, n, batch);
    case U64: return SortEach<uint64_t>(keys, n, batch);
    case I64: return SortEach<int64_t>(keys, n, batch);
    case F32: return SortEach<float>(keys, n, batch);
    case F64: return SortEach<double>(keys, n, batch);
    case PAIR: return SortEach<hwy::K32V32>(keys, n, batch);
  }
}

const char* highway_restrict(int avx512) {
  // Better targets have lower bits.
  hwy::DisableTargets(avx512 ? 0 : HWY_AVX2 - 1);
  const int64_t targets = hwy::SupportedTargets();
  hwy::GetChosenTarget().Update(targets);
  return hwy::TargetName(targets & -targets);
}
