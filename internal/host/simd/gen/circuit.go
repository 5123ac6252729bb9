package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// gate is an operation on one wire or two. A wire carries a vector.
type gate struct {
	wires   []int
	split   func(a, b, lower op) // the work of a gate on two wires, whose upper result replaces b
	inPlace func(op)             // the work of a gate on one
	output  bool                 // the wire ends here
	order   int
}

// circuit orders gates and gives their wires registers. avo cannot spill, and
// the larger networks have more wires than AVX2 has registers.
type circuit struct {
	isa
	width     int                  // of a key
	input     func(wire int, v op) // emits the first load of a wire
	queues    [][]*gate            // for each wire, the gates still to emit
	gates     int
	held      []reg.VecPhysical // for each wire, its register or nil
	spilled   []bool
	free      []reg.VecPhysical
	temporary op // for signed comparisons
	frame     reg.Register
}

// newCircuit reserves a slot for each wire to spill to, and as many again plus
// one for the caller.
func newCircuit(x isa, width, wires int) *circuit {
	c := &circuit{isa: x, width: width, queues: make([][]*gate, wires), held: make([]reg.VecPhysical, wires), spilled: make([]bool, wires)}
	for _, r := range reg.Vector.Registers() {
		if int(r.Size()) == x.bytes && int(r.PhysicalIndex()) < choose(x == avx2, 16, 32) {
			c.free = append(c.free, r.(reg.VecPhysical))
		}
	}
	if c.signed() {
		c.temporary, c.free = c.free[0], c.free[1:]
	}
	c.frame = address(build.AllocLocal((2*wires + 2) * x.bytes).Offset(x.bytes - 1))
	build.ANDQ(operand.I8(-x.bytes), c.frame)
	return c
}

func (c *circuit) slot(i int) operand.Mem { return operand.Mem{Base: c.frame, Disp: i * c.bytes} }

func (c *circuit) add(g gate) {
	g.order = c.gates
	c.gates++
	for _, wire := range g.wires {
		c.queues[wire] = append(c.queues[wire], &g)
	}
}

func (c *circuit) emit() {
	for range c.gates {
		g := c.next()
		for _, wire := range g.wires {
			c.fetch(wire, g)
		}
		a := g.wires[0]
		if g.inPlace != nil {
			g.inPlace(c.held[a])
		} else {
			b, lower := g.wires[1], c.allocate(g)
			g.split(c.held[a], c.held[b], lower)
			c.release(a)
			c.held[a] = lower
		}
		if g.output {
			c.release(a)
		}
		for _, wire := range g.wires {
			c.queues[wire] = c.queues[wire][1:]
		}
	}
}

// next returns the earliest of the ready gates that need the fewest loads.
func (c *circuit) next() (best *gate) {
	var least int
	for _, queue := range c.queues {
		if len(queue) == 0 {
			continue
		}
		g := queue[0]
		if slices.ContainsFunc(g.wires, func(wire int) bool { return c.queues[wire][0] != g }) {
			continue
		}
		price := g.order
		for _, wire := range g.wires {
			if c.held[wire] == nil && len(c.free) < 3 {
				price += c.gates
			}
		}
		if best == nil || price < least {
			best, least = g, price
		}
	}
	return best
}

func (c *circuit) fetch(wire int, g *gate) {
	if c.held[wire] != nil {
		return
	}
	c.held[wire] = c.allocate(g)
	if c.spilled[wire] {
		c.move(c.slot(wire), c.held[wire])
	} else {
		c.input(wire, c.held[wire])
	}
}

// allocate returns a register for g, spilling the wire that is needed last.
func (c *circuit) allocate(g *gate) reg.VecPhysical {
	if len(c.free) == 0 {
		victim := -1
		for wire, r := range c.held {
			if r != nil && !slices.Contains(g.wires, wire) && (victim < 0 || c.queues[wire][0].order > c.queues[victim][0].order) {
				victim = wire
			}
		}
		c.move(c.held[victim], c.slot(victim))
		c.spilled[victim] = true
		c.release(victim)
	}
	r := c.free[0]
	c.free = c.free[1:]
	return r
}

func (c *circuit) release(wire int) {
	c.free = append(c.free, c.held[wire])
	c.held[wire] = nil
}
