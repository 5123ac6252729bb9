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
	if at.Half {
		for _, lane := range s.activeLanes() {
			*v.half(first + indices[lane]*scale) = uint16(src[lane])
		}
		return
	}
	for _, lane := range s.activeLanes() {
		words[(first+indices[lane]*scale)/wordBytes] = src[lane]
	}
}

func (s *subgroup) update(in *wgsl.Update) {
	at, op, dst, src := &in.At, in.Op, s.register(in.Dst), s.register(in.Src)
	if at.Space == wgsl.Storage {
		s.atomically(at, update, func(lane int, old uint32) uint32 {
			dst[lane] = old
			return op.Of(old, src[lane])
		})
		return
	}
	// Histograms spend their time here, where no other workgroup can be waiting.
	v := s.view(at)
	s.beforeAtomic(at)
	s.observe(v, at, update)
	words, indices, first, scale := v.words, s.register(at.Index)[:len(dst)], at.Offset, at.Scale
	for _, lane := range s.shuffledLanes() {
		word := &words[(first+indices[lane]*scale)/wordBytes]
		dst[lane] = *word
		*word = op.Of(*word, src[lane])
	}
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

// shuffledLanes returns the active lanes in a random order, since hardware promises none for an atomic.
func (s *subgroup) shuffledLanes() []uint8 {
	bits := s.group.random.Uint32()
	if s.group.device.config.LanesInOrder {
		return s.activeLanes()
	}
	lane, step := uint8(bits), uint8(bits>>8|1) // an odd step visits every lane
	active, last, n := [2]uint64{s.active.low, s.active.high}, uint8(s.width-1), 0
	for range s.width {
		lane &= last
		s.chosen[n%MaxWidth] = lane
		n, lane = n+int(active[lane>>6&1]>>(lane&63)&1), lane+step
	}
	return s.chosen[:n]
}

func (s *subgroup) atomically(at *wgsl.Address, kind accessKind, change func(lane int, old uint32) uint32) {
	g, v, indices, inStorage := s.group, s.view(at), s.register(at.Index), at.Space == wgsl.Storage
	word := func(lane int) *uint32 { return &v.words[(at.Offset+indices[lane]*at.Scale)/wordBytes] }
	if inStorage {
		g.starvation.beforeWrite(word(s.active.first()))
	}
	s.beforeAtomic(at)
	s.observe(v, at, kind)
	changed := uint32(0)
	for _, lane := range s.shuffledLanes() {
		target := word(int(lane))
		old := *target
		*target = change(int(lane), old)
		if changed |= *target ^ old; inStorage && g.revisions != nil {
			g.noteWrite(target, old)
		}
	}
	if inStorage && changed != 0 {
		g.changes++
	}
	if inStorage && g.starvation.afterWrite() {
		s.pause(preempted)
	}
}
