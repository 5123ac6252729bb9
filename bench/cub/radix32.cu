#include "radix.cuh"

template NewTask radix_keys<u32>(Input);
template NewTask radix_keys<u32, 8>(Input);
template NewTask radix_keys<float>(Input);
template NewTask radix_pairs<u32, u32>(Input);
template NewTask radix_pairs<float, u32>(Input);
template NewTask radix_from_host<u32, Memory::pageable>(Input);
template NewTask radix_from_host<u32, Memory::pinned>(Input);
