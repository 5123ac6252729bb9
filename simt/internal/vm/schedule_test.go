package vm_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lanesort/lanesort/simt/internal/vm"
)

// tickets gives each invocation its place in the order of execution.
var tickets = probe{size: 16, groups: 8, body: "output[g * 16u + t] = atomicAdd(&counters[0], 1u);"}

func TestSeedDecidesTheRun(t *testing.T) {
	for _, schedule := range schedules {
		config := vm.Config{Width: 8, Schedule: schedule}
		d := newDevice(config)
		first := tickets.output(t, d)
		if !slices.Equal(first, tickets.output(t, newDevice(config))) || !slices.Equal(first, tickets.output(t, d)) {
			t.Errorf("schedule %d: one seed gave two runs", schedule)
		}
		config.Seed++
		if slices.Equal(first, tickets.output(t, newDevice(config))) {
			t.Errorf("schedule %d: two seeds gave one run", schedule)
		}
	}
}

func TestLanesUpdateInNoFixedOrder(t *testing.T) {
	if order := tickets.output(t, newDevice(vm.Config{})); slices.IsSorted(order[:16]) && slices.IsSorted(order[16:32]) {
		t.Errorf("lanes took their turns in order: %v", order[:32])
	}
}

func TestOrderOfWorkgroups(t *testing.T) {
	ends := map[vm.Schedule]map[bool]bool{vm.InOrder: {}, vm.Reversed: {}, vm.Random: {}}
	for schedule, seen := range ends {
		for seed := range uint64(20) {
			order := tickets.output(t, newDevice(vm.Config{Schedule: schedule, Seed: seed}))
			seen[order[0] < order[len(order)-1]] = true
		}
	}
	if got, want := fmt.Sprint(ends), "map[0:map[true:true] 1:map[false:true] 2:map[false:true true:true]]"; got != want {
		t.Errorf("whether the first workgroup ran before the last, by schedule: got %s, want %s", got, want)
	}
}

func TestResidencyVaries(t *testing.T) {
	p := probe{size: 1, groups: 20, body: "output[g] = atomicAdd(&counters[0], 1u); workgroupBarrier(); atomicSub(&counters[0], 1u);"}
	peaks := map[uint32]bool{}
	for seed := range uint64(30) {
		peaks[1+slices.Max(p.output(t, newDevice(vm.Config{Schedule: vm.Random, Seed: seed})))] = true
	}
	if len(peaks) != 4 {
		t.Errorf("saw %v workgroups resident at once, want 1 to 4", peaks)
	}
}

func TestStarvation(t *testing.T) {
	// Each workgroup reports the state that its predecessor was in: 0 after
	// its ticket, 1 between its publications, 2 at the end.
	p := probe{size: 1, groups: 15, body: `
		let ticket = atomicAdd(&counters[15], 1u);
		atomicStore(&counters[ticket], 1u);
		atomicStore(&counters[ticket], 2u);
		var state = 0u;
		for (var poll = 0u; poll < 100u && ticket > 0u; poll++) { state = atomicLoad(&counters[ticket - 1u]); }
		output[ticket] = state;`}
	for _, schedule := range schedules {
		seen := map[uint32]bool{}
		for seed := range uint64(5) {
			states := p.output(t, newDevice(vm.Config{Schedule: schedule, Seed: seed}))
			if schedule == vm.Starving && states[1] != 0 {
				t.Errorf("seed %d: the first workgroup was not held back: %v", seed, states)
			}
			for _, state := range states[1:] {
				seen[state] = true
			}
		}
		if starved := schedule == vm.Starving; seen[0] != starved || seen[1] != starved || !seen[2] {
			t.Errorf("schedule %d: saw predecessors in states %v", schedule, seen)
		}
	}
}

func TestQuirks(t *testing.T) {
	p := probe{size: 16, subgroups: true, body: "output[t] = width * 10000u + subgroupAdd(1u) * 100u + lane;"}
	for quirk, want := range map[vm.Quirk]uint32{ // for invocation 13
		vm.NoQuirk: 8_08_05, vm.PartialSubgroups: 8_04_01, vm.MisreportedWidth: 16_08_05, vm.InterleavedLanes: 8_08_06,
	} {
		if got := p.output(t, newDevice(vm.Config{Width: 8, Quirk: quirk}))[13]; got != want {
			t.Errorf("quirk %d: got %d, want %d", quirk, got, want)
		}
	}
	_, err := p.run(t, newDevice(vm.Config{Quirk: vm.NoSubgroups}))
	wantFault(t, err, vm.InvalidShader)
}
