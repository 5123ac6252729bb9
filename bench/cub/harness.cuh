// What the sorts of the harness share.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <type_traits>

using u32 = uint32_t;
using u64 = unsigned long long;
using i64 = long long;

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <class T>
struct DeviceArray {
  T* data = nullptr;
  size_t bytes;
  explicit DeviceArray(size_t n) : bytes(n * sizeof(T)) { check(cudaMalloc(&data, bytes)); }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }
  void copy_from(const void* from) { check(cudaMemcpyAsync(data, from, bytes, cudaMemcpyDefault)); }
  void copy_to(void* to) const { check(cudaMemcpy(to, data, bytes, cudaMemcpyDefault)); }
};

struct Input {
  const void* keys;  // on the device
  int n;
  int length;  // of a slice
};

// A Task is one sort, with all its memory, ready to be timed.
struct Task {
  virtual ~Task() = default;
  virtual void restore() = 0;  // puts the input back
  virtual void sort() = 0;
  virtual bool is_sorted() = 0;
};

using NewTask = std::unique_ptr<Task>;

#define FOR_EACH(i, n) for (u64 i = blockIdx.x * u64(blockDim.x) + threadIdx.x; i < (n); i += u64(gridDim.x) * blockDim.x)

// Counts the neighbours within a slice that are out of order on their low bits.
template <class K>
__global__ void count_descents(const K* keys, u64 n, u64 length, int bits, u64* descents) {
  FOR_EACH(i, n) {
    if (i % length == 0) continue;
    K before = keys[i - 1], after = keys[i];
    if constexpr (std::is_unsigned_v<K>) {
      before <<= 8 * sizeof(K) - bits;
      after <<= 8 * sizeof(K) - bits;
    }
    if (after < before) atomicAdd(descents, 1);
  }
}

// A CubTask makes a call of CUB. Its temporary storage is allocated by the first
// sort, which is not timed.
template <class K>
struct CubTask : Task {
  Input input;
  int bits = 8 * sizeof(K);
  DeviceArray<K> live, spare;
  K* result;  // CUB is at its fastest when it may end in either buffer
  std::unique_ptr<DeviceArray<char>> temporary;

  explicit CubTask(Input in) : input(in), live(in.n), spare(in.n), result(live.data) {}
  virtual cudaError_t call(void* storage, size_t& bytes) = 0;

  void restore() override { live.copy_from(input.keys); }

  void sort() override {
    if (!temporary) {
      size_t bytes = 0;
      check(call(nullptr, bytes));
      temporary = std::make_unique<DeviceArray<char>>(bytes);
    }
    check(call(temporary->data, temporary->bytes));
  }

  bool is_sorted() override {
    u64 count = 0;
    DeviceArray<u64> descents(1);
    descents.copy_from(&count);
    count_descents<<<1024, 256>>>(result, input.n, input.length, bits, descents.data);
    descents.copy_to(&count);
    return count == 0;
  }
};

enum class Memory { pageable, pinned };

// Each file instantiates a few of these, so that they compile in parallel.
template <class K, int bits = 8 * sizeof(K)> NewTask radix_keys(Input);
template <class K, class V> NewTask radix_pairs(Input);
template <class K, Memory memory> NewTask radix_from_host(Input);
NewTask uuid_keys(Input);
NewTask uuid_pairs(Input);
template <class K> NewTask merge(Input);
NewTask merge_records(Input);
template <class K> NewTask segmented(Input);
