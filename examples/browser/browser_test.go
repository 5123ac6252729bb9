//go:build !js

package main

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/sorttest/browsertest"
)

//go:embed testdata/harness.js
var harness string

// A setting is what testdata/harness.js does before the page starts its program.
type setting struct {
	Args     []string
	Env      map[string]string
	Query    string
	NoWebGPU bool
}

// An outcome is how the page's program ended.
type outcome struct {
	Code         int
	Text, Output string // of the page, and of the program
	Bars         int
}

func visit(t *testing.T, f files, s setting) (o outcome) {
	t.Helper()
	encoded, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	f = maps.Clone(f)
	f["/wasm_exec.js"] = fmt.Appendf(slices.Clip(f["/wasm_exec.js"]), "const setting = %s;\n%s", encoded, harness)
	if err := json.Unmarshal([]byte(browsertest.Visit(t, f)), &o); err != nil {
		t.Fatal(err)
	}
	return o
}

func mustBuild(t *testing.T, verb string, args ...string) files {
	t.Helper()
	browsertest.Need(t)
	f, err := site(t.Context(), verb, args...)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestExample(t *testing.T) {
	f := mustBuild(t, "build", thisPackage)
	if o := visit(t, f, setting{Query: "?keys=16000"}); o.Code != 0 || o.Bars != 9 || !strings.Contains(o.Text, "The backends agree") {
		t.Errorf("%+v", o)
	}
	if o := visit(t, f, setting{Query: "?keys=16000", NoWebGPU: true}); o.Code != 1 || o.Bars != 3 || !strings.Contains(o.Text, "navigator.gpu is missing") {
		t.Errorf("without WebGPU: %+v", o)
	}
}

// TestPackages has the page run the tests of the GPU's packages in place of the
// example. The property tests are among them.
func TestPackages(t *testing.T) {
	// The other tests need files, gigabytes, threads or another runtime.
	for name, tests := range map[string]string{
		"gpu":                    "^Test(Properties|Browser|InfoAndAdapters|CountOnDevice|EveryKindOfPlan|AutoSortsWith|SlicesOfWide|ResidentMisuse)",
		"internal/device/webgpu": "^Test(Steps|Indirect|Release|Bad|OneBad|Transfers|Uploads|Cancelled|FailedDownload)",
	} {
		t.Run(name, func(t *testing.T) {
			o := visit(t, mustBuild(t, "test", "-c", "github.com/lanesort/lanesort/"+name), setting{
				Args: []string{"-test.v", "-test.run=" + cmp.Or(os.Getenv("LANESORT_BROWSER_RUN"), tests)},
				Env: map[string]string{
					"LANESORT_REQUIRE_GPU": "1", "LANESORT_TRIALS": os.Getenv("LANESORT_TRIALS"), "LANESORT_SEED": os.Getenv("LANESORT_SEED"),
				},
			})
			if o.Code != 0 || !strings.Contains(o.Output, "/browser (") {
				t.Errorf("the tests ended with status %d, or none ran on the browser's runtime", o.Code)
			}
		})
	}
}
