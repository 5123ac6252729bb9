//go:build vqsort

#include <cstdint>
#include <cstdlib>
#include <ips4o.hpp>

#include "peers.h"

namespace {

template <typename T>
void SortEach(void* keys, size_t n, size_t batch, int threads) {
  static auto sorter = ips4o::parallel::make_sorter<T*>(threads);
  for (T* first = static_cast<T*>(keys); batch > 0; batch--, first += n) {
    sorter(first, first + n);
  }
}

}  // namespace

void ips4o_sort(enum element type, void* keys, size_t n, size_t batch, int threads) {
  switch (type) {
    case U32: return SortEach<uint32_t>(keys, n, batch, threads);
    case U64: return SortEach<uint64_t>(keys, n, batch, threads);
    case I64: return SortEach<int64_t>(keys, n, batch, threads);
    case F32: return SortEach<float>(keys, n, batch, threads);
    case F64: return SortEach<double>(keys, n, batch, threads);
    case PAIR: std::abort();
  }
}
