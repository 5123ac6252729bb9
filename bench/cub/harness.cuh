// Times one row by the method of internal/measure/timing.go.
#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "data.cuh"

struct Row {
  std::string work, type;
  Distribution distribution;
  int n;
  int length;  // of a slice; n unless the work is "axis"
};

struct Result {
  double seconds;  // for each of many sorts in a row
  double latency;  // of one sort on an idle device
  u64 checksum;    // of the input
};

inline void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

template <class T>
struct DeviceArray {
  T* data = nullptr;
  size_t bytes;
  explicit DeviceArray(size_t n) : bytes(n * sizeof(T)) {
    check(cudaMalloc(&data, bytes));
    check(cudaMemset(data, 0, bytes));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data); }
  void copy_from(const DeviceArray& other) { check(cudaMemcpyAsync(data, other.data, bytes, cudaMemcpyDeviceToDevice)); }
  T first() const {
    T value;
    check(cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost));
    return value;
  }
};

// Sizes a CUB call's temporary storage once, outside the timing.
struct Sized {
  using Call = std::function<cudaError_t(void*, size_t&)>;
  Call call;
  DeviceArray<char> temporary;
  explicit Sized(Call c) : call(c), temporary(bytes_for(c)) {}
  void operator()() { check(call(temporary.data, temporary.bytes)); }
  static size_t bytes_for(const Call& call) {
    size_t bytes = 0;
    check(call(nullptr, bytes));
    return bytes;
  }
};

template <class K>
struct Keys {
  Row row;
  DeviceArray<K> input, live, spare;
  u64 checksum;

  explicit Keys(const Row& r) : row(r), input(r.n), live(r.n), spare(r.n) {
    DeviceArray<u64> sum(1);
    generate<<<1024, 256>>>(input.data, row.n, row.distribution, sum.data);
    checksum = sum.first();
  }
  void restore() { live.copy_from(input); }
  void require_sorted(const K* result, int bits = 8 * sizeof(K)) const {
    DeviceArray<u64> descents(1);
    count_descents<<<1024, 256>>>(result, row.n, row.length, bits, descents.data);
    if (descents.first() != 0) throw std::runtime_error("the result is not sorted");
  }
};

using Action = std::function<void()>;
constexpr int samples = 5;

inline double elapsed(int repeats, const Action& action) {
  check(cudaDeviceSynchronize());
  auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < repeats; i++) action();
  check(cudaDeviceSynchronize());
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double median(const std::function<double()>& sample) {
  std::vector<double> all(samples);
  std::generate(all.begin(), all.end(), sample);
  std::sort(all.begin(), all.end());
  return all[samples / 2];
}

inline double latency(const Action& restore, const Action& sort) {
  return median([&] {
    restore();
    return elapsed(1, sort);
  });
}

// The last thing to run is a sort, so its result can be checked.
inline Result measure(u64 checksum, const Action& restore, const Action& sort) {
  Action both = [&] {
    restore();
    sort();
  };
  both();
  int repeats = std::clamp(int(0.01 / elapsed(1, both)), 1, 256);
  double with = median([&] { return elapsed(repeats, both); });
  double without = median([&] { return elapsed(repeats, restore); });
  return {(with - without) / repeats, latency(restore, sort), checksum};
}

// Each file instantiates a few of these, so that they compile in parallel.
template <class K> Result radix_keys(const Row& row, int bits);
template <class K> Result radix_pairs(const Row& row);
template <class K> Result radix_from_host(const Row& row);
template <class K> Result merge(const Row& row);
template <class K> Result segmented(const Row& row);
