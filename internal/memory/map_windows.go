package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// Lazy reports whether the pages of a Region cost nothing until they are written.
const Lazy = false

func mapPages(n int) ([]byte, error) {
	address, err := windows.VirtualAlloc(0, uintptr(n), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&address)), n), nil
}

func unmapPages(b []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&b[0])), 0, windows.MEM_RELEASE) // it fails only for what is not a mapping
}
