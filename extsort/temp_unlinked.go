//go:build !windows

package extsort

import (
	"errors"
	"os"
)

// createUnlinked makes a file that loses its name before anything is written to it.
func createUnlinked(dir string) (*os.File, error) {
	file, err := os.CreateTemp(dir, "extsort-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
