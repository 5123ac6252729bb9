//go:build !wasm

package extsort_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/extsort"
)

const childVariable = "EXTSORT_TEST_CHILD"

func isChild() bool { return os.Getenv(childVariable) != "" }

// child returns a command that runs t again, in a process whose temporary directory is dir.
func child(t *testing.T, dir string) *exec.Cmd {
	t.Helper()
	if testing.Short() {
		t.Skip("an emulator cannot start a child, and the race detector distorts its memory")
	}
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
	command.Env = append(command.Environ(), childVariable+"=1", "TMPDIR="+dir, "TMP="+dir)
	return command
}

func expectEmpty(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the temporary directory holds %v, %v", left, err)
	}
}

func TestNoFileOutlivesAKilledProcess(t *testing.T) {
	const ready = "files are open"
	if isChild() {
		s := open(t, extsort.Config{Memory: 1})
		if add(t, s, shapeNamed("random").entries(10_000)); len(s.Files()) > 0 {
			fmt.Println(ready)
			_, _ = io.Copy(io.Discard, os.Stdin) // until it is killed
		}
		return
	}
	dir := t.TempDir()
	command := child(t, dir)
	if _, err := command.StdinPipe(); err != nil {
		t.Fatal(err)
	}
	out, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(out); lines.Text() != ready; {
		if !lines.Scan() {
			t.Fatal("the child ended with no file open: ", command.Wait())
		}
	}
	if err := command.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if command.Wait() == nil {
		t.Error("the child ended by itself")
	}
	expectEmpty(t, dir)
}
