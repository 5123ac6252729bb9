package lanesort_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/lanesort/lanesort"

// importedBy lists all that packages import, directly or not, when built for
// goos with cgo on. A package outside the standard library that uses cgo adds "C".
func importedBy(t *testing.T, goos string, packages ...string) []string {
	t.Helper()
	const format = "{{.ImportPath}}{{if and .CgoFiles (not .Standard)}} C{{end}}"
	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps", "-f", format}, packages...)...)
	list.Env = append(list.Environ(), "CGO_ENABLED=1", "GOARCH=amd64", "GOOS="+goos)
	out, err := list.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		t.Fatalf("%v: %s", list, exit.Stderr)
	} else if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}

func foreign(path string) bool {
	return path == "C" || path == "runtime/cgo" || strings.HasPrefix(path, "github.com/ebitengine/purego")
}

func TestOnlyGPUNeedsCgoOrPurego(t *testing.T) {
	for _, goos := range []string{"linux", "darwin", "windows"} {
		for _, path := range importedBy(t, goos, ".", "./cpu", "./simt", "./suffix") {
			if foreign(path) {
				t.Errorf("on %s, the root, cpu, simt or suffix imports %s", goos, path)
			}
		}
	}
	if !slices.ContainsFunc(importedBy(t, "linux", "./gpu"), foreign) {
		t.Error("the check finds neither cgo nor purego in gpu, which has both")
	}
}

// A simulator that knew the kernels could agree with their bugs.
func TestSimulatorKnowsNothingOfTheKernels(t *testing.T) {
	const kernels = module + "/internal/device/kernels"
	if slices.Contains(importedBy(t, "linux", "./simt/internal/vm"), kernels) {
		t.Error("vm imports kernels")
	}
	if !slices.Contains(importedBy(t, "linux", "./simt"), kernels) {
		t.Error("the check does not find kernels in simt, which runs them")
	}
}

// One error that is formatted in a package's variable would add a quarter of a megabyte.
func TestSortOfIntsLinksOnlyWhatItNeeds(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("needs the go command")
	}
	path := filepath.Join(t.TempDir(), "sortints")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-w", "-o", path, "./testdata/sortints").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	program, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for function, want := range map[string]bool{
		"numeric.run64": true, "numeric.run16": false, "fmt.(*pp).doPrintf": false, "engine.Run": false, "strsort.Sort": false,
	} {
		if bytes.Contains(program, []byte(function)) != want {
			t.Errorf("%s is linked: %t, want %t", function, !want, want)
		}
	}
}
