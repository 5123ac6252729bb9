package main

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const checkedKernel = `struct Params { count: u32, scale: f32 }
@group(0) @binding(0) var<storage> input: array<f32>;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;
@group(1) @binding(0) var<uniform> params: Params;
@group(1) @binding(1) var<storage> points: array<vec3f>;
override offset = 0.0;
@compute @workgroup_size(4) fn scale(@builtin(global_invocation_id) id: vec3u) {
  if id.x < params.count { output[id.x] = input[id.x] * params.scale + offset; }
}
@compute @workgroup_size(1) fn negate(@builtin(workgroup_id) id: vec3u) { output[id.y] *= -1; }
@compute @workgroup_size(1) fn drift(@builtin(subgroup_size) width: u32) { output[2] = 1 + f32(width > 32) / 1024; }
@compute @workgroup_size(64) @subgroup_size(64) fn fixed() {}
`

const scaling = "check k.wgsl --entry scale --groups 2,1,1 --bind 0:0=in.npy --bind 0:1=zeros:5 --bind 1:0=u32:5,f32:0.5 "

func inKernelFolder(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(checkedKernel, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"k.wgsl": checkedKernel, "windows.wgsl": windows, "typo.wgsl": "\nconst x = y;", "in.txt": "1\n2\n3\n4\n5\n",
		"rows.npy": "\x93NUMPY\x01\x00\x39\x00{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)}" + strings.Repeat("\x00", 24),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	succeed(t, "", "sort in.txt --backend cpu --from text --type f32 -o in.npy")
	succeed(t, "", "sort in.txt --backend cpu --from text --type f64 -o doubles.npy")
	succeed(t, "", "sort in.txt --backend cpu --from text --type f32 -o in.bin")
}

func TestCheckPassesAndWritesOutputs(t *testing.T) {
	inKernelFolder(t)
	for _, change := range [][2]string{{"", ""}, {"in.npy", "in.txt"}, {"in.npy", "in.bin"}, {"k.wgsl", "windows.wgsl"}, {"zeros:5", "zeros:20B"}, {"u32:5", "u32:0x5"}} {
		args := strings.Replace(scaling, change[0], change[1], 1) + "--entry negate --groups 1,2 --override offset=10 --out 0:1=out.npy"
		if o := succeed(t, "", args); strings.Count(o.stdout, passed) != 24 {
			t.Errorf("%s:\n%s", args, o.stdout)
		}
		if got := succeed(t, "", "sort out.npy --backend cpu --to text").stdout; got != "-11\n-10.5\n11.5\n12\n12.5\n" {
			t.Errorf("%s wrote %q", args, got)
		}
		if err := os.Remove("out.npy"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCheckReportsAndReplaysFaults(t *testing.T) {
	inKernelFolder(t)
	const drifting = "check k.wgsl --entry drift --bind 0:1=zeros:3 "
	for _, test := range []struct {
		args, kind, reason string
		failures           int
	}{
		{strings.Replace(scaling, "u32:5", "u32:6", 1) + "--strict --limits intel", "OutOfBounds", "index 5 of input, which has 5 elements\n\tk.wgsl:8: workgroup 1, invocation 1", 12},
		{drifting + "--seed 3", "Disagreement", "output[2], in binding 0:1, is 1.0009766 here, and 1 at 32 lanes under InOrder", 8},
		{drifting + "--tolerance 0.0001 --schedule random", "Disagreement", "output[2]", 2},
	} {
		o := execute(t, "", test.args+" --json --out 0:1=out.npy")
		var failures []checkCell
		for _, cell := range decode[[]checkCell](t, o.stdout) {
			if cell.Outcome == failed {
				failures = append(failures, cell)
			}
		}
		if _, err := os.Stat("out.npy"); o.err == nil || err == nil || len(failures) != test.failures {
			t.Fatalf("%s: %+v", test.args, o)
		}
		if cell := failures[0]; cell.Kind != test.kind || !strings.Contains(cell.Reason, test.reason) || cell.Sites[0].File != "k.wgsl" {
			t.Errorf("%s: %+v", test.args, cell)
		}
		again := execute(t, "", strings.TrimPrefix(failures[0].Replay, "lanesort "))
		if again.err == nil || strings.Count(again.stdout, failures[0].Reason) != 1 {
			t.Errorf("%s: %+v", failures[0].Replay, again)
		}
	}
	succeed(t, "", drifting+"--tolerance 0.001")
	succeed(t, "", drifting+"--scratch 0:1")
}

func TestCheckRunsOnlyTheWidthThatAKernelDemands(t *testing.T) {
	inKernelFolder(t)
	cells := decode[[]checkCell](t, succeed(t, "", "check k.wgsl --entry fixed --json").stdout)
	if len(cells) != 4 || cells[0].Width != 64 {
		t.Errorf("got %+v", cells)
	}
}

func TestCheckNamesBadArguments(t *testing.T) {
	inKernelFolder(t)
	for args, want := range map[string]string{
		"check absent.wgsl":                             "absent.wgsl",
		"check typo.wgsl":                               "typo.wgsl:2",
		"check k.wgsl":                                  "[scale negate drift fixed]",
		"check k.wgsl --entry drift":                    "output at @group(0) @binding(1) is missing",
		"check k.wgsl --entry drift --bind 0:1=zeros":   "needs a count",
		"check k.wgsl --entry drift --bind 0:1=zeros:0": "too small",
		scaling + "--bind 0:1=zeros:99999999999":        "the limit is",
		scaling + "--bind 0:0=doubles.npy":              "holds float64",
		scaling + "--bind 1:1=rows.npy":                 "add a column",
		scaling + "--bind 1:0=in.txt":                   "which numbers",
		scaling + "--bind 1:0=u32:1,-1":                 `"-1" is no number of type u32`,
		scaling + "--bind 7:7=zeros:1":                  "no buffer there",
		scaling + "--bind input":                        "not GROUP:BINDING=SOURCE",
		scaling + "--out 1:1=x.npy":                     "has no --bind",
		scaling + "--override offset":                   "not NAME=NUMBER",
		scaling + "--override ofset=1":                  "no override 'ofset'",
		scaling + "--groups 1":                          "2 times for 1 dispatches",
		scaling + "--entry negate --groups 1,2,3,4":     "is not X",
		scaling + "--entry negate --groups 70000":       "--limits chooses",
		scaling + "--width 5":                           "SubgroupWidth 5",
		scaling + "--width 0":                           "--width 0",
		scaling + "--tolerance -1":                      "--tolerance",
	} {
		if o := execute(t, "", args); o.err == nil || !strings.Contains(o.err.Error(), want) || o.stdout != "" {
			t.Errorf("%s gives %+v, want an error with %q", args, o, want)
		}
	}
}
