package vm

import (
	"slices"

	"github.com/lanesort/lanesort/internal/wgsl"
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
	barriers   int         // passed so far
	starvation starvation
	seen       map[*uint32]int // the number of the latest revision

	views     []view // by the variable's ID
	registers []uint32
	memory    []uint32
	shadow    shadow
	clock     clock // for memory

	localStamp, storageStamp uint32 // from that clock, and from the device's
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
	g.placeVariables()
	frame := run.Registers * run.lanes.width
	g.registers = resize(g.registers, frame*run.lanes.subgroups)
	g.subgroups = resize(g.subgroups, run.lanes.subgroups)
	for i := range g.subgroups {
		g.subgroups[i].start(g, i, g.registers[i*frame:][:frame])
	}
}

// placeVariables makes a view of each, and finds room for those in workgroup memory.
func (g *workgroup) placeVariables() {
	ids, bytes, cells := 0, 0, 0
	for _, v := range g.Variables {
		if ids = max(ids, v.ID+1); v.Space == wgsl.Workgroup {
			bytes, cells = bytes+v.Type.Size+v.Type.Size%wordBytes, cells+v.Type.Size>>cellShift(v.Type)
		}
	}
	g.views, g.memory, g.shadow.cells = resize(g.views, ids), resize(g.memory, bytes/wordBytes), resize(g.shadow.cells, cells)
	for _, v := range g.buffers {
		g.views[v.ID] = v
	}
	memory, shadow := g.memory, g.shadow.cells
	for _, v := range g.Variables {
		if v.Space == wgsl.Workgroup {
			shift := cellShift(v.Type)
			words, cells := (v.Type.Size+wordBytes-1)/wordBytes, v.Type.Size>>shift
			g.views[v.ID] = view{Variable: v, words: memory[:words], cells: shadow[:cells], cellShift: shift, clock: &g.clock}
			memory, shadow = memory[words:], shadow[cells:]
		}
	}
}

// globalIndex counts along the rows of the whole grid, not workgroup by workgroup.
func (g *workgroup) globalIndex(invocation int) (index int) {
	group, local := Coordinates(g.id, g.grid), Coordinates(invocation, g.WorkgroupSize)
	for axis, size := range slices.Backward(g.WorkgroupSize[:]) {
		index = (index*g.grid[axis]+group[axis])*size + local[axis]
	}
	return index
}

func (g *workgroup) leave() {
	for i := range g.subgroups {
		g.subgroups[i].stop()
	}
	clear(g.views)
	g.dispatch, g.starvation = nil, starvation{}
}

func (g *workgroup) launch(id int) {
	g.id, g.running = id, len(g.subgroups)
	if g.seen = nil; g.revisions != nil {
		g.seen = map[*uint32]int{}
	}
	clear(g.memory)
	clear(g.shadow.cells)
	g.openEpoch(wgsl.WorkgroupBarrier)
	g.openEpoch(wgsl.StorageBarrier)
	g.release()
}

// openEpoch orders what follows after all that the workgroup has done.
func (g *workgroup) openEpoch(scope wgsl.BarrierScope) {
	g.barriers++
	switch scope {
	case wgsl.StorageBarrier:
		g.storageStamp = g.device.storageClock.tick(g.id)
	case wgsl.WorkgroupBarrier:
		g.clock.advance()
		g.shadow.read(&g.clock)
		g.localStamp = g.clock.tick(g.id)
	case wgsl.TextureBarrier:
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
func (g *workgroup) resume(i int) error {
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
		return g.fault(DivergentBarrier, []Site{first.site(g.barrier.barrier.Line, 0)},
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
		s.fail(g.fault(DivergentBarrier, []Site{s.site(b.Line, s.active.first())},
			"invocation %d does not reach this barrier", s.invocations[absent.first()]))
	}
	switch first := g.barrier; {
	case g.waiting == 0:
		g.barrier = arrival{s, b, s.path}
	case first.barrier != b || first.path != s.path:
		s.fail(g.fault(DivergentBarrier, []Site{s.site(b.Line, 0), first.subgroup.site(first.barrier.Line, 0)},
			"subgroups wait at different barriers, or came by different calls"))
	}
	s.waits++
	s.pause(atBarrier)
}
