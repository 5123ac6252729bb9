package replace

import (
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const descriptors = "/proc/self/fd"

func createNameless(dir string, mode fs.FileMode) (*os.File, error) {
	if _, err := os.Stat(descriptors); err != nil {
		return nil, err // it could not be linked
	}
	return os.OpenFile(dir, os.O_WRONLY|unix.O_TMPFILE, mode)
}

func link(nameless *os.File, path string) error {
	return unix.Linkat(unix.AT_FDCWD, fmt.Sprintf("%s/%d", descriptors, nameless.Fd()), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}
