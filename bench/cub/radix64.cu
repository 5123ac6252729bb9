#include "radix.cuh"

template Result radix_keys<u64>(const Row&, int);
template Result radix_keys<double>(const Row&, int);
template Result radix_from_host<u64>(const Row&);
