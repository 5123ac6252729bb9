package vm_test

import (
	"slices"
	"testing"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

const shared = `
var<workgroup> word: u32;
var<workgroup> words: array<u32, 256>;
var<workgroup> cell: atomic<u32>;
fn sync() { workgroupBarrier(); }`

const clearAll = "if t == 0u { word = 0u; atomicStore(&cell, 0u); } words[t] = 0u; workgroupBarrier();\n"

// everywhere runs a body on two workgroups of 256, at every width and schedule.
func everywhere(t *testing.T, declarations, body string, judge func(probe, error)) {
	t.Helper()
	p := probe{declarations: declarations, body: body, subgroups: true, size: 256, groups: 2, input: []uint32{1, 2, 3}}
	for _, width := range widths {
		for _, schedule := range schedules {
			_, err := p.run(t, newDevice(vm.Config{Width: width, Schedule: schedule, Seed: uint64(width), StepBudget: 1000}))
			judge(p, err)
		}
	}
}

func TestEachCheckHasAKernelThatTriggersIt(t *testing.T) {
	tests := []struct {
		name string
		kind vm.FaultKind
		body string
	}{
		{"two writes", vm.Race, "word = t; // here"},
		{"read after write", vm.Race, clearAll + "words[t] = t; // here\n _ = words[t ^ 1u]; // here"},
		{"write after read", vm.Race, clearAll + "_ = words[255u - t]; // here\n words[t] = t; // here"},
		{"write after many reads, its own last", vm.Race, clearAll + "_ = word; // here\n if t == 255u { word = 1u; } // here"},
		{"atomic load after store", vm.Race, clearAll + "if t == 0u { atomicStore(&cell, 1u); } // here\n _ = atomicLoad(&cell); // here"},
		{"atomic load after update", vm.Race, clearAll + "atomicAdd(&cell, 1u); // here\n if t == 0u { _ = atomicLoad(&cell); } // here"},
		{"update after atomic store", vm.Race, clearAll + "if t == 9u { atomicStore(&cell, 1u); } // here\n atomicOr(&cell, 1u); // here"},
		{"update hidden by its own load", vm.Race, clearAll + "if t == 0u { atomicAdd(&cell, 1u); // here\n _ = atomicLoad(&cell); }\n" +
			"if t == 1u { _ = atomicLoad(&cell); } // here"},
		{"a ballot is no barrier", vm.Race, clearAll + "words[t] = t; // here\n _ = subgroupBallot(true); _ = words[t ^ 1u]; // here"},
		{"storage barrier for workgroup memory", vm.Race, clearAll + "words[t] = t; // here\n storageBarrier(); _ = words[t ^ 1u]; // here"},
		{"workgroup barrier for storage", vm.Race, "output[g * 256u + t] = t; // here\n workgroupBarrier(); _ = output[g * 256u + (t ^ 1u)]; // here"},
		{"between workgroups", vm.Race, "storageBarrier(); output[t] = g; storageBarrier(); // here"},

		{"past storage", vm.OutOfBounds, "_ = input[min(t, 3u)]; // here"},
		{"past workgroup memory", vm.OutOfBounds, "words[t + 1u] = 0u; // here"},
		{"past a local array", vm.OutOfBounds, "var a: array<array<u32, 2>, 4>; a[0][t & 2u] = 1u; // here"},
		{"past a vector", vm.OutOfBounds, "_ = group[t & 3u]; // here"},
		{"past an array by a folded let", vm.OutOfBounds, "var a: array<u32, 2>; let k = 2u; _ = a[k]; // here"},
		{"below zero", vm.OutOfBounds, "atomicAdd(&counters[min(t, 1u) - 1u], 1u); // here"},

		{"unwritten workgroup memory", vm.Uninitialized, "_ = words[t]; // here"},
		{"another workgroup's leavings", vm.Uninitialized, "if g == 0u { words[t] = 1u; }\n _ = words[t]; // here"},
		{"update of unwritten memory", vm.Uninitialized, "atomicAdd(&cell, 1u); // here"},
		{"unwritten storage", vm.Uninitialized, "_ = output[t]; // here"},

		{"barrier for some lanes", vm.DivergentBarrier, "if lane != 1u { workgroupBarrier(); } // here"},
		{"barrier for some subgroups", vm.DivergentBarrier, "if t < 128u { workgroupBarrier(); } // here"},
		{"barrier after a return", vm.DivergentBarrier, "if t == 7u { return; }\n storageBarrier(); // here"},
		{"two barriers", vm.DivergentBarrier, "if t < 128u { workgroupBarrier(); } // here\n else { workgroupBarrier(); } // here"},

		{"shuffle from an inactive lane", vm.InactiveLane, "if lane > 0u { _ = subgroupShuffle(t, 0u); } // here"},
		{"shuffle up from an inactive lane", vm.InactiveLane, "if lane > 0u { _ = subgroupShuffleUp(t, 1u); } // here"},
		{"shuffle past the width", vm.InactiveLane, "_ = subgroupShuffleXor(t, width); // here"},
		{"broadcast of many lanes", vm.InactiveLane, "_ = subgroupBroadcast(t, lane); // here"},

		{"endless wait", vm.Hang, "while atomicLoad(&counters[0]) == 0u {} // here"},
		{"subgroup barrier", vm.InvalidShader, "subgroupBarrier(); // here"},
		{"unsupported WGSL", vm.InvalidShader, "_ = dpdx(0.5); // here"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			everywhere(t, shared, test.body, func(p probe, err error) {
				if got, want := linesOf(wantFault(t, err, test.kind)), p.markedLines(); !slices.Equal(got, want) {
					t.Fatalf("%v blames lines %v, want %v", err, got, want)
				}
			})
		})
	}
}

func TestOneBarrierReachedByTwoCallsDiverges(t *testing.T) {
	everywhere(t, shared, "if t < 128u { sync(); } else { sync(); }", func(_ probe, err error) {
		wantFault(t, err, vm.DivergentBarrier)
	})
}

func TestSoundKernelsPass(t *testing.T) {
	for name, body := range map[string]string{
		"own word":         "words[t] = t; words[t] += 1u; output[g * 256u + t] = words[t]; output[g * 256u + t] += 1u;",
		"barrier":          "words[t] = t; sync(); let x = words[255u - t]; sync(); words[t] = x;",
		"storage barrier":  "output[g * 256u + t] = t; storageBarrier(); _ = output[g * 256u + 255u - t];",
		"updates":          clearAll + "atomicAdd(&cell, 1u); atomicMax(&cell, t); sync(); _ = atomicLoad(&cell);",
		"storage atomics":  "atomicStore(&counters[0], t); atomicAdd(&counters[0], atomicLoad(&counters[0]));",
		"uniform load":     "if t == 0u { word = 1u; } let x = workgroupUniformLoad(&word); if t == 200u { word = x; }",
		"guarded index":    "if t < 3u && input[t] > 0u || t >= 3u || input[t] == 0u { return; }",
		"guarded by a let": "var a: array<u32, 2>; let k = 2u; if k < 2u { a[k] = 1u; }",
		"edge of a scan":   "_ = subgroupShuffleUp(t, 1u) + subgroupShuffleDown(t, 1u);",
		"wait for a peer":  "if t == 255u { atomicStore(&counters[g], 1u); } if t == 0u { while atomicLoad(&counters[g]) == 0u {} }",
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, shared, body, func(_ probe, err error) {
				if err != nil {
					t.Fatal(err)
				}
			})
		})
	}
}

func TestRaceNamesBothParties(t *testing.T) {
	p := probe{size: 64, groups: 3, body: "if g == 0u && t == 37u || g == 2u && t == 10u { output[0] = 1u; }"}
	_, err := p.run(t, newDevice(vm.Config{Width: 8}))
	sites := wantFault(t, err, vm.Race)
	slices.SortFunc(sites, func(a, b vm.Site) int { return a.Workgroup - b.Workgroup })
	want := []vm.Site{
		{File: "probe", Line: 10, Workgroup: 0, Invocation: 37, Lane: 5},
		{File: "probe", Line: 10, Workgroup: 2, Invocation: 10, Lane: 2},
	}
	if !slices.Equal(sites, want) {
		t.Errorf("got %+v, want %+v", sites, want)
	}
}

func TestFaultsNameTheLineThatWasWritten(t *testing.T) {
	_, err := newDevice(vm.Config{}).Compile(&device.Shader{
		Source:  "\nconst half = 0.5u;",
		Origins: []device.Origin{{File: "a.wgsl", Line: 1}, {File: "b.wgsl", Line: 70}},
	})
	if site := wantFault(t, err, vm.InvalidShader)[0]; site.File != "b.wgsl" || site.Line != 70 {
		t.Errorf("got %+v, want b.wgsl:70", site)
	}
}

func TestLimits(t *testing.T) {
	for name, p := range map[string]probe{
		"workgroup size":   {size: 257},
		"workgroup memory": {size: 1, declarations: "var<workgroup> a: array<u32, 4093>; var<workgroup> b: u32;", body: "_ = &a; _ = &b;"},
		"workgroups":       {size: 1, groups: 65536},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := p.run(t, newDevice(vm.Config{}))
			wantFault(t, err, vm.LimitExceeded)
		})
	}
	probe{size: 256, declarations: "var<workgroup> a: array<u32, 4092>; var<workgroup> b: u32; var<workgroup> unused: u32;", body: "_ = &a; _ = &b;"}.output(t, newDevice(vm.Config{}))
	for _, words := range []int{0, 1<<25 + 1} {
		_, err := newDevice(vm.Config{}).Allocate(words)
		wantFault(t, err, vm.LimitExceeded)
	}
}
