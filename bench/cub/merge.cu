#include <cub/device/device_merge_sort.cuh>

#include "harness.cuh"

// The twin of record, in internal/measure.
struct alignas(16) Record {
  u32 major, minor, index, payload;
  __device__ bool operator<(const Record& b) const { return major < b.major || (major == b.major && minor < b.minor); }
};

struct Less {
  template <class K>
  __device__ bool operator()(K a, K b) const { return a < b; }
};

template <class K>
struct Merge : CubTask<K> {
  using CubTask<K>::CubTask;
  cudaError_t call(void* storage, size_t& bytes) override {
    return cub::DeviceMergeSort::StableSortKeys(storage, bytes, this->live.data, this->input.n, Less{});
  }
};

template <class K>
NewTask merge(Input input) { return std::make_unique<Merge<K>>(input); }

template NewTask merge<float>(Input);
template NewTask merge<i64>(Input);
NewTask merge_records(Input input) { return merge<Record>(input); }
