package vm

// Races are found the same way in both memories. Time is cut into epochs, and
// all of one epoch comes before all of the next. Within an epoch, each workgroup
// is a team, and only a team's own barrier orders its members.
//
//	memory      epoch ends at      team's barrier
//	workgroup   workgroupBarrier   none
//	storage     end of dispatch    storageBarrier

// A clock gives a team a new stamp at the start of an epoch and at each of its
// barriers. Stamps rise, from 1.
type clock struct {
	past  uint32  // stamps up to this one are from earlier epochs
	teams []int32 // who got each later one
	era   int     // how often stamps have started over
}

// eraStamps leaves the last epoch of an era as many stamps again.
const eraStamps = 1 << 31

func (c *clock) advance() {
	c.past += uint32(len(c.teams))
	c.teams = c.teams[:0]
	if c.past >= eraStamps {
		c.past, c.era = 0, c.era+1
	}
}

func (c *clock) tick(team int) uint32 {
	c.teams = append(c.teams, int32(team))
	return c.past + uint32(len(c.teams))
}

func (c *clock) current(a access) bool { return a.stamp() > c.past }

// team takes an access from the current epoch.
func (c *clock) team(a access) int { return int(c.teams[a.stamp()-c.past-1]) }

// orders reports whether the earlier access must come before the later one.
func (c *clock) orders(earlier, later access) bool {
	switch {
	case !c.current(earlier):
		return true
	case earlier.stamp() == later.stamp():
		return earlier.invocation() == later.invocation()
	}
	return c.team(earlier) == c.team(later)
}

// An access packs a stamp, a line, a kind and an invocation. Zero is none.
type access uint64

const (
	threadBits = 10
	kindShift  = threadBits
	lineShift  = kindShift + 2 // leaves room for wgsl.MaxLines
)

type accessKind uint8

const (
	write          accessKind = iota
	componentWrite            // to another component of the same vector, or to this one
	read
	update // an atomic read-modify-write
)

func (k accessKind) String() string { return [...]string{"write", "write", "read", "atomic update"}[k] }

func (k accessKind) writes() bool { return k <= componentWrite }

// newAccess leaves the invocation to be added.
func newAccess(stamp uint32, line int, kind accessKind) access {
	return access(stamp)<<32 | access(line)<<lineShift | access(kind)<<kindShift
}

func (a access) stamp() uint32    { return uint32(a >> 32) }
func (a access) line() int        { return int(uint32(a) >> lineShift) }
func (a access) kind() accessKind { return accessKind(a >> kindShift & 3) }
func (a access) invocation() int  { return int(a % MaxWorkgroupSize) }

// A cell shadows a scalar. Reads may share it, as may updates, and two of the
// sharers are enough to remember: the last, and the one least like it. Whatever
// is ordered after both is ordered after all.
type cell struct {
	exclusive   access // the last that every later access must be ordered after
	last, other access
}

// A shadow holds the cells of one memory.
type shadow struct {
	cells []cell
	era   int // of their stamps
}

// read returns the cells, first dropping any stamps from an earlier era.
func (s *shadow) read(clock *clock) []cell {
	if s.era != clock.era {
		for i, c := range s.cells {
			s.cells[i] = cell{exclusive: min(c.exclusive, 1)} // still tells of a write
		}
		s.era = clock.era
	}
	return s.cells
}

// horizon is above every access from an earlier epoch, and at least two below any from this one.
func (c *clock) horizon() access { return access(c.past+1)<<32 - 2 }

// writeAlone is a short cut to note, for a cell with nothing from this epoch.
func (c *cell) writeAlone(a, horizon access) bool {
	if max(c.exclusive, c.last) > horizon {
		return false
	}
	c.exclusive, c.last = a, 0
	return true
}

// shareAlone is writeAlone for a read or an update. If leastWrite is 1, it also fails where nothing has written.
func (c *cell) shareAlone(a, horizon, leastWrite access) bool {
	if max(c.exclusive-leastWrite, c.last) > horizon {
		return false
	}
	c.last = a
	return true
}

// note records a, or returns an earlier access that it races with.
func (c *cell) note(a access, clock *clock) (earlier access) {
	if clock.current(c.exclusive) && !clock.orders(c.exclusive, a) {
		return c.exclusive
	}
	if kind := a.kind(); !kind.writes() && kind == c.last.kind() {
		switch {
		case c.last.stamp() == a.stamp() && c.last.invocation() == a.invocation():
		case c.last.stamp() == a.stamp() && c.other.stamp() == a.stamp(): // the usual case, decided without a call
			c.other = c.last
		case clock.orders(c.last, a):
		case !clock.current(c.other), c.other.stamp() == a.stamp(), clock.team(c.other) == clock.team(a):
			c.other = c.last
		}
		c.last = a
		return 0
	}
	switch {
	case !clock.orders(c.last, a):
		return c.last
	case !clock.orders(c.other, a):
		return c.other
	case a.kind().writes():
		*c = cell{exclusive: a}
	case c.last != 0: // reads give way to updates, or the reverse
		*c = cell{exclusive: c.last, last: a}
	default:
		c.last = a
	}
	return 0
}
