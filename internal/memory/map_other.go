//go:build !unix && !windows

package memory

// Lazy reports whether the pages of a Region cost nothing until they are written.
const Lazy = false

func mapPages(n int) ([]byte, error) { return allocate(n), nil }

func unmapPages([]byte) {}
