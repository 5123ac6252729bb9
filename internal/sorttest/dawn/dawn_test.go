// Package dawn_test compiles the kernels with Dawn, the WebGPU of Chromium, whose
// analysis of uniformity is stricter than wgpu's.
package dawn_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/sorttest/browsertest"
)

// exemption finds a directive or attribute that would loosen the compiler's checks.
var exemption = regexp.MustCompile(`\bdiagnostic\s*\(|(?m)^\s*(enable|requires)\s[^;]*;`)

// refusals returns why each source is not standard WGSL, or "" if it is.
func refusals(t *testing.T, sources map[string]string) (why map[string]string) {
	site := http.NewServeMux()
	site.Handle("/", http.FileServer(http.Dir(".")))
	site.HandleFunc("/sources", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(sources) })
	if answer := browsertest.Visit(t, site); json.Unmarshal([]byte(answer), &why) != nil || len(why) != len(sources) {
		t.Fatalf("the page says: %s", answer)
	}
	for name, source := range sources {
		for _, found := range exemption.FindAllString(source, -1) {
			if strings.TrimSpace(found) != "enable subgroups;" {
				why[name] += "not allowed: " + found
			}
		}
	}
	return why
}

// TestKernels takes what `lanesort kernels` writes, or the folder in LANESORT_KERNELS.
func TestKernels(t *testing.T) {
	browsertest.Need(t)
	folder := os.Getenv("LANESORT_KERNELS")
	if folder == "" {
		folder = t.TempDir()
		write := exec.CommandContext(t.Context(), "go", "run", "github.com/lanesort/lanesort/cmd/lanesort", "kernels", folder)
		if output, err := write.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	paths, _ := filepath.Glob(filepath.Join(folder, "*.wgsl"))
	if len(paths) == 0 {
		t.Fatalf("%s holds no kernel", folder)
	}
	sources := map[string]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		sources[filepath.Base(path)] = string(source)
	}
	why := refusals(t, sources)
	for _, name := range slices.Sorted(maps.Keys(why)) {
		if why[name] != "" {
			t.Errorf("%s: %s", name, why[name])
		}
	}
	t.Logf("compiled %d kernels", len(why))
}

func TestPlantedFaultsAreFound(t *testing.T) {
	kernel := func(directive, body string) string {
		return directive + `
			var<workgroup> flag: atomic<u32>;
			@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) index: u32) {` + body + `}`
	}
	const subgroups = "enable subgroups;"
	want := map[string]string{
		kernel(subgroups, "_ = subgroupBallot(index > 1); workgroupBarrier();"): "",

		kernel("", "if atomicLoad(&flag) == 0 { workgroupBarrier(); }"):          "uniform control flow",
		kernel(subgroups, "if index > 1 { _ = subgroupBallot(true); }"):          "uniform control flow",
		kernel(subgroups, "subgroupBarrier();"):                                  "subgroupBarrier",
		kernel("", "_ = subgroupBallot(true);"):                                  "subgroups",
		kernel("diagnostic(off, subgroup_uniformity);", ""):                      "not allowed",
		kernel("enable subgroups, chromium_disable_uniformity_analysis;", "{ }"): "not allowed",
	}
	sources := map[string]string{}
	for source := range want {
		sources[source] = source
	}
	for source, why := range refusals(t, sources) {
		if !strings.Contains(why, want[source]) || (why == "") != (want[source] == "") {
			t.Errorf("%s\ngives %q, want %q", source, why, want[source])
		}
	}
}
