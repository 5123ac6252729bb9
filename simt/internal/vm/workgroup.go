package vm

import (
	"slices"

	"github.com/lanesort/lanesort/simt/internal/wgsl"
)

// A workgroup is a place on the device, which one workgroup after another takes.
type workgroup struct {
	*dispatch
	id         int
	subgroups  []subgroup
	ready      []*subgroup // in the order that they will run
	running    int         // subgroups that have not returned from main
	waiting    int         // at the barrier
	barrier    arrival     // the first of them
	starvation starvation

	registers []uint32
	memory    []uint32
	shadow    shadow
	clock     clock  // for memory; its teams are the subgroups
	stamp     uint32 // from the device's storage clock
}

// An arrival is a subgroup at a barrier.
type arrival struct {
	subgroup *subgroup
	barrier  *wgsl.Barrier
	path     uint64
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// join starts a goroutine for each subgroup of the dispatch's workgroups.
func (g *workgroup) join(run *dispatch) {
	g.dispatch = run
	g.memory, g.shadow.cells = resize(g.memory, run.WorkgroupWords), resize(g.shadow.cells, run.WorkgroupWords)
	frame := run.Registers * run.lanes.width
	g.registers = resize(g.registers, frame*run.lanes.subgroups)
	g.subgroups = resize(g.subgroups, run.lanes.subgroups)
	for i := range g.subgroups {
		g.subgroups[i].start(g, i, g.registers[i*frame:][:frame])
	}
}

func (g *workgroup) leave() {
	for i := range g.subgroups {
		g.subgroups[i].stop()
	}
	g.dispatch, g.starvation = nil, starvation{}
}

func (g *workgroup) launch(id int) {
	g.id, g.running = id, len(g.subgroups)
	clear(g.shadow.cells)
	g.openEpoch(wgsl.WorkgroupBarrier)
	g.openEpoch(wgsl.StorageBarrier)
	g.release()
}

// openEpoch orders what follows after all that the workgroup has done.
func (g *workgroup) openEpoch(scope wgsl.BarrierScope) {
	if scope == wgsl.StorageBarrier {
		g.stamp = g.device.storageClock.tick(g.id)
		return
	}
	g.clock.advance()
	for i := range g.subgroups {
		g.subgroups[i].stamp = g.clock.tick(i)
	}
}

// release makes every subgroup ready.
func (g *workgroup) release() {
	g.waiting, g.ready = 0, g.ready[:0]
	for i := range g.subgroups {
		g.ready = append(g.ready, &g.subgroups[i])
	}
	if g.device.config.Schedule == Reversed {
		slices.Reverse(g.ready)
	}
}

// resume runs g.ready[i] until it next pauses.
func (g *workgroup) resume(i int) *Fault {
	s := g.ready[i]
	g.ready = slices.Delete(g.ready, i, i+1)
	switch why, _ := s.next(); why {
	case faulted:
		return s.fault
	case preempted:
		g.ready = append(g.ready, s)
	case returned:
		g.running--
	case atBarrier:
		g.waiting++
	}
	switch {
	case len(g.ready) > 0 || g.waiting == 0:
	case g.waiting < len(g.subgroups):
		first := g.barrier.subgroup
		return newFault(g.shader, DivergentBarrier, []Site{first.site(g.barrier.barrier.Line, 0)},
			"%d of %d subgroups returned without reaching this barrier", len(g.subgroups)-g.waiting, len(g.subgroups))
	default:
		g.openEpoch(g.barrier.barrier.Scope)
		g.release()
	}
	return nil
}

func (s *subgroup) barrier(b *wgsl.Barrier) {
	g := s.group
	if absent := s.present.without(s.active); !absent.empty() {
		s.fail(DivergentBarrier, []Site{s.site(b.Line, s.active.first())},
			"invocation %d does not reach this barrier", s.invocations[absent.first()])
	}
	switch first := g.barrier; {
	case b.Scope == wgsl.SubgroupBarrier:
		s.stamp = g.clock.tick(s.index)
		return
	case g.waiting == 0:
		g.barrier = arrival{s, b, s.path}
	case first.barrier != b || first.path != s.path:
		s.fail(DivergentBarrier, []Site{s.site(b.Line, 0), first.subgroup.site(first.barrier.Line, 0)},
			"subgroups wait at different barriers, or came by different calls")
	}
	s.pause(atBarrier)
}
