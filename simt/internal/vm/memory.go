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
		return view{words: g.memory, cells: g.cells, clock: &g.clock, access: newAccess(s.stamp, at.Line, kind)}
	}
	b := &g.bindings[at.Binding]
	v := view{words: b.words, written: b.written, clock: &g.device.storageClock, access: newAccess(g.stamp, at.Line, kind)}
	if b.writable && !at.Atomic {
		if b.buffer.cells == nil || b.buffer.era != v.clock.era {
			b.buffer.cells, b.buffer.era = make([]cell, b.buffer.size), v.clock.era
		}
		v.cells = b.buffer.cells[b.offset:]
	}
	return v
}

// observe checks one lane's access to a word, and never changes what it does.
func (s *subgroup) observe(v *view, at *wgsl.Address, lane int, word uint32) {
	a := v.access | access(s.invocations[lane])
	switch {
	case a.kind() == write:
		if v.written != nil {
			v.written[word] = true
		}
	case v.written != nil && !v.written[word], v.written == nil && v.cells[word].exclusive == 0:
		s.fail(Uninitialized, []Site{s.site(at.Line, lane)}, "%s of word %d of %s, which nothing wrote", a.kind(), word-at.Start, at.Name)
	}
	if v.cells == nil {
		return
	}
	if rival := v.cells[word].note(a, v.clock); rival != 0 {
		workgroup := s.group.id
		if at.Space == wgsl.Storage {
			workgroup = v.clock.team(rival)
		}
		s.fail(Race, []Site{s.site(at.Line, lane), s.group.site(rival.line(), workgroup, rival.invocation())},
			"%s of word %d of %s, with no barrier since another invocation's %s", a.kind(), word-at.Start, at.Name, rival.kind())
	}
}

func isStorageAtomic(at *wgsl.Address) bool { return at.Atomic && at.Space == wgsl.Storage }

func loadOp(in *wgsl.Load) op {
	at := &in.From
	if at.Space == wgsl.Registers {
		return func(s *subgroup) {
			dst, indices := s.register(in.Dst), s.register(at.Index)
			for lane := range s.active.lanes() {
				dst[lane] = s.registers[int(at.Offset+indices[lane])*s.width+lane]
			}
		}
	}
	return func(s *subgroup) {
		if isStorageAtomic(at) {
			s.pause(preempted)
		}
		v, dst, indices := s.view(at, read), s.register(in.Dst), s.register(at.Index)
		for lane := range s.active.lanes() {
			word := at.Offset + indices[lane]
			s.observe(&v, at, lane, word)
			dst[lane] = v.words[word]
		}
	}
}

func storeOp(in *wgsl.Store) op {
	at := &in.To
	if at.Space == wgsl.Registers {
		return func(s *subgroup) {
			src := s.register(in.Src)
			if at.Index == wgsl.Zero && s.active == s.present {
				copy(s.register(wgsl.Reg(at.Offset)), src)
				return
			}
			indices := s.register(at.Index)
			for lane := range s.active.lanes() {
				s.registers[int(at.Offset+indices[lane])*s.width+lane] = src[lane]
			}
		}
	}
	if isStorageAtomic(at) {
		return func(s *subgroup) {
			src := s.register(in.Src)
			s.atomically(at, write, func(lane int, word *uint32) { *word = src[lane] })
		}
	}
	return func(s *subgroup) {
		v, src, indices := s.view(at, write), s.register(in.Src), s.register(at.Index)
		for lane := range s.active.lanes() {
			word := at.Offset + indices[lane]
			s.observe(&v, at, lane, word)
			v.words[word] = src[lane]
		}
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
	bits := g.random.Uint32()
	start, step := int(bits&0xFF), int(bits>>8&0xFF|1) // an odd step visits every lane
	for i := range s.width {
		if lane := (start + i*step) & (s.width - 1); s.active.has(lane) {
			word := at.Offset + indices[lane]
			s.observe(&v, at, lane, word)
			change(lane, &v.words[word])
		}
	}
	if at.Space == wgsl.Storage && g.starvation.afterWrite() {
		s.pause(preempted)
	}
}
