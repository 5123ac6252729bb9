//go:build !linux

package pagecache

import "os"

func writeBack(*os.File, int64, int64) error { return nil }

func uncache(*os.File, int64, int64) {}
