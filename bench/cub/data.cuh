// The inputs of internal/measure/data.go, generated on the device. The caller
// compares checksums, so the two cannot drift apart unnoticed.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

using u32 = uint32_t;
using u64 = unsigned long long;
using i64 = long long;

enum class Distribution { uniform, unit, normal, zipf, few, sorted, repeats, gaps };

constexpr u64 golden = 0x9e3779b97f4a7c15;

// SplitMix64's output number i.
__device__ inline u64 mix(u64 i) {
  u64 z = (i + 1) * golden;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

__device__ inline u64 zipf_rank(u64 i) {
  for (u64 r = mix(i);; r = mix(r)) {
    u64 octave = 1ull << ((r & 0xffff) * 24 >> 16);
    u64 rank = octave | (r >> 16 & (octave - 1));
    if ((r >> 40) * rank < octave << 24) return rank;
  }
}

__device__ inline u64 fraction(Distribution d, u64 i, u64 n) {
  switch (d) {
    case Distribution::normal: {
      u64 sum = 0;
      for (u64 j = 0; j < 12; j++) sum += mix(12 * i + j) >> 4;
      return sum;
    }
    case Distribution::zipf: return mix(zipf_rank(i));
    case Distribution::few: return mix(mix(i) >> 60);
    case Distribution::repeats: return mix(mix(i) % (n / 500 + 1));
    case Distribution::sorted: return ~0ull / n * i;
    default: return mix(i);
  }
}

template <class K>
using Bits = std::conditional_t<sizeof(K) == 4, u32, u64>;

template <class K>
__device__ K key(Distribution d, u64 i, u64 n) {
  u64 f = fraction(d, i, n);
  if constexpr (std::is_floating_point_v<K>) {
    if (d == Distribution::normal) return K(double(i64(f - (6ull << 60))) * 0x1p-60);
    if (d == Distribution::gaps && f % 100 == 0) f = ~0ull >> 1;
    else if (d != Distribution::uniform) return sizeof(K) == 4 ? K(f >> 40) * K(0x1p-24) : K(f >> 11) * K(0x1p-53);
  } else if constexpr (std::is_signed_v<K>) {
    f ^= 1ull << 63;
  }
  Bits<K> bits = f >> (64 - 8 * sizeof(K));
  K k;
  memcpy(&k, &bits, sizeof k);
  return k;
}

#define FOR_EACH(i, n) for (u64 i = blockIdx.x * u64(blockDim.x) + threadIdx.x; i < (n); i += u64(gridDim.x) * blockDim.x)

template <class K>
__global__ void generate(K* keys, u64 n, Distribution d, u64* checksum) {
  u64 sum = 0;
  FOR_EACH(i, n) {
    K k = keys[i] = key<K>(d, i, n);
    Bits<K> bits;
    memcpy(&bits, &k, sizeof k);
    sum += mix(bits + i * golden);
  }
  atomicAdd(checksum, sum);
}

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
