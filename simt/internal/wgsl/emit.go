package wgsl

// An emitter collects instructions, hands out registers as a stack, and folds
// arithmetic on constants.
type emitter struct {
	program   *Program
	constants map[uint32]Reg
	code      []Instr
	line      int // of the statement being lowered
	free      Reg // the first register not in use
	peak      Reg // the most that the current function needs
}

func newEmitter() emitter {
	return emitter{
		program:   &Program{Inputs: map[Builtin]Reg{}, Shared: make([]uint32, firstConstant+1)},
		constants: map[uint32]Reg{0: Zero},
	}
}

func (e *emitter) emit(instr Instr) { e.code = append(e.code, instr) }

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
		refuse(e.line, "an invocation would need more than %d words", maxRegisters)
	}
	first := e.free
	e.free += Reg(n)
	e.peak = max(e.peak, e.free)
	return first
}

func consecutive(first Reg, n int) []Reg {
	regs := make([]Reg, n)
	for i := range regs {
		regs[i] = first + Reg(i)
	}
	return regs
}

func (e *emitter) constant(word uint32) Reg {
	r, ok := e.constants[word]
	if !ok {
		r = ^Reg(len(e.program.Shared))
		e.program.Shared = append(e.program.Shared, word)
		e.constants[word] = r
	}
	return r
}

// known returns the value of a register that holds a constant.
func (e *emitter) known(r Reg) (word uint32, ok bool) {
	if r > Zero {
		return 0, false
	}
	return e.program.Shared[^r], true
}

func (e *emitter) compute(op Op, a, b Reg) Reg {
	x, knownA := e.known(a)
	y, knownB := e.known(b)
	switch {
	case knownA && knownB:
		return e.constant(op.Of(x, y))
	case knownB && op.keeps(y):
		return a
	case a == Zero && op == opAdd:
		return b
	case knownB && y != 0 && y&(y-1) == 0 && op == opDiv:
		op, b = opShiftRight, e.constant(opTrailingZeros.Of(y, 0))
	case knownB && y != 0 && y&(y-1) == 0 && op == opRem:
		op, b = opAnd, e.constant(y-1)
	}
	dst := e.allocate(1)
	e.emit(&Compute{op, dst, a, b})
	return dst
}

func (e *emitter) not(condition Reg) Reg { return e.compute(opXor, condition, e.constant(1)) }

func (e *emitter) choose(ifFalse, ifTrue, condition Reg) Reg {
	if word, ok := e.known(condition); ok {
		return [2]Reg{ifFalse, ifTrue}[word]
	}
	dst := e.allocate(1)
	e.emit(&Select{dst, ifFalse, ifTrue, condition})
	return dst
}

func (e *emitter) copyTo(first Reg, regs []Reg) {
	for i, r := range regs {
		e.emit(&Copy{first + Reg(i), r})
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
	switch word, ok := e.known(condition); {
	case !ok:
		e.emit(&If{condition, then, otherwise})
	case word != 0:
		e.code = append(e.code, then...)
	default:
		e.code = append(e.code, otherwise...)
	}
}
