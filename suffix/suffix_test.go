package suffix_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/gpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/proptest"
	"github.com/lanesort/lanesort/simt"
	"github.com/lanesort/lanesort/suffix"
)

func ExampleArray() {
	sorter := cpu.New(cpu.Config{})
	defer sorter.Close()

	text := []byte("banana")
	array, err := suffix.Array(context.Background(), sorter, text)
	if err != nil {
		panic(err)
	}
	for _, offset := range array {
		fmt.Printf("%d %s\n", offset, text[offset:])
	}
	// Output:
	// 5 a
	// 3 ana
	// 1 anana
	// 0 banana
	// 4 na
	// 2 nana
}

// goSources returns the first n bytes of Go's own source files, in path order.
func goSources(t testing.TB, n int) []byte {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	var text []byte
	err = filepath.WalkDir(strings.TrimSpace(string(root))+"/src/", func(path string, _ fs.DirEntry, err error) error {
		switch {
		case len(text) >= n:
			return fs.SkipAll
		case err != nil || filepath.Ext(path) != ".go":
			return err
		}
		source, err := os.ReadFile(path)
		text = append(text, source...)
		return err
	})
	if err != nil || len(text) < n {
		t.Fatalf("read %d of %d bytes of Go's sources: %v", len(text), n, err)
	}
	return text[:n]
}

// verify checks array in linear time: it must be a permutation, and neighbours
// must be in order by their first bytes or else by the suffixes that follow those.
func verify(text []byte, array []int32) error {
	if len(array) != len(text) {
		return fmt.Errorf("%d offsets for %d bytes", len(array), len(text))
	}
	rank := make([]int, len(text)+1)
	for i, offset := range array {
		if offset < 0 || int(offset) >= len(text) || rank[offset] != 0 {
			return fmt.Errorf("offset %d is out of range or repeated", offset)
		}
		rank[offset] = i + 1
	}
	for i := 1; i < len(array); i++ {
		a, b := array[i-1], array[i]
		if text[a] > text[b] || text[a] == text[b] && rank[a+1] > rank[b+1] {
			return fmt.Errorf("suffix %d comes before suffix %d", a, b)
		}
	}
	return nil
}

func texts(t *testing.T, n int) map[string][]byte {
	fibonacci, shorter := []byte("ab"), 1
	for len(fibonacci) < n {
		fibonacci, shorter = append(fibonacci, fibonacci[:shorter]...), len(fibonacci)
	}
	everyByte := make([]byte, n)
	for i := range everyByte {
		everyByte[i] = byte(i * 7)
	}
	return map[string][]byte{
		"empty":             nil,
		"one byte":          {0},
		"Go sources":        goSources(t, n),
		"one repeated byte": bytes.Repeat([]byte{0xFF}, n),
		"zero bytes":        make([]byte, n),
		"trailing zeros":    append(goSources(t, n/2), make([]byte, 100)...),
		"Fibonacci word":    fibonacci[:n],
		"every byte":        everyByte,
	}
}

func checkTexts(t *testing.T, s lanesort.Sorter, n int) {
	for name, text := range texts(t, n) {
		t.Run(name, func(t *testing.T) {
			original := slices.Clone(text)
			array, err := suffix.Array(t.Context(), s, text)
			if err != nil {
				t.Fatal(err)
			}
			if err := verify(original, array); err != nil {
				t.Error(err)
			}
			if !bytes.Equal(text, original) {
				t.Error("the text changed")
			}
		})
	}
}

func TestOnCPU(t *testing.T) {
	s := cpu.New(cpu.Config{Workers: 3})
	defer s.Close()
	checkTexts(t, s, 100_000)
}

func TestOnSimulator(t *testing.T) {
	s, err := simt.New(simt.Config{SubgroupWidth: 8, Schedule: simt.Random})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	checkTexts(t, s, 700)
	if s.Stats().Dispatches == 0 {
		t.Error("no kernel ran")
	}
}

func openGPU(t testing.TB, config gpu.Config) *gpu.Sorter {
	s, err := gpu.New(config)
	webgputest.Check(t, err)
	return s
}

func TestOnGPU(t *testing.T) {
	s := openGPU(t, gpu.Config{AllowSoftware: true})
	defer s.Close()
	checkTexts(t, s, 10_000)
}

func TestShortTextsMatchTheOracle(t *testing.T) {
	s := cpu.New(cpu.Config{})
	defer s.Close()
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SliceOf(rapid.ByteMax(rapid.Byte().Draw(t, "alphabet"))).Draw(t, "unit")
		text := append(bytes.Repeat(unit, rapid.IntRange(1, 40).Draw(t, "repeats")), rapid.SliceOf(rapid.Byte()).Draw(t, "tail")...)
		array, err := suffix.Array(t.Context(), s, text)
		if err != nil {
			t.Fatal(err)
		}
		want := proptest.Oracle(len(text), func(i, j int) int { return bytes.Compare(text[i:], text[j:]) })
		if !slices.EqualFunc(array, want, func(a int32, b int) bool { return int(a) == b }) {
			t.Fatalf("got %v, want %v", array, want)
		}
	})
}

// A failingSorter lets so many jobs through, and then calls fail.
type failingSorter struct {
	lanesort.Sorter
	jobs int
	fail func() error
}

func (s *failingSorter) Do(ctx context.Context, job *lanesort.Job) error {
	if err := s.Sorter.Do(ctx, job); err != nil {
		return err
	}
	if s.jobs--; s.jobs < 0 {
		return s.fail()
	}
	return nil
}

func TestErrors(t *testing.T) {
	s, text := cpu.New(cpu.Config{}), make([]byte, 1000)
	expect := func(ctx context.Context, s lanesort.Sorter, want error) {
		t.Helper()
		if array, err := suffix.Array(ctx, s, text); array != nil || !errors.Is(err, want) {
			t.Errorf("got %d offsets and %v, want none and %v", len(array), err, want)
		}
	}
	lost := errors.New("lost")
	expect(t.Context(), &failingSorter{s, 2, func() error { return lost }}, lost)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	expect(ctx, &failingSorter{s, 2, func() error { cancel(); return nil }}, context.Canceled)

	expect(t.Context(), nil, lanesort.ErrInvalid)
	s.Close()
	expect(t.Context(), s, lanesort.ErrClosed)
}
