package simt_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/simt"
)

// kernel puts its body on line 2. That sees t, g, lane and width, and runs in workgroups of 64.
func kernel(body string) string {
	return `enable f16; @group(0) @binding(0) var<storage, read_write> out: array<u32>; ` +
		`@group(0) @binding(1) var<storage, read_write> flags: array<atomic<u32>>; ` +
		`var<workgroup> words: array<u32, 64>; var<workgroup> halves: array<f16, 64>; var<workgroup> pair: vec2u; var<workgroup> cell: atomic<u32>; ` +
		`@compute @workgroup_size(64) fn main(@builtin(local_invocation_index) t: u32, @builtin(workgroup_index) g: u32, ` +
		`@builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32) {` + "\n" + body + "\n}"
}

func checkBody(t *testing.T, config simt.Config, body string) error {
	t.Helper()
	bindings := []simt.Binding{simt.Bind(0, 0, make([]uint32, 2*64)), simt.Bind(0, 1, make([]uint32, 2))}
	return compile(t, kernel(body)).Check(t.Context(), config, nil, simt.Dispatch{Groups: [3]int{2}, Bindings: bindings})
}

func TestOnlyStrictGoesBeyondTheSpecification(t *testing.T) {
	for body, strictly := range map[string]simt.FaultKind{
		"out[64 * g + t] = words[t] + 1; words[t] = 9;":                                                         simt.Uninitialized,
		"atomicStore(&cell, 1); _ = atomicAdd(&cell, 1) + atomicLoad(&cell);":                                   simt.Race,
		"let x = subgroupShuffle(t, lane + 1); if lane + 1 < min(width, 64) { out[64 * g + t] = u32(x == t); }": simt.InactiveLane,
		"if t == 0 && g == 0 { atomicStore(&flags[1], 7); atomicStore(&flags[0], 1); } " +
			"if g == 1 { for (var i = 0; i < 9; i++) { if atomicLoad(&flags[0]) == 1 { out[t] |= 7 - atomicLoad(&flags[1]); } } }": simt.Disagreement,
		"_ = t > 0 && atomicAdd(&flags[0], 1) > 0;":                                         simt.InvalidShader,
		"if t == 0 { out[g] = u32(atomicCompareExchangeWeak(&flags[g], 0, 1).exchanged); }": simt.Disagreement,
	} {
		if err := checkBody(t, simt.Config{}, body); err != nil {
			t.Errorf("%s\n%v", body, err)
		}
		if fault, ok := errors.AsType[*simt.Fault](checkBody(t, simt.Config{Strict: true}, body)); !ok || fault.Kind != strictly {
			t.Errorf("%s\ngot %v, want %v", body, fault, strictly)
		}
	}
}

func TestStaleLoadsNeverGoBack(t *testing.T) {
	const body = "var last = 0u; for (var i = 0; i < 20; i++) { if t == 0 && i % 3 == 0 { last = atomicAdd(&flags[0], 1) + 1; } " +
		"let now = atomicLoad(&flags[0]); _ = out[select(0, 999, now < last)]; last = now; }"
	if err := checkBody(t, simt.Config{Strict: true}, body); err != nil {
		t.Error(err)
	}
}

func TestNoFalseAlarms(t *testing.T) {
	for _, body := range []string{
		"halves[t] = f16(t); workgroupBarrier(); out[64 * g + t] = u32(halves[t ^ 1]);",
		"var x = 1u; for (var d = 1u; d < width; d *= 2) { x += select(0, subgroupShuffleUp(x, d), lane >= d); } out[64 * g + t] = x - lane;",
		// Long loops, and waits that are bounded or that a peer ends, are no hangs.
		"if t + g == 0 && width == 4 { var x = 1u; for (var i = 0; i < 300000; i++) { x *= 3; } }",
		"if t == 0 { for (var i = 0; i < 2000 && atomicLoad(&flags[0]) == 0; i++) {} }",
		"if width < 64 { if t == 63 { for (var i = 0; i < 3000; i++) { _ = atomicLoad(&flags[0]); } atomicStore(&cell, 1); } " +
			"if t == 0 { while atomicLoad(&cell) == 0 { _ = atomicLoad(&flags[0]); } } }",
		"var n = 0; while g == 0 && width > 8 && workgroupUniformLoad(&pair).x == 0 { if t == 63 { n++; pair.x = u32(n == 900); } }",
	} {
		if err := checkBody(t, simt.Config{}, body); err != nil {
			t.Errorf("%s\n%v", body, err)
		}
	}
}

func TestFaultsInAUsersKernel(t *testing.T) {
	for _, test := range []struct {
		body             string
		kind             simt.FaultKind
		variable, detail string
	}{
		{"words[t] = t; subgroupBarrier(); _ = words[t ^ 1];", simt.Race, "words", "no workgroupBarrier"},
		{"out[64 * g + t] = 1; workgroupBarrier(); _ = out[64 * g + (t ^ 1)];", simt.Race, "out", "no storageBarrier"},
		{"out[t] = 1;", simt.Race, "out", "another workgroup's write"},
		{"if t < 2 { pair[t] = 1; }", simt.Race, "pair", "may write the whole vector"},
		{"halves[t / 2] = 1;", simt.Race, "halves", "write of halves[0]"},
		{"_ = words[i32(t) - 1];", simt.OutOfBounds, "words", "index -1 of words"},
		{"_ = select(0, words[t - 1], t > 0);", simt.OutOfBounds, "words", "select evaluates all its arguments"},
		{"var a: array<vec2u, 2>; _ = a[1][t];", simt.OutOfBounds, "a", "index 2 of a[1], which has 2"},
		{"_ = subgroupShuffleUp(t, 1);\nout[64 * g + t] = subgroupShuffleXor(t, 16) ^ t;", simt.InactiveLane, "", "lane 16, in a subgroup of 4"},
		{"_ = words[subgroupShuffleDown(0u, 1)];", simt.InactiveLane, "", "the result depends on it"},
		{"if g == 0 { atomicStore(&flags[0], 1); } while atomicLoad(&flags[0]) == 0 {}", simt.Hang, "", "1 of 2 workgroups are paused or have not started"},
		{"loop { if t > 64 { break; } }", simt.Hang, "", "nothing changes"},
		{"while workgroupUniformLoad(&words[0]) == 0 { if t == 0 { words[0] = atomicLoad(&flags[0]); } }", simt.Hang, "", "nothing changes"},
		{"if t == 0 { for (var spins = 0; atomicLoad(&flags[0]) == 0; spins++) {\nfor (var i = 0; i < 1; i++) {} } }", simt.Hang, "", "step budget"},
	} {
		fault, ok := errors.AsType[*simt.Fault](checkBody(t, simt.Config{}, test.body))
		line := 2
		if test.kind == simt.InactiveLane {
			line += strings.Count(test.body, "\n")
		}
		if !ok || fault.Kind != test.kind || fault.Variable != test.variable || !strings.Contains(fault.Detail, test.detail) ||
			fault.Sites[0].Line != line || errors.Is(fault, lanesort.ErrInvalid) {
			t.Errorf("%s\ngot %v, want a %v of %q on line %d, with %q", test.body, fault, test.kind, test.variable, line, test.detail)
		}
	}
}

func TestAPassedPointerIsCheckedWhereItIsUsed(t *testing.T) {
	const functions = `var<workgroup> grid: array<array<u32, 2>, 3>;
		fn put(p: ptr<workgroup, u32>, wanted: bool) { if wanted { *p = 1; } }
		fn relay(p: ptr<workgroup, u32>, wanted: bool) { put(p, wanted); }
		fn row(p: ptr<workgroup, array<u32, 2>>, x: u32, wanted: bool) { relay(&p[x], wanted); }`
	for body, want := range map[string]string{
		"row(&grid[t / 2], t % 2, t < 6);":  "<nil>",
		"row(&grid[t / 2], t % 2, t == 6);": "index 3 of grid, which has 3",
		"row(&grid[0], t, t == 2);":         "index 2 of p, which has 2 elements, in grid",
	} {
		if err := compile(t, kernel(body)+functions).Check(t.Context(), simt.Config{}, nil, simt.Dispatch{Groups: [3]int{1}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\ngot %v, want %s", body, err, want)
		}
	}
}

func TestGridsInThreeDimensions(t *testing.T) {
	module := compile(t, `@group(0) @binding(0) var<storage, read_write> out: array<array<vec4u, 3>>; override depth = 1;
		@compute @workgroup_size(3, 2, depth) fn main(@builtin(global_invocation_id) id: vec3u, @builtin(global_invocation_index) i: u32,
			@builtin(local_invocation_id) local: vec3u, @builtin(local_invocation_index) t: u32,
			@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u) {
			out[i] = array(vec4(id, t), vec4(local, groups.z), vec4(group, groups.y));
		}`)
	out := make([][3][4]uint32, 6*6*8)
	err := module.Run(t.Context(), simt.Config{SubgroupWidth: 8}, simt.Dispatch{
		Groups: [3]int{2, 3, 4}, Overrides: map[string]float64{"depth": 2}, Bindings: []simt.Binding{simt.Bind(0, 0, out)},
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, got := range out {
		x, y, z := uint32(i%6), uint32(i/6%6), uint32(i/36)
		if want := [3][4]uint32{{x, y, z, x%3 + y%2*3 + z%2*6}, {x % 3, y % 2, z % 2, 4}, {x / 3, y / 2, z / 2, 3}}; got != want {
			t.Fatalf("invocation %d: got %v, want %v", i, got, want)
		}
	}
}

func TestAnEntryPointMayDemandItsWidth(t *testing.T) {
	module := compile(t, `enable subgroups, subgroup_size_control; override lanes = 16;
		@group(0) @binding(0) var<storage, read_write> out: vec2u;
		@compute @workgroup_size(256) @subgroup_size(lanes) fn fixed(@builtin(local_invocation_index) t: u32, @builtin(subgroup_size) width: u32) {
			let active = subgroupAdd(1u);
			if t == 0 { out = vec2(width, active); }
		}
		@compute @workgroup_size(1) fn free() {}
		@compute @workgroup_size(8, 8) @subgroup_size(lanes) fn narrow() {}`)
	out := make([]uint32, 2)
	dispatch := func(entry string, lanes float64) simt.Dispatch {
		return simt.Dispatch{Entry: entry, Groups: [3]int{1}, Overrides: map[string]float64{"lanes": lanes}, Bindings: []simt.Binding{simt.Bind(0, 0, out)}}
	}
	for _, test := range []struct {
		quirk simt.Quirk
		then  string
		runs  int
	}{{simt.NoQuirk, "fixed", 4}, {simt.NoQuirk, "free", 24}, {simt.PartialSubgroups, "fixed", 4}, {simt.MisreportedWidth, "free", 20}} {
		runs := 0
		err := module.Check(t.Context(), simt.Config{Quirk: test.quirk}, func() error {
			if runs++; out[0] != 16 || out[1] != 16 {
				return fmt.Errorf("got %v", out)
			}
			return nil
		}, dispatch("fixed", 16), dispatch(test.then, 16))
		if err != nil || runs != test.runs {
			t.Errorf("%+v: %d runs: %v", test, runs, err)
		}
	}
	for cause, bad := range map[string]simt.Dispatch{
		"a power of two": dispatch("fixed", 12), "4 to 128 lanes": dispatch("fixed", 256),
		"the device has 8 to 32 lanes": dispatch("fixed", 64), "no multiple of @subgroup_size(16)": dispatch("narrow", 16),
	} {
		if err := module.Run(t.Context(), simt.Config{Limits: simt.Intel()}, bad); !errors.Is(err, lanesort.ErrInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrInvalid with %q", err, cause)
		}
	}
}

const steps = `@group(0) @binding(0) var<storage> src: array<u32>;
@group(2) @binding(1) var<storage, read_write> dst: array<u32>;
@group(2) @binding(1) var<storage, read_write> quad: vec4u;
@compute @workgroup_size(1) fn double(@builtin(workgroup_id) id: vec3u) { dst[id.x] = 2 * src[id.x]; }
@compute @workgroup_size(2, 2) fn clash() { dst[0] = 1; }
@compute @workgroup_size(1) fn wide() { quad = vec4u(); }
@compute @workgroup_size(32, 32) fn large() {}`

func double(dst, src []uint32) simt.Dispatch {
	return simt.Dispatch{Entry: "double", Groups: [3]int{len(dst)}, Bindings: []simt.Binding{simt.Bind(0, 0, src), simt.Bind(2, 1, dst)}}
}

func TestDispatchesShareTheSlicesThatTheyBind(t *testing.T) {
	module, data := compile(t, steps), []uint32{1, 2, 0, 0, 0, 0, 0}
	chain := []simt.Dispatch{double(data[2:4], data[:2]), double(data[4:], data[1:4]), double(data[:1], data[6:])}
	given, want, runs := slices.Clone(data), []uint32{16, 2, 2, 4, 4, 4, 8}, 0
	err := module.Check(t.Context(), simt.Config{Limits: simt.Intel()}, func() error {
		if runs++; !slices.Equal(data, want) {
			return fmt.Errorf("got %v", data)
		}
		return nil
	}, chain...)
	if err != nil || runs != 3*4 || !slices.Equal(data, given) {
		t.Fatalf("%d runs left %v: %v", runs, data, err)
	}

	err = module.Run(t.Context(), simt.Config{Seed: 5}, append(chain, simt.Dispatch{Entry: "clash", Groups: [3]int{1}, Bindings: chain[0].Bindings})...)
	const report = `simt: Race in kernel clash (dispatch 4 of 4): write of dst[0], with no storageBarrier since another invocation's write
	test.wgsl:5: workgroup 0, invocation 1 = (1, 0, 0) (lane 1)
	test.wgsl:5: workgroup 0, invocation 0 = (0, 0, 0) (lane 0)
	replay with SubgroupWidth: 32, Schedule: simt.InOrder, Seed: 5`
	if fmt.Sprint(err) != report || !slices.Equal(data, given) {
		t.Errorf("a fault left %v: %v", data, err)
	}
	if err := module.Run(t.Context(), simt.Config{}, chain...); err != nil || !slices.Equal(data, want) {
		t.Errorf("got %v, want %v: %v", data, want, err)
	}
}

func TestCheckSaysWhichRunsFail(t *testing.T) {
	module, out := compile(t, kernel("if t == 0 { out[g] = u32(width < 16); }")), make([]uint32, 2)
	dispatch := simt.Dispatch{Groups: [3]int{2}, Bindings: []simt.Binding{simt.Bind(0, 0, out)}}
	const report = `simt: Disagreement in kernel main: out[0], in @group(0) @binding(0), is 1 at width 4 under InOrder, ` +
		`and 0 at width 32 under InOrder; the runs that differ from the latter are those at widths 4 and 8 under every schedule
	test.wgsl:1
	replay with SubgroupWidth: 4, Schedule: simt.InOrder, Seed: 0`
	if err := module.Check(t.Context(), simt.Config{}, nil, dispatch); fmt.Sprint(err) != report {
		t.Errorf("got %v", err)
	}
	runs := 0
	err := module.Check(t.Context(), simt.Config{}, func() error {
		if runs++; out[1] == 1 || runs == 2 || runs == 3 {
			return errWrong
		}
		return nil
	}, dispatch)
	if !errors.Is(err, errWrong) || !strings.Contains(err.Error(), "at widths 4 and 8 under every schedule; at width 32 under Reversed and Random") {
		t.Errorf("got %v", err)
	}
	if err := module.Check(t.Context(), simt.Config{Limits: simt.AMD()}, nil, dispatch); err != nil {
		t.Errorf("at 32 and 64 lanes: %v", err)
	}
}

func TestBadDispatchesAreRefusedBeforeAnyRuns(t *testing.T) {
	module, data := compile(t, steps), []uint32{1, 2, 3}
	with := func(entry string, groups [3]int, bindings ...simt.Binding) simt.Dispatch {
		return simt.Dispatch{Entry: entry, Groups: groups, Bindings: bindings}
	}
	one, src, dst := [3]int{1, 1, 1}, simt.Bind(0, 0, data[:1]), simt.Bind(2, 1, data[1:])
	for cause, bad := range map[string]simt.Dispatch{
		"dst at @group(2) @binding(1) is missing":  with("double", one, src),
		"has 8 bytes, and vec4<u32> needs 16":      with("wide", one, dst),
		"has 0 bytes":                              with("double", one, src, simt.Bind[uint32](2, 1, nil)),
		"Go type *int, which holds pointers":       with("double", one, src, simt.Bind(2, 1, []*int{nil})),
		"struct { A [1]string }, which holds":      with("double", one, src, simt.Bind(2, 1, make([]struct{ A [1]string }, 1))),
		"bound twice":                              with("double", one, src, dst, dst),
		"shares memory with that of src":           with("double", one, simt.Bind(0, 0, data), dst),
		"no compute entry point 'main'":            with("main", one),
		"name one of":                              with("", one),
		"Groups is not set":                        with("double", [3]int{}, src, dst),
		"-1 x 1 x 1 workgroups":                    with("double", [3]int{-1}, src, dst),
		"from 0 to 65535":                          with("double", [3]int{1, 65536}, src, dst),
		"the simulator's limit":                    with("double", [3]int{65535, 65535, 65535}, src, dst),
		"32 x 32 x 1 invocations":                  with("large", one),
		"has 2000 bytes, where the limit is 1024":  with("double", one, src, simt.Bind(2, 1, make([]byte, 2000))),
		"have 1012 bytes, where the limit is 1000": with("double", one, src, simt.Bind(2, 1, make([]byte, 1000))),
		"no override 'n'":                          {Entry: "double", Groups: one, Overrides: map[string]float64{"n": 1}},
	} {
		config := simt.Config{Limits: simt.Limits{BindingBytes: 1024, MemoryBytes: 1000}}
		for _, err := range []error{module.Run(t.Context(), config, double(data[1:], data[:1]), bad), module.Check(t.Context(), config, nil, double(data[1:], data[:1]), bad)} {
			if !errors.Is(err, lanesort.ErrInvalid) || !strings.Contains(err.Error(), cause) || data[1] != 2 {
				t.Errorf("got %v, want ErrInvalid with %q", err, cause)
			}
		}
	}
	_, err := simt.Compile("typo.wgsl", "\nconst x = y;")
	if fault, ok := errors.AsType[*simt.Fault](err); !ok || !errors.Is(err, lanesort.ErrInvalid) || fault.Kind != simt.InvalidShader || !strings.HasSuffix(err.Error(), "\ttypo.wgsl:2") {
		t.Errorf("got %v", err)
	}
	if err := module.Check(t.Context(), simt.Config{}, nil); !errors.Is(err, lanesort.ErrInvalid) {
		t.Errorf("a check of nothing gives %v", err)
	}
}

func TestEndlessCallsCanBeCancelled(t *testing.T) {
	source := "fn f60() {} @compute @workgroup_size(1) fn main() { f0(); }"
	for i := range 60 {
		source += fmt.Sprintf("fn f%d() { f%d(); f%[2]d(); }", i, i+1)
	}
	module, dispatch := compile(t, source), simt.Dispatch{Groups: [3]int{1}}
	if fault, ok := errors.AsType[*simt.Fault](module.Run(t.Context(), simt.Config{StepBudget: 1}, dispatch)); !ok || fault.Kind != simt.Hang {
		t.Errorf("got %v, want a hang", fault)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Millisecond)
	defer cancel()
	if err := module.Check(ctx, simt.Config{StepBudget: 1 << 30}, nil, dispatch); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the context's error", err)
	}
}
