package vm

import (
	"unsafe"

	"github.com/lanesort/lanesort/internal/wgsl"
)

// A view is a variable in workgroup memory or in a buffer, with what watches it.
type view struct {
	*wgsl.Variable
	words     []uint32
	written   []bool // of storage; nil if all of it counts as written
	cells     []cell // nil where no access can race
	cellShift uint8  // from a byte's offset to its cell
	clock     *clock
}

func cellShift(t *wgsl.Type) uint8 {
	if t.HoldsF16() {
		return 1
	}
	return 2
}

func bytesOf(words []uint32) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*wordBytes)
}

func (v *view) half(offset uint32) *uint16 {
	return &(*[2]uint16)(unsafe.Pointer(&v.words[offset/wordBytes]))[offset/2%2]
}

func (v *view) load(offset uint32, half bool) uint32 {
	if half {
		return uint32(*v.half(offset))
	}
	return v.words[offset/wordBytes]
}

func (s *subgroup) view(at *wgsl.Address) *view { return &s.group.views[s.register(at.Variable)[0]] }

func (s *subgroup) loadRegister(in *wgsl.Load) {
	dst, indices, first, scale := s.register(in.Dst), s.register(in.From.Index), in.From.Offset, in.From.Scale
	for _, lane := range s.activeLanes() {
		dst[lane] = s.registers[int(first+indices[lane]*scale)*s.width+int(lane)]
	}
}

func (s *subgroup) storeRegister(in *wgsl.Store) {
	src, first, scale := s.register(in.Src), in.To.Offset, in.To.Scale
	if in.To.Index == wgsl.Zero && s.active == s.present {
		copy(s.register(wgsl.Reg(first)), src)
		return
	}
	indices := s.register(in.To.Index)
	for _, lane := range s.activeLanes() {
		s.registers[int(first+indices[lane]*scale)*s.width+int(lane)] = src[lane]
	}
}

func (s *subgroup) loadTable(in *wgsl.Load) {
	dst, indices := s.register(in.Dst), s.register(in.From.Index)
	for _, lane := range s.activeLanes() {
		dst[lane] = s.group.Table[in.From.Offset+indices[lane]*in.From.Scale]
	}
}

func (s *subgroup) load(in *wgsl.Load) {
	at := &in.From
	if at.Atomic {
		s.beforeAtomic(at)
	}
	v, dst, indices := s.view(at), s.register(in.Dst), s.register(at.Index)
	s.observe(v, at, read)
	words, first, scale := v.words, at.Offset, at.Scale
	if g := s.group; at.Atomic && at.Space == wgsl.Storage && g.revisions != nil {
		for _, lane := range s.activeLanes() {
			dst[lane] = g.loadStale(&words[(first+indices[lane]*scale)/wordBytes])
		}
		return
	}
	if at.Half {
		for _, lane := range s.activeLanes() {
			dst[lane] = uint32(*v.half(first + indices[lane]*scale))
		}
		return
	}
	for _, lane := range s.activeLanes() {
		dst[lane] = words[(first+indices[lane]*scale)/wordBytes]
	}
}

func (s *subgroup) store(in *wgsl.Store) {
	at := &in.To
	v, src, indices := s.view(at), s.register(in.Src), s.register(at.Index)
	if at.Atomic && at.Space == wgsl.Storage {
		s.atomically(at, write, func(lane int, _ uint32) uint32 { return src[lane] })
		return
	}
	if at.Atomic {
		s.beforeAtomic(at)
	}
	s.observe(v, at, write)
	if at.Space == wgsl.Storage {
		s.group.changes++
	}
	words, first, scale := v.words, at.Offset, at.Scale
	for _, lane := range s.activeLanes() {
		if offset := first + indices[lane]*scale; at.Half {
			*v.half(offset) = uint16(src[lane])
		} else {
			words[offset/wordBytes] = src[lane]
		}
	}
}

func (s *subgroup) update(in *wgsl.Update) {
	dst, src := s.register(in.Dst), s.register(in.Src)
	s.atomically(&in.At, update, func(lane int, old uint32) uint32 {
		dst[lane] = old
		return in.Op.Of(old, src[lane])
	})
}

func (s *subgroup) compareExchange(in *wgsl.CompareExchange) {
	dst, exchanged, expected, src := s.register(in.Dst), s.register(in.Dst+1), s.register(in.Expected), s.register(in.Src)
	config := &s.group.device.config
	s.atomically(&in.At, update, func(lane int, old uint32) uint32 {
		dst[lane], exchanged[lane] = old, 0
		if spurious := config.relaxed() && s.group.random.IntN(8) == 0; spurious || old != expected[lane] {
			return old
		}
		exchanged[lane] = 1
		return src[lane]
	})
}

// beforeAtomic lets others run: always for storage, and for workgroup memory
// often enough that a subgroup may wait for another.
func (s *subgroup) beforeAtomic(at *wgsl.Address) {
	const atomicsInTurn = 256
	s.waits++
	config := &s.group.device.config
	if at.Space == wgsl.Storage || s.waits%atomicsInTurn == 0 || config.Schedule == Random && !config.Strict {
		s.pause(preempted)
	}
}

// atomically takes the lanes in a random order, since hardware promises none.
func (s *subgroup) atomically(at *wgsl.Address, kind accessKind, change func(lane int, old uint32) uint32) {
	g, v, indices, inStorage := s.group, s.view(at), s.register(at.Index), at.Space == wgsl.Storage
	word := func(lane int) *uint32 { return &v.words[(at.Offset+indices[lane]*at.Scale)/wordBytes] }
	if inStorage {
		g.starvation.beforeWrite(word(s.active.first()))
	}
	s.beforeAtomic(at)
	s.observe(v, at, kind)
	bits, changed := g.random.Uint32(), uint32(0)
	start, step := int(bits&0xFF), int(bits>>8&0xFF|1) // an odd step visits every lane
	if g.device.config.LanesInOrder {
		start, step = 0, 1
	}
	for i := range s.width {
		if lane := (start + i*step) & (s.width - 1); s.active.has(lane) {
			target := word(lane)
			old := *target
			*target = change(lane, old)
			if changed |= *target ^ old; inStorage && g.revisions != nil {
				g.noteWrite(target, old)
			}
		}
	}
	if inStorage && changed != 0 {
		g.changes++
	}
	if inStorage && g.starvation.afterWrite() {
		s.pause(preempted)
	}
}
