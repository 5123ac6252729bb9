#include <cub/device/device_segmented_sort.cuh>
#include <vector>

#include "harness.cuh"

template <class K>
struct Segmented : CubTask<K> {
  int slices;
  DeviceArray<int> offsets;
  explicit Segmented(Input in) : CubTask<K>(in), slices(in.n / in.length), offsets(slices + 1) {
    std::vector<int> starts(slices + 1);
    for (int i = 0; i <= slices; i++) starts[i] = i * in.length;
    offsets.copy_from(starts.data());
  }
  cudaError_t call(void* storage, size_t& bytes) override {
    cub::DoubleBuffer<K> keys(this->live.data, this->spare.data);
    cudaError_t error = cub::DeviceSegmentedSort::SortKeys(storage, bytes, keys, this->input.n, slices, offsets.data, offsets.data + 1);
    this->result = keys.Current();
    return error;
  }
};

template <class K>
NewTask segmented(Input input) { return std::make_unique<Segmented<K>>(input); }

template NewTask segmented<u32>(Input);
template NewTask segmented<float>(Input);
