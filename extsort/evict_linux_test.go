package extsort_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// cachedShare returns how much of the files' first bytes is in the page cache.
func cachedShare(t *testing.T, files []*os.File, first int) float64 {
	t.Helper()
	pages, cached := make([]byte, first/os.Getpagesize()), 0
	for _, file := range files {
		mapped, err := unix.Mmap(int(file.Fd()), 0, first, unix.PROT_READ, unix.MAP_SHARED)
		if err != nil {
			t.Fatal(err)
		}
		_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(unsafe.Pointer(&mapped[0])), uintptr(first), uintptr(unsafe.Pointer(&pages[0])))
		if err := unix.Munmap(mapped); err != nil || errno != 0 {
			t.Fatal(err, errno)
		}
		cached += bytes.Count(pages, []byte{1})
	}
	return float64(cached) / float64(len(pages)*len(files))
}

func TestRunsLeaveThePageCache(t *testing.T) {
	dir := t.TempDir()
	if system := new(unix.Statfs_t); unix.Statfs(dir, system) != nil || system.Type != unix.EXT4_SUPER_MAGIC {
		t.Skip("only ext4 is known to follow the advice")
	}
	const extent, records = 4 << 20, 90_000
	s, record := open(t, extsort.Config{Memory: 80 << 20, TempDir: dir, Backend: cpu.New(cpu.Config{Workers: 1})}), make([]byte, 1000)
	for i := range uint64(records) {
		binary.BigEndian.PutUint64(record, sorttest.Mix(i))
		if err := s.Add(t.Context(), record[:8], record[8:]); err != nil {
			t.Fatal(err)
		}
		if i%1000 == 0 {
			s.Files() // which waits for the disk, however slow it is
		}
	}
	files := s.Files()
	if share := cachedShare(t, files, extent); share > 0.25 {
		t.Errorf("%.2f of what was written is cached", share)
	}
	read := 0
	for _, err := range s.All(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		if read++; read != records*7/8+records/12 {
			continue
		}
		// Two thirds of the last stripe's first part have been read.
		if share := cachedShare(t, files[len(files)-1:], 1<<20); share > 0.5 {
			t.Errorf("%.2f of what was read is cached", share)
		}
	}
}
