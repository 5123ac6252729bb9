package vm

import "github.com/lanesort/lanesort/simt/internal/wgsl"

func (s *subgroup) ballot(in *wgsl.Ballot) {
	s.group.ballots++
	votes := maskOf(s.register(in.Src)).and(s.active)
	for i, word := range [4]uint64{votes.low, votes.low >> 32, votes.high, votes.high >> 32} {
		fill(s.register(in.Dst+wgsl.Reg(i)), uint32(word))
	}
}

func (s *subgroup) reduce(in *wgsl.Reduce) {
	dst, src := s.register(in.Dst), s.register(in.Src)
	first := s.active.first()
	total := src[first]
	dst[first] = total
	if in.Span == wgsl.LanesBelow {
		dst[first] = 0 // only sums are scanned
	}
	for lane := range s.active.without(laneMask(first)).lanes() {
		dst[lane] = total
		total = in.Op.Of(total, src[lane])
		if in.Span == wgsl.LanesUpTo {
			dst[lane] = total
		}
	}
	if in.Span == wgsl.AllLanes {
		fill(dst, total)
	}
}

func (s *subgroup) shuffle(in *wgsl.Shuffle) {
	dst, src, operands := s.register(in.Dst), s.register(in.Src), s.register(in.Operand)
	first := s.active.first()
	for lane := range s.active.lanes() {
		from := int64(operands[lane])
		if in.Route != wgsl.FromLane && operands[lane] != operands[first] {
			s.fail(InactiveLane, []Site{s.site(in.Line, lane), s.site(in.Line, first)},
				"lanes must agree on this operand, but give %d and %d", from, operands[first])
		}
		switch in.Route {
		case wgsl.FromFirst:
			from = int64(first)
		case wgsl.FromBelow:
			from = int64(lane) - from
		case wgsl.FromAbove:
			from += int64(lane)
		case wgsl.FromXor:
			from ^= int64(lane)
		case wgsl.FromLane, wgsl.FromUniform:
		}
		switch inside := 0 <= from && from < int64(s.width); {
		case inside && s.active.has(int(from)):
			dst[lane] = src[from]
		case !inside && (in.Route == wgsl.FromBelow || in.Route == wgsl.FromAbove):
			dst[lane] = poison // every scan does this at its edge, and discards the result
		default:
			s.fail(InactiveLane, []Site{s.site(in.Line, lane)}, "a shuffle from lane %d, which is not active", from)
		}
	}
}
