package extsort

import (
	"os"

	"golang.org/x/sys/unix"
)

// writeBack waits until a range of a file is on the disk. If that fails, so will its checksums.
func writeBack(file *os.File, at, bytes int64) {
	control(file, func(fd uintptr) { _ = unix.SyncFileRange(int(fd), at, bytes, unix.SYNC_FILE_RANGE_WRITE_AND_WAIT) })
}

// uncache advises the system to free the memory that holds a range of a file.
func uncache(file *os.File, at, bytes int64) {
	control(file, func(fd uintptr) { _ = unix.Fadvise(int(fd), at, bytes, unix.FADV_DONTNEED) })
}

// control does nothing to a file that has been closed.
func control(file *os.File, do func(fd uintptr)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(do)
	}
}
