package vm

import "github.com/lanesort/lanesort/simt/internal/wgsl"

func (s *subgroup) checkIndex(in *wgsl.CheckIndex) {
	indices, length := s.register(in.Index), s.register(in.Length)[0]
	for lane, index := range indices {
		if index >= length && s.active.has(lane) {
			s.fail(OutOfBounds, []Site{s.site(in.Line, lane)}, "index %d of %s, which has %d elements", index, in.Name, length)
		}
	}
}

// A view is a subgroup's way into workgroup memory or a storage binding.
type view struct {
	words   []uint32
	written []bool // nil for workgroup memory, whose cells tell
	cells   []cell // nil where no access can race
	clock   *clock
	access  access
}

func (s *subgroup) view(at *wgsl.Address, kind accessKind) view {
	g := s.group
	if at.Space == wgsl.Workgroup {
		return view{words: g.memory, cells: g.shadow.read(&g.clock), clock: &g.clock, access: newAccess(s.stamp, at.Line, kind)}
	}
	b := &g.bindings[at.Binding]
	v := view{words: b.words, written: b.written, clock: &g.device.storageClock, access: newAccess(g.stamp, at.Line, kind)}
	if b.writable && !at.Atomic {
		shadow := &b.buffer.shadow
		if shadow.cells == nil {
			shadow.cells = make([]cell, b.buffer.size)
		}
		v.cells = shadow.read(v.clock)[b.offset:]
	}
	return v
}

// observe checks the accesses of the active lanes to the words at.Offset+indices.
// It never changes what they do.
func (s *subgroup) observe(v *view, at *wgsl.Address, indices []uint32) {
	kind := v.access.kind()
	if written := v.written; written != nil {
		for lane := range s.active.lanes() {
			if word := at.Offset + indices[lane]; kind == write {
				written[word] = true
			} else if !written[word] {
				s.unwritten(at, kind, lane, word)
			}
		}
	}
	if v.cells == nil {
		return
	}
	cells, clock, needsWrite := v.cells, v.clock, kind != write && v.written == nil
	for lane := range s.active.lanes() {
		word := at.Offset + indices[lane]
		cell := &cells[word]
		if needsWrite && cell.exclusive == 0 {
			s.unwritten(at, kind, lane, word)
		}
		a := v.access | access(s.invocations[lane])
		if cell.noteAlone(a, clock.past) {
			continue
		}
		if rival := cell.note(a, clock); rival != 0 {
			s.race(at, kind, lane, word, rival)
		}
	}
}

func (s *subgroup) unwritten(at *wgsl.Address, kind accessKind, lane int, word uint32) {
	s.fail(Uninitialized, []Site{s.site(at.Line, lane)}, "%s of word %d of %s, which nothing wrote", kind, word-at.Start, at.Name)
}

func (s *subgroup) race(at *wgsl.Address, kind accessKind, lane int, word uint32, rival access) {
	workgroup := s.group.id
	if at.Space == wgsl.Storage {
		workgroup = s.group.device.storageClock.team(rival)
	}
	s.fail(Race, []Site{s.site(at.Line, lane), s.group.site(rival.line(), workgroup, rival.invocation())},
		"%s of word %d of %s, with no barrier since another invocation's %s", kind, word-at.Start, at.Name, rival.kind())
}

func (s *subgroup) loadVariable(in *wgsl.Load) {
	dst, indices := s.register(in.Dst), s.register(in.From.Index)
	for lane := range s.active.lanes() {
		dst[lane] = s.registers[int(in.From.Offset+indices[lane])*s.width+lane]
	}
}

func (s *subgroup) storeVariable(in *wgsl.Store) {
	src := s.register(in.Src)
	if in.To.Index == wgsl.Zero && s.active == s.present {
		copy(s.register(wgsl.Reg(in.To.Offset)), src)
		return
	}
	indices := s.register(in.To.Index)
	for lane := range s.active.lanes() {
		s.registers[int(in.To.Offset+indices[lane])*s.width+lane] = src[lane]
	}
}

func (s *subgroup) load(in *wgsl.Load) {
	at := &in.From
	if at.Atomic && at.Space == wgsl.Storage {
		s.pause(preempted)
	}
	v, dst, indices := s.view(at, read), s.register(in.Dst), s.register(at.Index)
	s.observe(&v, at, indices)
	for lane := range s.active.lanes() {
		dst[lane] = v.words[at.Offset+indices[lane]]
	}
}

func (s *subgroup) store(in *wgsl.Store) {
	at := &in.To
	src, indices := s.register(in.Src), s.register(at.Index)
	if at.Atomic && at.Space == wgsl.Storage {
		s.atomically(at, write, func(lane int, word *uint32) { *word = src[lane] })
		return
	}
	v := s.view(at, write)
	s.observe(&v, at, indices)
	for lane := range s.active.lanes() {
		v.words[at.Offset+indices[lane]] = src[lane]
	}
}

func (s *subgroup) update(in *wgsl.Update) {
	dst, src := s.register(in.Dst), s.register(in.Src)
	s.atomically(&in.At, update, func(lane int, word *uint32) {
		dst[lane], *word = *word, in.Op.Of(*word, src[lane])
	})
}

// atomically takes the lanes in a random order, since hardware promises none.
func (s *subgroup) atomically(at *wgsl.Address, kind accessKind, change func(lane int, word *uint32)) {
	g, indices := s.group, s.register(at.Index)
	if at.Space == wgsl.Storage {
		g.starvation.beforeWrite(&g.bindings[at.Binding].words[at.Offset+indices[s.active.first()]])
		s.pause(preempted)
	}
	v := s.view(at, kind)
	s.observe(&v, at, indices)
	bits := g.random.Uint32()
	start, step := int(bits&0xFF), int(bits>>8&0xFF|1) // an odd step visits every lane
	for i := range s.width {
		if lane := (start + i*step) & (s.width - 1); s.active.has(lane) {
			change(lane, &v.words[at.Offset+indices[lane]])
		}
	}
	if at.Space == wgsl.Storage && g.starvation.afterWrite() {
		s.pause(preempted)
	}
}
