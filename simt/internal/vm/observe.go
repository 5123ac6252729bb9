package vm

import "github.com/lanesort/lanesort/internal/wgsl"

func (s *subgroup) checkIndex(in *wgsl.CheckIndex) {
	if in.Passed {
		if n := s.register(in.Index)[0]; n > 0 {
			for _, check := range s.group.Passed[n-1] {
				s.checkIndex(check)
			}
		}
		return
	}
	indices, length := s.register(in.Index), s.register(in.Length)[0]
	for _, lane := range s.activeLanes() {
		if indices[lane] >= length {
			s.outOfBounds(in, int(lane), indices[lane], length)
		}
	}
}

func (s *subgroup) outOfBounds(in *wgsl.CheckIndex, lane int, index, length uint32) {
	signed := int64(index)
	if in.Signed {
		signed = int64(int32(index))
	}
	fault := s.group.fault(OutOfBounds, []Site{s.site(in.Line, lane)}, "index %d of %s, which has %d elements", signed, in.Array, length)
	if fault.Variable = in.Name; in.Space.InMemory() {
		if fault.Variable = s.group.views[s.register(in.Variable)[0]].Name; fault.Variable != in.Name {
			fault.Detail += ", in " + fault.Variable
		}
	}
	if in.InSelect {
		fault.Detail += " (select evaluates all its arguments: guard the index with if, or clamp it)"
	}
	s.fail(fault)
}

// observe checks the accesses of the active lanes. It never changes what they do.
func (s *subgroup) observe(v *view, at *wgsl.Address, kind accessKind) {
	lanes, indices, first, scale := s.activeLanes(), s.register(at.Index), at.Offset, at.Scale
	if written := v.written; written != nil && kind != componentWrite {
		for _, lane := range lanes {
			if offset := first + indices[lane]*scale; kind == write {
				written[offset/wordBytes] = true
			} else if !written[offset/wordBytes] {
				s.unwritten(v, at.Line, kind, int(lane), offset)
			}
		}
	}

	stamp, strictHere := s.group.storageStamp, false
	if at.Space == wgsl.Workgroup {
		stamp, strictHere = s.group.localStamp, s.group.device.config.Strict
	}
	if v.cells == nil || at.Atomic && !strictHere {
		return
	}
	if at.Index < 0 && kind == read {
		lanes = lanes[:min(len(lanes), 2)] // all read one cell, which remembers no more
	}
	anonymous, leastWrite := newAccess(stamp, at.Line, kind), access(0)
	if strictHere && !kind.writes() {
		leastWrite = 1
	}
	for _, lane := range s.noteAlone(v, at, lanes, anonymous, leastWrite) {
		offset := first + indices[lane]*scale
		cell, a := &v.cells[offset>>v.cellShift], anonymous|access(s.invocations[lane])
		if cell.exclusive < leastWrite {
			s.unwritten(v, at.Line, kind, int(lane), offset)
		}
		if earlier := cell.note(a, v.clock); earlier != 0 {
			s.race(v, a, earlier, offset)
		}
	}
}

// noteAlone takes the short cut for the lanes that it can, in loops without calls, and returns the others.
func (s *subgroup) noteAlone(v *view, at *wgsl.Address, lanes []uint8, anonymous, leastWrite access) []uint8 {
	indices, cells, shift, horizon, left := s.register(at.Index), v.cells, v.cellShift&3, v.clock.horizon(), 0
	first, scale, invocations := at.Offset, at.Scale, s.invocations[:len(indices)]
	if anonymous.kind().writes() {
		for _, lane := range lanes {
			if !cells[(first+indices[lane]*scale)>>shift].writeAlone(anonymous|access(invocations[lane]), horizon) {
				s.chosen[left%MaxWidth] = lane
				left++
			}
		}
		return s.chosen[:left]
	}
	for _, lane := range lanes {
		if !cells[(first+indices[lane]*scale)>>shift].shareAlone(anonymous|access(invocations[lane]), horizon, leastWrite) {
			s.chosen[left%MaxWidth] = lane
			left++
		}
	}
	return s.chosen[:left]
}

// failAt blames an access to the scalar at a byte offset. The reason follows its name.
func (s *subgroup) failAt(v *view, offset uint32, fault FaultKind, sites []Site, kind accessKind, reason string) {
	path, _ := v.Type.Locate(int(offset))
	f := s.group.fault(fault, sites, "%s of %s%s, %s", kind, v.Name, path, reason)
	f.Variable = v.Name
	s.fail(f)
}

func (s *subgroup) unwritten(v *view, line int, kind accessKind, lane int, offset uint32) {
	s.failAt(v, offset, Uninitialized, []Site{s.site(line, lane)}, kind, "which nothing wrote")
}

func (s *subgroup) race(v *view, a, earlier access, offset uint32) {
	g := s.group
	workgroup, reason := g.id, "with no workgroupBarrier since another invocation's "+earlier.kind().String()
	if v.Space == wgsl.Storage {
		workgroup, reason = v.clock.team(earlier), "with no storageBarrier since another invocation's "+earlier.kind().String()
	}
	if workgroup != g.id {
		reason = "in the same dispatch as another workgroup's " + earlier.kind().String()
	}
	if a.kind() == componentWrite || earlier.kind() == componentWrite {
		reason += " (a write to one component may write the whole vector)"
	}
	sites := []Site{g.site(a.line(), g.id, a.invocation()), g.site(earlier.line(), workgroup, earlier.invocation())}
	s.failAt(v, offset, Race, sites, a.kind(), reason)
}
