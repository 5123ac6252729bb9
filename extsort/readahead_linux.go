package extsort

import (
	"os"

	"golang.org/x/sys/unix"
)

// readAhead has the system start to read some bytes. It cannot foresee them
// itself, when one file is read in hundreds of places by turns.
func readAhead(file *os.File, at int64, bytes int) {
	_ = unix.Fadvise(int(file.Fd()), at, int64(bytes), unix.FADV_WILLNEED) // it is only a hint
}
