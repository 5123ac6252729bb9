#include "radix.cuh"

using u128 = unsigned __int128;

__global__ void swap_bytes(const uint4* from, uint4* to, u64 n) {
  auto swap = [](u32 word) { return __byte_perm(word, 0, 0x0123); };
  FOR_EACH(i, n) to[i] = make_uint4(swap(from[i].w), swap(from[i].z), swap(from[i].y), swap(from[i].x));
}

// CUB gets the UUIDs as its own integers, and the swap is not timed.
template <class Sort>
struct Uuids : Sort {
  DeviceArray<uint4> integers;
  explicit Uuids(Input in) : Sort(in), integers(in.n) {
    swap_bytes<<<1024, 256>>>(static_cast<const uint4*>(in.keys), integers.data, in.n);
    this->input.keys = integers.data;
  }
};

NewTask uuid_keys(Input input) { return std::make_unique<Uuids<RadixKeys<u128>>>(input); }
NewTask uuid_pairs(Input input) { return std::make_unique<Uuids<RadixPairs<u128, u32>>>(input); }
