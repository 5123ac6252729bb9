#include "radix.cuh"

template NewTask radix_keys<u64>(Input);
template NewTask radix_keys<double>(Input);
template NewTask radix_pairs<u64, u32>(Input);
template NewTask radix_pairs<double, u32>(Input);
template NewTask radix_pairs<u64, u64>(Input);
template NewTask radix_from_host<u64, Memory::pageable>(Input);
template NewTask radix_from_host<u64, Memory::pinned>(Input);
