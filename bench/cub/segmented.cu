#include <cub/device/device_segmented_sort.cuh>

#include "harness.cuh"

template <class K>
Result segmented(const Row& row) {
  Keys<K> keys(row);
  int slices = row.n / row.length;
  std::vector<int> starts(slices + 1);
  for (int i = 0; i <= slices; i++) starts[i] = i * row.length;
  DeviceArray<int> offsets(starts.size());
  check(cudaMemcpy(offsets.data, starts.data(), offsets.bytes, cudaMemcpyHostToDevice));

  cub::DoubleBuffer<K> buffers;
  Sized sort([&](void* temporary, size_t& bytes) {
    buffers = {keys.live.data, keys.spare.data};
    return cub::DeviceSegmentedSort::SortKeys(temporary, bytes, buffers, row.n, slices, offsets.data, offsets.data + 1);
  });
  Result result = measure(keys.checksum, [&] { keys.restore(); }, std::ref(sort));
  keys.require_sorted(buffers.Current());
  return result;
}

template Result segmented<u32>(const Row&);
template Result segmented<float>(const Row&);
