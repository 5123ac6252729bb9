package pagecache

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// writeBack waits until a range of a file is on the disk, if the system lets it.
func writeBack(file *os.File, at, bytes int64) (err error) {
	control(file, func(fd uintptr) { err = unix.SyncFileRange(int(fd), at, bytes, unix.SYNC_FILE_RANGE_WRITE_AND_WAIT) })
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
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
