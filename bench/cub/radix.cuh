#pragma once

#include <cub/device/device_radix_sort.cuh>

#include "harness.cuh"

template <class K>
struct RadixKeys : CubTask<K> {
  using CubTask<K>::CubTask;
  cudaError_t call(void* storage, size_t& bytes) override {
    cub::DoubleBuffer<K> keys(this->live.data, this->spare.data);
    cudaError_t error = cub::DeviceRadixSort::SortKeys(storage, bytes, keys, this->input.n, 0, this->bits);
    this->result = keys.Current();
    return error;
  }
};

template <class V>
__global__ void number(V* values, u64 n) {
  FOR_EACH(i, n) values[i] = i;
}

template <class K, class V>
struct RadixPairs : CubTask<K> {
  DeviceArray<V> indices, live_values, spare_values;
  explicit RadixPairs(Input in) : CubTask<K>(in), indices(in.n), live_values(in.n), spare_values(in.n) {
    number<<<1024, 256>>>(indices.data, in.n);
  }
  void restore() override {
    CubTask<K>::restore();
    live_values.copy_from(indices.data);
  }
  cudaError_t call(void* storage, size_t& bytes) override {
    cub::DoubleBuffer<K> keys(this->live.data, this->spare.data);
    cub::DoubleBuffer<V> values(live_values.data, spare_values.data);
    cudaError_t error = cub::DeviceRadixSort::SortPairs(storage, bytes, keys, values, this->input.n);
    this->result = keys.Current();
    return error;
  }
};

// From the host's memory and back, with the device's already allocated.
template <class K, Memory memory>
struct RoundTrip : RadixKeys<K> {
  void* host;
  explicit RoundTrip(Input in) : RadixKeys<K>(in) {
    if (memory == Memory::pinned) check(cudaMallocHost(&host, this->live.bytes));
    else host = operator new(this->live.bytes);
  }
  ~RoundTrip() {
    if (memory == Memory::pinned) cudaFreeHost(host);
    else operator delete(host);
  }
  void download(const void* from) { check(cudaMemcpy(host, from, this->live.bytes, cudaMemcpyDeviceToHost)); }
  void restore() override { download(this->input.keys); }
  void sort() override {
    this->live.copy_from(host);
    RadixKeys<K>::sort();
    download(this->result);
  }
};

template <class K, int bits>
NewTask radix_keys(Input input) {
  auto task = std::make_unique<RadixKeys<K>>(input);
  task->bits = bits;
  return task;
}

template <class K, class V>
NewTask radix_pairs(Input input) { return std::make_unique<RadixPairs<K, V>>(input); }

template <class K, Memory memory>
NewTask radix_from_host(Input input) { return std::make_unique<RoundTrip<K, memory>>(input); }
