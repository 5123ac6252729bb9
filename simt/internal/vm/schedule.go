package vm

import (
	"slices"
)

const (
	maxResident = 4 // workgroups that take turns
	maxFrozen   = 4 // that starve at once
)

// A scheduler launches the workgroups of a dispatch and picks who runs next.
// Only one subgroup ever runs at a time, so the seed decides everything.
type scheduler struct {
	*dispatch
	policy Schedule
	order  []int // of launch, if random
	frozen []*workgroup
	spare  []*workgroup
}

func (run *dispatch) schedule() error {
	s := &scheduler{dispatch: run, policy: run.device.config.Schedule}
	if s.capacity == 0 {
		s.capacity = 1 + run.random.IntN(maxResident)
	}
	if s.policy == Random {
		s.order = run.random.Perm(run.groups)
	}
	defer s.release()

	for turn := 0; ; turn++ {
		s.admit()
		if len(s.resident) == 0 {
			return nil
		}
		if turn%256 == 255 && s.stopped() != nil {
			return s.stopped()
		}
		i := turn % len(s.resident)
		if s.policy >= Random {
			i = s.random.IntN(len(s.resident))
		}
		g := s.resident[i]
		if err := g.resume(s.pickSubgroup(g)); err != nil {
			return err
		}
		switch {
		case g.running == 0:
			s.finished++
			s.resident, s.spare = slices.Delete(s.resident, i, i+1), append(s.spare, g)
		case g.starvation.frozen:
			g.starvation.thawAt += s.finished
			s.resident, s.frozen = slices.Delete(s.resident, i, i+1), append(s.frozen, g)
		}
	}
}

// admit thaws and launches workgroups.
func (s *scheduler) admit() {
	for i, g := range slices.Backward(s.frozen) {
		if s.finished >= g.starvation.thawAt || len(s.resident) == 0 && s.launched == s.groups {
			g.starvation = starvation{}
			s.frozen, s.resident = slices.Delete(s.frozen, i, i+1), append(s.resident, g)
		}
	}
	capacity := s.capacity
	if s.policy == Starving && s.finished+len(s.frozen) == 0 {
		capacity = 1 // so that the first workgroup gets the first ticket
	}
	for len(s.resident) < capacity && s.launched < s.groups {
		id := s.launched
		switch s.policy {
		case Reversed:
			id = s.groups - 1 - id
		case Random:
			id = s.order[id]
		case InOrder, Starving:
		}
		g := s.vacancy()
		g.launch(id)
		g.starvation = s.pickStarvation()
		s.resident = append(s.resident, g)
		s.launched++
	}
}

// pickSubgroup returns an index into g.ready.
func (s *scheduler) pickSubgroup(g *workgroup) int {
	if s.policy >= Random {
		return s.random.IntN(len(g.ready))
	}
	return 0
}

// pickStarvation always stalls the first workgroup until all others have ended,
// and a third of the rest until a few have.
func (s *scheduler) pickStarvation() starvation {
	switch {
	case s.policy != Starving:
		return starvation{}
	case s.launched == 0:
		return starvation{point: afterFirstWrite, thawAt: s.groups}
	case len(s.frozen) >= maxFrozen || s.random.IntN(3) > 0:
		return starvation{}
	}
	return starvation{point: afterFirstWrite + freezePoint(s.random.IntN(2)), thawAt: 1 + s.random.IntN(3)}
}

func (s *scheduler) vacancy() *workgroup {
	if g, ok := pop(&s.spare); ok {
		return g
	}
	g, ok := pop(&s.device.idle)
	if !ok {
		g = &workgroup{}
	}
	g.join(s.dispatch)
	return g
}

func pop(stack *[]*workgroup) (*workgroup, bool) {
	n := len(*stack) - 1
	if n < 0 {
		return nil, false
	}
	g := (*stack)[n]
	*stack = (*stack)[:n]
	return g, true
}

// release ends every goroutine of the dispatch.
func (s *scheduler) release() {
	for _, g := range slices.Concat(s.resident, s.frozen, s.spare) {
		g.leave()
		s.device.idle = append(s.device.idle, g)
	}
}

// starvation says where a workgroup is to freeze, in terms of its writes to
// storage atomics. Those are all that other workgroups can wait for.
type starvation struct {
	point   freezePoint
	thawAt  int // how many others must finish
	frozen  bool
	written map[*uint32]bool
}

type freezePoint uint8

const (
	never           freezePoint = iota
	afterFirstWrite             // such as taking a ticket
	beforeRewrite               // of a word: between two publications
)

func (s *starvation) beforeWrite(word *uint32) {
	if s.point == beforeRewrite {
		if s.written == nil {
			s.written = map[*uint32]bool{}
		}
		s.frozen, s.written[word] = s.written[word], true
	}
}

// afterWrite reports whether the workgroup froze.
func (s *starvation) afterWrite() bool {
	s.frozen = s.point == afterFirstWrite
	return s.frozen
}
