//go:build vqsort

package main

import (
	"bufio"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"
	"unsafe"

	"github.com/lanesort/lanesort/internal/host/simd"
)

//go:embed time_numpy.py
var numpyScript string

// numpy is a Python process that sorts on request. Keys go to it and back through a file.
type numpy struct {
	version  string
	file     *os.File
	requests io.Writer
	replies  *bufio.Reader
}

// startNumPy starts a process that ends with this one.
func startNumPy(python string, path simd.Path) (*numpy, error) {
	file, err := os.CreateTemp("", "vqsort")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	command := exec.Command(python, "-W", "ignore", "-c", numpyScript, "/dev/fd/3")
	command.ExtraFiles, command.Stderr = []*os.File{file}, os.Stderr
	if path != simd.AVX512 {
		// NumPy passes over the names that its version lacks.
		command.Env = append(os.Environ(), "NPY_DISABLE_CPU_FEATURES=X86_V4 AVX512F AVX512CD AVX512_SKX AVX512_CLX AVX512_CNL AVX512_ICL AVX512_SPR")
	}
	requests, errIn := command.StdinPipe()
	replies, errOut := command.StdoutPipe()
	if err := errors.Join(errIn, errOut, command.Start()); err != nil {
		return nil, err
	}
	p := &numpy{file: file, requests: requests, replies: bufio.NewReader(replies)}
	version, err := p.replies.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("%s has no NumPy 2: %w", python, err)
	}
	p.version = strings.TrimSpace(version)
	return p, nil
}

// numpySort sorts each n elements of x, and returns the time of that alone.
func numpySort[K key](p *numpy, x []K, n int) (took time.Duration, err error) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&x[0])), len(x)*int(unsafe.Sizeof(x[0])))
	if _, err := p.file.WriteAt(bytes, 0); err != nil {
		return 0, err
	}
	if _, err := fmt.Fprintf(p.requests, "%T %d %d\n", x[0], n, len(x)); err != nil {
		return 0, err
	}
	if _, err := fmt.Fscanln(p.replies, &took); err != nil {
		return 0, err
	}
	_, err = p.file.ReadAt(bytes, 0)
	return took, err
}
