"""Times ndarray.sort on the keys in the file argv[1], once for each line of input."""

import sys
import time

import numpy as np
from numpy._core._multiarray_umath import __cpu_features__ as features

print(np.__version__, "with" if features["AVX512_SKX"] else "without", "AVX-512", flush=True)
for line in sys.stdin:
    dtype, n, total = line.split()
    shared = np.memmap(sys.argv[1], dtype, "r+", shape=(int(total) // int(n), int(n)))
    keys = np.array(shared)  # NumPy's own memory, which it aligns and asks huge pages for
    start = time.thread_time_ns()
    keys.sort()
    took = time.thread_time_ns() - start
    shared[:] = keys
    print(took, flush=True)
