package extsort_test

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/extsort"
	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/simt"
)

func expectError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s gave %v, want %v", what, got, want)
	}
}

// tryAdd stops at the first error.
func tryAdd(ctx context.Context, s *extsort.Sorter, entries []extsort.Entry) error {
	for _, e := range entries {
		if err := s.Add(ctx, e.Key, e.Value); err != nil {
			return err
		}
	}
	return nil
}

func TestBadConfig(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, config := range []extsort.Config{{Memory: -1}, {TempDir: file}, {TempDir: file + "-missing"}} {
		_, err := extsort.New(config)
		expectError(t, "New", err, lanesort.ErrInvalid)
	}
	sortAndCompare(t, extsort.Config{Memory: math.MaxInt64}, shapeNamed("few").entries(100))
}

func TestDiskIsTouchedOnlyPastTheBudget(t *testing.T) {
	const memory = 4 << 20
	entries := shapeNamed("random").entries(memory / 100)
	for i := range entries {
		entries[i].Value = make([]byte, 90)
	}
	withoutDisk := func() (*extsort.Sorter, string) {
		dir := t.TempDir()
		s := open(t, extsort.Config{Memory: memory, TempDir: dir})
		if err := os.Remove(dir); err != nil {
			t.Fatal(err)
		}
		return s, dir
	}
	s, _ := withoutDisk()
	fitting := entries[:len(entries)*6/10]
	add(t, s, fitting)
	expect(t, s, oracle(fitting))

	s, dir := withoutDisk()
	err := tryAdd(t.Context(), s, entries)
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), dir) {
		t.Errorf("got %v, want an error that names %s", err, dir)
	}
	expectError(t, "All", readPrefix(t, s, nil), fs.ErrNotExist)
}

func TestRefusalsChangeNothing(t *testing.T) {
	for memory, limit := range map[int64]int{1: 1 << 20, 64 << 20: 2 << 20} {
		s := open(t, extsort.Config{Memory: memory})
		if s.MaxRecord() != limit {
			t.Errorf("a budget of %d takes records of %d, want %d", memory, s.MaxRecord(), limit)
		}
		long := make([]byte, limit)
		entries := []extsort.Entry{{Key: long}, {Key: long[:1], Value: long[1:]}}
		add(t, s, entries[:1])
		expectError(t, "a long key", s.Add(t.Context(), long, long[:1]), lanesort.ErrTooLarge)
		expectError(t, "a long value", s.Add(t.Context(), long[:1], long), lanesort.ErrTooLarge)
		add(t, s, entries[1:])
		count := 0
		for _, err := range s.All(t.Context()) {
			expectError(t, "All", err, nil)
			expectError(t, "Add within All", s.Add(t.Context(), nil, nil), lanesort.ErrInvalid)
			expectError(t, "All within All", readPrefix(t, s, nil), lanesort.ErrInvalid)
			count++
		}
		if count != len(entries) {
			t.Errorf("%d records, want %d", count, len(entries))
		}
		expectError(t, "a second All", readPrefix(t, s, nil), lanesort.ErrInvalid)
	}
}

func TestDamagedRuns(t *testing.T) {
	const page = 4096
	rewrite := func(from, to int64, n int, change func([]byte)) func(*os.File) error {
		return func(file *os.File) error {
			b := make([]byte, n)
			_, readErr := file.ReadAt(b, from)
			change(b)
			_, writeErr := file.WriteAt(b, to)
			return errors.Join(readErr, writeErr)
		}
	}
	flip := func(b []byte) { b[0] ^= 0x10 }
	damage := map[string]func(*os.File) error{
		"a length":       rewrite(0, 0, 1, flip),
		"a record":       rewrite(page+1000, page+1000, 1, flip),
		"a checksum":     rewrite(page-1, page-1, 1, flip),
		"a zeroed page":  rewrite(page, page, page, func(b []byte) { clear(b) }),
		"a copied page":  rewrite(0, page, page, func([]byte) {}),
		"a shorter file": func(file *os.File) error { return file.Truncate(page + 1) },
	}
	entries := shapeNamed("urls").entries(12_000)
	want := oracle(entries)
	for name, apply := range damage {
		for _, memory := range []int64{1, 512 << 10} { // found by an early pass, and by the last
			for _, last := range []bool{false, true} {
				s := openNarrow(t, memory)
				add(t, s, entries)
				files := s.Files()
				if last {
					files = files[len(files)-2:]
				}
				if err := apply(files[0]); err != nil {
					t.Fatal(err)
				}
				if err := readPrefix(t, s, want); err == nil || !strings.Contains(err.Error(), "damaged") {
					t.Errorf("%s, in %d bytes: got %v", name, memory, err)
				}
			}
		}
	}
}

func TestFilesGoAsTheyAreRead(t *testing.T) {
	entries := shapeNamed("random").entries(20_000)
	for _, readFirst := range []bool{true, false} {
		s := openNarrow(t, 1)
		add(t, s, entries)
		files := s.Files()
		if len(files) == 0 {
			t.Fatal("nothing was spilled")
		}
		if readFirst {
			expect(t, s, oracle(entries))
			files = append(files, s.Files()...)
		} else if err := s.Close(); err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			if _, err := file.Stat(); err == nil {
				t.Errorf("a file is still open")
			}
		}
	}
}

func TestCancellationIsNeverAShortResult(t *testing.T) {
	entries := shapeNamed("few").entries(8000)
	for _, memory := range []int64{1, 1 << 20, 0} {
		for _, asks := range []int{0, 1, 4000, len(entries) - 1} {
			s := open(t, extsort.Config{Memory: memory})
			expectError(t, "Add", tryAdd(sorttest.Countdown(t.Context(), asks), s, entries), context.Canceled)
			expectError(t, "a later Add", s.Add(t.Context(), nil, nil), context.Canceled)
			expectError(t, "a later All", readPrefix(t, s, nil), context.Canceled)

			s = open(t, extsort.Config{Memory: memory})
			add(t, s, entries)
			ctx, cancel := context.WithCancel(t.Context())
			read, last := 0, error(nil)
			if asks == 0 {
				cancel()
			}
			for _, last = range s.All(ctx) {
				if read++; read == asks {
					cancel()
				}
			}
			cancel()
			if expectError(t, "All", last, context.Canceled); read != asks+1 {
				t.Errorf("cancelled after %d records, All yielded %d times", asks, read)
			}
		}
	}
}

// A hooked Sorter calls before ahead of each job.
type hooked struct {
	lanesort.Sorter
	before func(context.Context) error
}

func (h hooked) Do(ctx context.Context, job *lanesort.Job) error {
	if err := h.before(ctx); err != nil {
		return err
	}
	return h.Sorter.Do(ctx, job)
}

// While the backend hangs, Add goes on until memory is full, and any wait ends with its context.
func TestWaitsEndWithTheirContext(t *testing.T) {
	entries := shapeNamed("random").entries(8000)
	for _, fitting := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			var hanging atomic.Bool
			s := open(t, extsort.Config{Memory: 128 << 10, Backend: hooked{cpu.New(cpu.Config{}), func(ctx context.Context) error {
				hanging.Store(true)
				<-ctx.Done()
				return ctx.Err()
			}}})
			add(t, s, entries[:2000])
			if synctest.Wait(); !hanging.Load() {
				t.Error("no batch is sorted while the next one fills")
			}
			ctx, cancel := context.WithTimeout(t.Context(), 1) // the clock moves only once all goroutines wait
			defer cancel()
			var err error
			if fitting {
				for _, err = range s.All(ctx) {
				}
			} else {
				err = tryAdd(ctx, s, entries)
			}
			expectError(t, "the wait", err, context.DeadlineExceeded)
		})
	}
}

func TestBackendFailure(t *testing.T) {
	lost := errors.New("the device was lost")
	entries := shapeNamed("random").entries(8000)
	for _, failing := range []int32{1, 5, 12} {
		var jobs atomic.Int32
		s := open(t, extsort.Config{Memory: 1, Backend: hooked{cpu.New(cpu.Config{}), func(context.Context) error {
			if jobs.Add(1) == failing {
				return lost
			}
			return nil
		}}})
		_ = tryAdd(t.Context(), s, entries) // All reports it, whether or not Add has
		expectError(t, "All", readPrefix(t, s, nil), lost)
	}
}

func TestSimulatedDevice(t *testing.T) {
	device, err := simt.New(simt.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer device.Close()
	sortAndCompare(t, extsort.Config{Memory: 1, Backend: device}, shapeNamed("table").entries(800))
	if device.Stats().Dispatches == 0 {
		t.Error("the device did no work")
	}
}

// A bubble fails if any goroutine outlives it.
func TestLeavingEarly(t *testing.T) {
	entries := shapeNamed("urls").entries(20_000)
	ways := map[string]func(*testing.T, *extsort.Sorter){
		"unread": func(*testing.T, *extsort.Sorter) {},
		"break": func(t *testing.T, s *extsort.Sorter) {
			for range s.All(t.Context()) {
				break
			}
		},
		"panic": func(t *testing.T, s *extsort.Sorter) {
			defer func() {
				if recover() != s {
					t.Error("the panic was lost")
				}
			}()
			for range s.All(t.Context()) {
				panic(s)
			}
		},
		"Close within All": func(t *testing.T, s *extsort.Sorter) {
			var last error
			for e, err := range s.All(t.Context()) {
				expectError(t, "Close", s.Close(), nil)
				if last = err; err == nil && !strings.HasPrefix(string(e.Key), "https") {
					t.Errorf("after Close the key is %q", e.Key)
				}
			}
			expectError(t, "All", last, lanesort.ErrClosed)
		},
	}
	for name, leave := range ways {
		t.Run(name, func(t *testing.T) {
			for _, memory := range []int64{1 << 20, 16 << 20} {
				synctest.Test(t, func(t *testing.T) {
					s := open(t, extsort.Config{Memory: memory})
					add(t, s, entries)
					leave(t, s)
					expectError(t, "Close", s.Close(), nil)
					expectError(t, "Add", s.Add(t.Context(), nil, nil), lanesort.ErrClosed)
					expectError(t, "All", readPrefix(t, s, nil), lanesort.ErrClosed)
				})
			}
		})
	}
}
