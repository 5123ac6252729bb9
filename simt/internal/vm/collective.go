package vm

import (
	"fmt"
	"slices"

	"github.com/lanesort/lanesort/internal/wgsl"
)

func (s *subgroup) ballot(in *wgsl.Ballot) {
	s.group.ballots++
	votes := maskOf(s.register(in.Src)).and(s.active)
	for i, word := range [4]uint64{votes.low, votes.low >> 32, votes.high, votes.high >> 32} {
		fill(s.register(in.Dst+wgsl.Reg(i)), uint32(word))
	}
}

func (s *subgroup) reduce(in *wgsl.Reduce) {
	dst, src, lanes := s.register(in.Dst), s.register(in.Src), s.activeLanes()
	total := src[lanes[0]]
	dst[lanes[0]] = total
	if in.Span == wgsl.LanesBelow {
		dst[lanes[0]] = in.Identity
	}
	for _, lane := range lanes[1:] {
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
	dst, src, operands, lanes := s.register(in.Dst), s.register(in.Src), s.register(in.Operand), s.activeLanes()
	first := int(lanes[0])
	for _, lane := range lanes {
		lane, from := int(lane), int64(operands[lane])
		switch in.Route {
		case wgsl.FromFirst:
			from = int64(first)
		case wgsl.FromBelow:
			from = int64(lane) - from
		case wgsl.FromAbove:
			from += int64(lane)
		case wgsl.FromXor:
			from ^= int64(lane)
		case wgsl.FromQuad:
			from += int64(lane &^ 3)
		case wgsl.FromLane, wgsl.FromUniform:
		}
		switch inside := 0 <= from && from < int64(s.width); {
		case in.Route != wgsl.FromLane && operands[lane] != operands[first]:
			dst[lane] = s.indeterminate(in.Line, func() *Fault {
				return s.group.fault(InactiveLane, []Site{s.site(in.Line, lane), s.site(in.Line, first)},
					"lanes must agree on this operand, but give %d and %d", operands[lane], operands[first])
			})
		case inside && s.active.has(int(from)):
			dst[lane] = src[from]
		case !inside && s.group.device.config.Strict && (in.Route == wgsl.FromBelow || in.Route == wgsl.FromAbove):
			dst[lane] = junk // every scan does this at its edge, and discards the result
		default:
			dst[lane] = s.indeterminate(in.Line, func() *Fault {
				why := "which is not active"
				if !inside {
					why = fmt.Sprintf("in a subgroup of %d", s.width)
				}
				return s.group.fault(InactiveLane, []Site{s.site(in.Line, lane)}, "a shuffle from lane %d, %s", from, why)
			})
		}
	}
}

// junk is far from zero, and finite, as an integer, an f32 and an f16.
const junk = 0x46DB6BD1

// indeterminate returns a value that WGSL leaves open. Only the house rules make that a fault at once.
func (s *subgroup) indeterminate(line int, describe func() *Fault) uint32 {
	d := s.group.device
	switch {
	case d.config.Strict:
		s.fail(describe())
	case slices.Contains(d.config.Zeroed, line):
		return 0
	case !slices.ContainsFunc(d.Doubts, func(f *Fault) bool { return f.Sites[0].Line == line }):
		d.Doubts = append(d.Doubts, describe())
	}
	return junk
}
