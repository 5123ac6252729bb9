// Package memory finds how much memory the process may take, and maps memory
// that the garbage collector does not count.
package memory

import (
	"math"
	"runtime/debug"
)

// assumed is what a system is taken to have free if it does not say.
const assumed = 1 << 30

// Budget returns the bytes that a sort may take unless it is told otherwise:
// half of the least that the machine, the container, the limits of the process
// and GOMEMLIMIT leave.
func Budget() int64 {
	return min(available(), debug.SetMemoryLimit(-1), math.MaxInt) / 2
}
