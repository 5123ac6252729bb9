//go:build !linux

package replace

import (
	"errors"
	"io/fs"
	"os"
)

func createNameless(string, fs.FileMode) (*os.File, error) { return nil, errors.ErrUnsupported }

func link(*os.File, string) error { return errors.ErrUnsupported }
