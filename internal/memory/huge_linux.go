package memory

import "golang.org/x/sys/unix"

// preferHugePages spares page faults, and the TLB misses of scattered reads.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) } // it is only a hint
