// DeviceRadixSort in its fastest form, which may leave the result in either buffer.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "harness.cuh"

template <class K>
Sized sort_keys(Keys<K>& keys, cub::DoubleBuffer<K>& buffers, int bits) {
  return Sized([&keys, &buffers, bits](void* temporary, size_t& bytes) {
    buffers = {keys.live.data, keys.spare.data};
    return cub::DeviceRadixSort::SortKeys(temporary, bytes, buffers, keys.row.n, 0, bits);
  });
}

template <class K>
Result radix_keys(const Row& row, int bits) {
  Keys<K> keys(row);
  cub::DoubleBuffer<K> buffers;
  Sized sort = sort_keys(keys, buffers, bits);
  Result result = measure(keys.checksum, [&] { keys.restore(); }, std::ref(sort));
  keys.require_sorted(buffers.Current(), bits);
  return result;
}

// From ordinary host memory and back, with the device's memory already allocated.
template <class K>
Result radix_from_host(const Row& row) {
  Keys<K> keys(row);
  cub::DoubleBuffer<K> buffers;
  Sized sort = sort_keys(keys, buffers, 8 * sizeof(K));
  std::vector<K> host(row.n);
  auto download = [&](const K* from) { check(cudaMemcpy(host.data(), from, keys.live.bytes, cudaMemcpyDeviceToHost)); };
  double seconds = latency([&] { download(keys.input.data); },
                           [&] {
                             check(cudaMemcpy(keys.live.data, host.data(), keys.live.bytes, cudaMemcpyHostToDevice));
                             sort();
                             download(buffers.Current());
                           });
  keys.require_sorted(buffers.Current());
  return {seconds, seconds, keys.checksum};
}

template <class K>
Result radix_pairs(const Row& row) {
  Keys<K> keys(row);
  DeviceArray<u32> input(row.n), live(row.n), spare(row.n);
  cub::DoubleBuffer<K> buffers;
  Sized sort([&](void* temporary, size_t& bytes) {
    buffers = {keys.live.data, keys.spare.data};
    cub::DoubleBuffer<u32> values(live.data, spare.data);
    return cub::DeviceRadixSort::SortPairs(temporary, bytes, buffers, values, row.n);
  });
  auto restore = [&] {
    keys.restore();
    live.copy_from(input);
  };
  Result result = measure(keys.checksum, restore, std::ref(sort));
  keys.require_sorted(buffers.Current());
  return result;
}
