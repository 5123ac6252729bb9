//go:build !linux

package extsort

import "os"

func writeBack(*os.File, int64, int64) {}

func uncache(*os.File, int64, int64) {}
