#include <cub/device/device_merge_sort.cuh>

#include "harness.cuh"

struct Less {
  template <class K>
  __device__ bool operator()(K a, K b) const { return a < b; }
};

template <class K>
Result merge(const Row& row) {
  Keys<K> keys(row);
  Sized sort([&](void* temporary, size_t& bytes) {
    return cub::DeviceMergeSort::StableSortKeys(temporary, bytes, keys.live.data, row.n, Less{});
  });
  Result result = measure(keys.checksum, [&] { keys.restore(); }, std::ref(sort));
  keys.require_sorted(keys.live.data);
  return result;
}

template Result merge<float>(const Row&);
template Result merge<i64>(const Row&);
