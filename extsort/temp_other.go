//go:build !linux && !windows

package extsort

import "os"

func createTemp(dir string) (*os.File, error) { return createUnlinked(dir) }
