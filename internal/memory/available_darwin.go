package memory

import "golang.org/x/sys/unix"

// available returns half of the machine's memory, since macOS keeps little free.
func available() int64 {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return assumed
	}
	return int64(total / 2)
}
