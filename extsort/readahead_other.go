//go:build !linux

package extsort

import "os"

func readAhead(*os.File, int64, int) {}
