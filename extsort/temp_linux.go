package extsort

import (
	"os"

	"golang.org/x/sys/unix"
)

// createTemp makes a file that never has a name, where the file system can.
func createTemp(dir string) (*os.File, error) {
	if file, err := os.OpenFile(dir, os.O_RDWR|os.O_EXCL|unix.O_TMPFILE, 0o600); err == nil {
		return file, nil
	}
	return createUnlinked(dir)
}
