package webgpu_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device/webgpu"
	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
)

const childVariable = "LANESORT_TEST_CHILD"

// inChild runs body in a process of its own, since drivers read the environment
// once and a mistake aborts. The child must pass and print nothing.
func inChild(t *testing.T, environment func(*testing.T) []string, body func()) {
	t.Helper()
	if os.Getenv(childVariable) != "" {
		body()
		return
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+pattern, "-test.timeout=5m", fmt.Sprint("-test.short=", testing.Short()))
	child.Env = append(append(os.Environ(), childVariable+"=1", "LANESORT_REQUIRE_GPU=1"), environment(t)...)
	var stdout, stderr bytes.Buffer
	child.Stdout, child.Stderr = &stdout, &stderr
	if err := child.Run(); err != nil || stderr.Len() > 0 || !strings.HasPrefix(stdout.String(), "PASS") {
		t.Errorf("child: %v\n%s%s", err, &stdout, &stderr)
	}
}

// needs skips a test, or leaves it to the child, if a runtime has no adapter here.
func needs(t *testing.T, runtime webgpu.Runtime) {
	t.Helper()
	if os.Getenv(childVariable) == "" {
		_, err := webgpu.Adapters(runtime)
		webgputest.Check(t, err)
	}
}

func eachRuntimeInChild(t *testing.T, environment func(*testing.T) []string, body func(*testing.T, webgpu.Runtime)) {
	t.Helper()
	webgputest.EachRuntime(t, func(t *testing.T, runtime webgpu.Runtime) {
		needs(t, runtime)
		inChild(t, environment, func() { body(t, runtime) })
	})
}

// onlyDriver hides all Vulkan drivers but one. Older loaders read the second name.
func onlyDriver(manifest string) []string {
	return []string{"VK_DRIVER_FILES=" + manifest, "VK_ICD_FILENAMES=" + manifest}
}

type driverManifest struct {
	Format string `json:"file_format_version"`
	ICD    struct {
		Library string `json:"library_path"`
		Version string `json:"api_version"`
	}
}

func lavapipeManifest(t *testing.T) string {
	t.Helper()
	installed, _ := filepath.Glob("/usr/share/vulkan/icd.d/*.json") // the pattern is well formed
	for _, path := range append(filepath.SplitList(os.Getenv("VK_DRIVER_FILES")), installed...) {
		if name := filepath.Base(path); strings.HasPrefix(name, "lvp_icd") && !strings.Contains(name, "i686") {
			return path
		}
	}
	webgputest.Skip(t, "lavapipe is not installed (Debian and Ubuntu: mesa-vulkan-drivers)")
	return ""
}

func lavapipeOnly(t *testing.T) []string {
	t.Helper()
	return onlyDriver(lavapipeManifest(t))
}

func buildLibrary(t *testing.T, source string) string {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		webgputest.Skip(t, err.Error())
	}
	library := filepath.Join(t.TempDir(), "lib.so")
	build := exec.CommandContext(t.Context(), "cc", "-shared", "-fPIC", "-o", library, filepath.Join("testdata", source), "-ldl")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return library
}

// faultyDriver is an environment whose only driver is testdata/faulty_driver.c.
func faultyDriver(t *testing.T) []string {
	t.Helper()
	original := lavapipeManifest(t)
	text, err := os.ReadFile(original)
	must(t, err)
	var manifest driverManifest
	must(t, json.Unmarshal(text, &manifest))
	lavapipe := manifest.ICD.Library
	if strings.HasPrefix(lavapipe, ".") {
		lavapipe = filepath.Join(filepath.Dir(original), lavapipe)
	}

	manifest.ICD.Library = buildLibrary(t, "faulty_driver.c")
	text, err = json.Marshal(manifest)
	must(t, err)
	dir := t.TempDir()
	path := filepath.Join(dir, "driver.json")
	must(t, os.WriteFile(path, text, 0o600))
	return append(onlyDriver(path), "FAULT_DIR="+dir, "FAULT_REAL_DRIVER="+lavapipe)
}

// inject starts one of the faulty driver's faults after so many more calls.
func inject(t *testing.T, fault string, after int) (mend func()) {
	t.Helper()
	path := filepath.Join(os.Getenv("FAULT_DIR"), fault)
	must(t, os.WriteFile(path, make([]byte, after), 0o600))
	return func() { must(t, os.Remove(path)) }
}
