#include "radix.cuh"

template Result radix_keys<u32>(const Row&, int);
template Result radix_keys<float>(const Row&, int);
template Result radix_pairs<u32>(const Row&);
template Result radix_from_host<u32>(const Row&);
