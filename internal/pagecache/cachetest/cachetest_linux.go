// Package cachetest lets tests see what the page cache holds.
package cachetest

import (
	"bytes"
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Share returns how much of the files' first bytes is cached. It skips the test
// unless they are on a file system that is known to follow advice.
func Share(t *testing.T, first int, files ...*os.File) float64 {
	t.Helper()
	pages, cached := make([]byte, first/os.Getpagesize()), 0
	for _, file := range files {
		if system := new(unix.Statfs_t); unix.Fstatfs(int(file.Fd()), system) == nil && system.Type != unix.EXT4_SUPER_MAGIC {
			t.Skip("the temporary directory is not on ext4")
		}
		mapped, err := unix.Mmap(int(file.Fd()), 0, first, unix.PROT_READ, unix.MAP_SHARED)
		if err != nil {
			t.Fatal(err)
		}
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&mapped[0])), uintptr(first), uintptr(unsafe.Pointer(&pages[0])))
		if err := unix.Munmap(mapped); err != nil || errno != 0 {
			t.Fatal(err, errno)
		}
		cached += bytes.Count(pages, []byte{1})
	}
	return float64(cached) / float64(len(pages)*len(files))
}
