package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/device/webgpu/webgputest"
	"github.com/lanesort/lanesort/internal/measure"
)

func TestDevicesListsAdaptersOrSaysWhyNot(t *testing.T) {
	found, text := decode[inventory](t, succeed(t, "", "devices --json").stdout), succeed(t, "", "devices").stdout
	if len(found.Runtimes) != 2 {
		t.Fatalf("%+v", found)
	}
	for _, r := range found.Runtimes {
		want := r.Problem
		if len(r.Adapters) > 0 {
			want = r.Adapters[0].Name
		}
		if want == "" || !strings.Contains(text, r.Runtime+" runtime: "+want) {
			t.Errorf("%+v is not in\n%s", r, text)
		}
	}
}

func TestBench(t *testing.T) {
	if r := decode[measure.Result](t, succeed(t, "", "bench cpu1:f64:999 --json").stdout); r.Row.N() != 999 || r.Seconds <= 0 || r.PeerSeconds <= 0 {
		t.Errorf("%+v", r)
	}
	inFolder(t, map[string]string{"text": "abracadabra"})
	table := succeed(t, "", "bench cpu:u32,i64:500 --suffixes text --adapter no-such-adapter").stdout
	if strings.Count(table, "slices.Sort") != 2 || strings.Count(table, "suffixarray") != 1 {
		t.Error(table)
	}
}

func TestProbeRanksTuningsAndListsRefusals(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles kernels")
	}
	o := execute(t, "", "probe --allow-software --keys 3000 --ranking barrier --workgroup-size 64 --keys-per-thread 2,3,4000 --json")
	webgputest.Check(t, o.err)
	report := decode[probeReport](t, o.stdout)
	if len(report.Ran) != 2 || report.Ran[0].Seconds > report.Ran[1].Seconds || report.CopyBandwidth <= 0 ||
		len(report.Refused) != 1 || !strings.Contains(report.Refused[0].Refused, "KeysPerThread") {
		t.Fatalf("%+v", report)
	}
	var text strings.Builder
	if err := report.print(&text); err != nil {
		t.Fatal(err)
	}
	best := "lanesort.Tuning{Algorithm: lanesort.OneSweep, Ranking: lanesort.Barrier, WorkgroupSize: 64, KeysPerThread: "
	if !strings.Contains(text.String(), best) || !strings.Contains(text.String(), cause(report.Refused[0].Refused)) {
		t.Error(text.String())
	}
}

func TestWidthsRunsEveryCase(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates every kernel")
	}
	if matrix := succeed(t, "", "widths --width 16").stdout; strings.Count(matrix, passed) != len(widthCases) {
		t.Error(matrix)
	}
}

func TestWidthsReplaysAFailure(t *testing.T) {
	o := execute(t, "", "widths --case ballot-u32 --width 8,64 --step-budget 1 --seed 7 --json")
	cells := decode[[]widthCell](t, o.stdout)
	if o.err == nil || len(cells) != 2 || cells[1].Outcome != failed {
		t.Fatalf("a budget of one step gives %v and %+v", o.err, cells)
	}
	again := execute(t, "", strings.TrimPrefix(cells[1].Replay, "lanesort")+" --json")
	if replayed := decode[[]widthCell](t, again.stdout); !slices.Equal(replayed, cells[1:]) {
		t.Errorf("%+v replays as %+v", cells[1], replayed)
	}
}
