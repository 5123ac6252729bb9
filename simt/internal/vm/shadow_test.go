package vm

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A cell remembers three accesses. It must find a race exactly when a list of
// them all would.
func TestCellAgreesWithFullHistory(t *testing.T) {
	const teams, members = 3, 2
	type event struct {
		invocation, barriers int
		kind                 accessKind
	}
	random := rand.New(rand.NewPCG(1, 2))
	races := 0
	for range 50_000 {
		var (
			word     cell
			time     clock
			stamps   [teams]uint32
			barriers [teams]int
			history  []event // of this epoch
		)
		openEpoch := func() {
			time.advance()
			for team := range stamps {
				stamps[team] = time.tick(team)
			}
			history = nil
		}
		openEpoch()
		now := event{}
		for range 20 {
			if random.IntN(2) == 0 {
				now.invocation = random.IntN(pick(random, members, teams*members))
			}
			if random.IntN(3) == 0 {
				now.kind = accessKind(random.IntN(4))
			}
			team := now.invocation / members
			switch random.IntN(8) {
			case 0:
				openEpoch()
			case 1, 2:
				stamps[team] = time.tick(team)
				barriers[team]++
			}
			now.barriers = barriers[team]
			want := slices.ContainsFunc(history, func(e event) bool {
				ordered := e.invocation == now.invocation || e.invocation/members == team && e.barriers < now.barriers
				return !ordered && (e.kind != now.kind || e.kind.writes())
			})
			a := newAccess(stamps[team], 1, now.kind) | access(now.invocation)
			alone := a.kind().writes() && word.writeAlone(a, time.horizon()) || !a.kind().writes() && word.shareAlone(a, time.horizon(), 0)
			if got := !alone && word.note(a, &time) != 0; got != want {
				t.Fatalf("%+v after %+v: a race is %v, want %v", now, history, got, want)
			}
			if want {
				races++
				break
			}
			history = append(history, now)
		}
	}
	if races == 0 {
		t.Error("no history had a race")
	}
}

func TestStampsStartOver(t *testing.T) {
	time, memory := clock{past: eraStamps - 1}, shadow{cells: make([]cell, 2)}
	memory.read(&time)[0].note(newAccess(time.tick(0), 1, write), &time)
	time.advance()
	stamp, cells := time.tick(0), memory.read(&time)
	if stamp != 1 || cells[0].exclusive == 0 || cells[1].exclusive != 0 {
		t.Fatalf("stamp %d and cells %v, want stamp 1 and only the first cell written", stamp, cells)
	}
	if earlier := cells[0].note(newAccess(stamp, 1, write)|1, &time); earlier != 0 {
		t.Errorf("a write races with %#x from the era before", earlier)
	}
}

func pick(random *rand.Rand, choices ...int) int { return choices[random.IntN(len(choices))] }
