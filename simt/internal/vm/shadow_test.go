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
			shadow   cell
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
				now.kind = accessKind(random.IntN(3))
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
				return !ordered && (e.kind != now.kind || e.kind == write)
			})
			a := newAccess(stamps[team], 1, now.kind) | access(now.invocation)
			if got := !shadow.noteAlone(a, time.past) && shadow.note(a, &time) != 0; got != want {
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

func pick(random *rand.Rand, choices ...int) int { return choices[random.IntN(len(choices))] }
