package wgsl

import "math/bits"

// An emitter collects instructions, hands out registers as a stack, and folds
// arithmetic on constants.
type emitter struct {
	shared    []uint32
	filled    []bool // for each shared register, whether a dispatch gives its value
	constants map[uint32]Reg
	abstracts []uint64
	table     []uint32
	passed    [][]*CheckIndex
	work      int
	skipped   bool // within the right side of a && or || whose left side decides

	code []Instr
	line int // of what is being lowered
	free Reg // the first register not in use
	peak Reg // the most that the current function needs
}

func newEmitter() emitter {
	return emitter{shared: []uint32{0}, filled: []bool{false}, constants: map[uint32]Reg{0: Zero}, line: 1}
}

// spend counts work that a short source can ask much of.
func (e *emitter) spend(scalars int) {
	if e.work += scalars; e.work > maxWork {
		refuse(e.line, "the module is too large: the limit is %d operations on scalars", maxWork)
	}
}

// undefined refuses a constant expression that has no value, unless it is never evaluated.
func (e *emitter) undefined(format string, args ...any) {
	if !e.skipped {
		refuse(e.line, format, args...)
	}
}

func (e *emitter) emit(instr Instr) {
	e.spend(1)
	e.code = append(e.code, instr)
}

// splice emits what has been captured.
func (e *emitter) splice(code []Instr) {
	e.spend(len(code) / 64)
	e.code = append(e.code, code...)
}

// capture returns what lower emits, and keeps it out of the current code.
func (e *emitter) capture(lower func()) []Instr {
	outer := e.code
	e.code = nil
	lower()
	inner := e.code
	e.code = outer
	return inner
}

// allocate returns the first of n registers.
func (e *emitter) allocate(n int) Reg {
	if int(e.free)+n > maxRegisters {
		refuse(e.line, "an invocation would need more than %d scalars, which is the limit", maxRegisters)
	}
	first := e.free
	e.free += Reg(n)
	e.peak = max(e.peak, e.free)
	return first
}

func (e *emitter) consecutive(first Reg, n int) []Reg {
	e.spend(n / 8)
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = first + Reg(i)
	}
	return regs
}

func (e *emitter) share(w uint32, filled bool) Reg {
	if len(e.shared) == maxShared {
		refuse(e.line, "the module has more than %d distinct constants, which is the limit", maxShared)
	}
	e.shared, e.filled = append(e.shared, w), append(e.filled, filled)
	return ^Reg(len(e.shared) - 1)
}

// pending returns a new shared register, whose value is not known yet.
func (e *emitter) pending() Reg { return e.share(0, true) }

func (e *emitter) constant(w uint32) Reg {
	r, ok := e.constants[w]
	if !ok {
		r = e.share(w, false)
		e.constants[w] = r
	}
	return r
}

// known returns the value of a register that holds a concrete constant.
func (e *emitter) known(r Reg) (w uint32, ok bool) {
	if r >= 0 || e.filled[^r] {
		return 0, false
	}
	return e.shared[^r], true
}

func (e *emitter) compute(op Op, a, b Reg) Reg {
	x, knownA := e.known(a)
	y, knownB := e.known(b)
	byPowerOfTwo := knownB && op.scalar == U32 && bits.OnesCount32(y) == 1
	switch {
	case knownA && knownB:
		return e.constant(op.Of(x, y))
	case op.scalar == F32:
	case knownB && op.code.keeps(y):
		return a
	case a == Zero && op.code == opAdd:
		return b
	case byPowerOfTwo && op.code == opDiv:
		op.code, b = opShiftRight, e.constant(uint32(bits.TrailingZeros32(y)))
	case byPowerOfTwo && op.code == opRem:
		op.code, b = opAnd, e.constant(y-1)
	}
	dst := e.allocate(1)
	e.emit(&Compute{op, dst, a, b})
	return dst
}

// keeps reports whether an integer stays as it is when the second operand is b.
func (code opcode) keeps(b uint32) bool {
	switch code {
	case opAdd, opSub, opOr, opXor, opShiftLeft, opShiftRight:
		return b == 0
	case opMul, opDiv:
		return b == 1
	default:
		return false
	}
}

func (e *emitter) choose(ifFalse, ifTrue, condition Reg) Reg {
	if w, ok := e.known(condition); ok {
		return [2]Reg{ifFalse, ifTrue}[w]
	}
	dst := e.allocate(1)
	e.emit(&Select{dst, ifFalse, ifTrue, condition})
	return dst
}

func (e *emitter) copyTo(first Reg, regs []Reg) {
	for i := 0; i < len(regs); {
		zeros := 0
		for i+zeros < len(regs) && regs[i+zeros] == Zero {
			zeros++
		}
		if zeros > 0 {
			e.emit(&Clear{first + Reg(i), zeros})
		} else {
			e.emit(&Copy{first + Reg(i), regs[i]})
		}
		e.spend(zeros / 8)
		i += max(zeros, 1)
	}
}

// duplicate copies regs to new consecutive registers, and returns the first.
func (e *emitter) duplicate(regs ...Reg) Reg {
	first := e.allocate(len(regs))
	e.copyTo(first, regs)
	return first
}

// assignTo is copyTo for the active invocations only.
func (e *emitter) assignTo(first Reg, regs ...Reg) {
	for i, r := range regs {
		e.emit(&Store{Address{Offset: uint32(first) + uint32(i), Index: Zero}, r})
	}
}

func (e *emitter) branch(condition Reg, then, otherwise []Instr) {
	switch w, ok := e.known(condition); {
	case !ok:
		e.emit(&If{condition, then, otherwise})
	case w != 0:
		e.splice(then)
	default:
		e.splice(otherwise)
	}
}
