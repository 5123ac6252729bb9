//go:build unix

package memory

import "golang.org/x/sys/unix"

// Lazy reports whether the pages of a Region cost nothing until they are written.
const Lazy = true

func mapPages(n int) ([]byte, error) {
	b, err := unix.Mmap(-1, 0, n, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err == nil {
		preferHugePages(b)
	}
	return b, err
}

func unmapPages(b []byte) { _ = unix.Munmap(b) } // it fails only for what is not a mapping
