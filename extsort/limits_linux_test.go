package extsort_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/sorttest"
)

// inChild reports whether this is a process of t's own. If not, it runs t in one.
func inChild(t *testing.T) bool {
	t.Helper()
	if isChild() {
		return true
	}
	dir := t.TempDir()
	out, err := child(t, dir).CombinedOutput()
	if t.Logf("%s", out); err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name())) {
		t.Errorf("the child did not pass: %v", err)
	}
	expectEmpty(t, dir)
	return false
}

func limit(t *testing.T, resource int, n int64) {
	t.Helper()
	if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: uint64(n), Max: uint64(n)}); err != nil {
		t.Fatal(err)
	}
}

// status returns a size from the kernel's account of the process.
func status(t *testing.T, field string) (bytes int64) {
	t.Helper()
	text, err := os.ReadFile("/proc/self/status")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(text), field+":")
	if _, err := fmt.Sscan(rest, &bytes); err != nil {
		t.Fatal(err)
	}
	return bytes << 10
}

// stream sorts records that it does not keep, and checks their order and their sum.
func stream(t *testing.T, s *extsort.Sorter, total int64, size func(added int64) int) {
	t.Helper()
	ctx, record := t.Context(), make([]byte, s.MaxRecord())
	var sum uint64
	for added := int64(0); added < total; {
		n, key := size(added), sorttest.Mix(uint64(added))
		binary.BigEndian.PutUint64(record, key)
		if err := s.Add(ctx, record[:8], record[8:n]); err != nil {
			t.Fatal(err)
		}
		added, sum = added+int64(n), sum+key+uint64(n)
	}
	var previous uint64
	for e, err := range s.All(ctx) {
		if err != nil {
			t.Fatal(err)
		}
		key := binary.BigEndian.Uint64(e.Key)
		if key < previous {
			t.Fatal("the keys are out of order")
		}
		previous, sum = key, sum-key-uint64(len(e.Key)+len(e.Value))
	}
	if sum != 0 {
		t.Error("the records are not those that were added")
	}
}

func TestPeakMemoryWithFewDescriptors(t *testing.T) {
	const mib = 1 << 20
	for name, c := range map[string]struct {
		memory, total int64
		size          func(added int64) int
	}{
		"hundredfold": {2 * mib, 200 * mib, func(int64) int { return 100 }},
		"longest":     {1 * mib, 100 * mib, func(int64) int { return mib }},
		// Each batch has more records than the last, and so needs a new scratch.
		"shrinking": {96 * mib, 192 * mib, func(added int64) int {
			return []int{3 * mib, 1000, 300, 150, 100, 60, 40, 20}[added/(24*mib)]
		}},
	} {
		t.Run(name, func(t *testing.T) {
			if !inChild(t) {
				return
			}
			limit(t, unix.RLIMIT_NOFILE, 64)
			stream(t, open(t, extsort.Config{Memory: c.memory, Backend: cpu.New(cpu.Config{Workers: 4})}), c.total, c.size)
			peak, allowed := status(t, "VmHWM"), c.memory*5/4+32*mib
			if t.Logf("the peak is %d of %d MiB", peak/mib, allowed/mib); peak > allowed {
				t.Fail()
			}
		})
	}
}

func TestFullDisk(t *testing.T) {
	entries := shapeNamed("random").entries(40_000)
	// The disk fills as runs are spilled, or only once All writes the last ones or merges them.
	for _, during := range []string{"Add", "All"} {
		t.Run(during, func(t *testing.T) {
			if !inChild(t) {
				return
			}
			s := openNarrow(t, 1)
			if during == "Add" {
				limit(t, unix.RLIMIT_FSIZE, 50_000)
				expectError(t, "Add", tryAdd(t.Context(), s, entries), unix.EFBIG)
			} else {
				add(t, s, entries)
				s.Files()
				limit(t, unix.RLIMIT_FSIZE, 50_000)
			}
			expectError(t, "All", readPrefix(t, s, nil), unix.EFBIG)
		})
	}
}

func TestLimitOnAddressSpace(t *testing.T) {
	if !inChild(t) {
		return
	}
	const room = 300 << 20
	generous := open(t, extsort.Config{Memory: 4 << 30, Backend: cpu.New(cpu.Config{Workers: 1})})
	limit(t, unix.RLIMIT_AS, status(t, "VmSize")+room)
	expectError(t, "a budget past the limit", generous.Add(t.Context(), make([]byte, 4<<20), nil), unix.ENOMEM)
	if s := open(t, extsort.Config{}); s.MaxRecord() > room/2/32 {
		t.Errorf("the default budget is %d MiB", 32*s.MaxRecord()>>20)
	}
}
