package wgsl

import "slices"

func (c *checker) unary(e *expr) value {
	if e.text == "&" {
		v := c.reference(e.x)
		if !v.isVariable() || v.place.vector != nil {
			refuse(e.line, "this has no address")
		}
		return value{typ: c.pointerTo(v.typ, v.place.Space, v.place.writable), place: v.place}
	}
	v := c.operand(e.x)
	c.line = e.line
	a := c.on(v.typ.Scalar)
	switch {
	case e.text == "*" && v.typ.Kind == PointerKind:
		return v.pointee()
	case !v.typ.isFlat():
	case e.text == "!" && a.scalar == Bool:
		return c.mapped(v.typ, func(r []Reg) Reg { return a.with(opXor, r[0], 1) }, v)
	case e.text == "~" && a.scalar == U32:
		return c.mapped(v.typ, func(r []Reg) Reg { return a.with(opXor, r[0], ^uint32(0)) }, v)
	case e.text == "~" && integers.has(a.scalar):
		return c.mapped(v.typ, func(r []Reg) Reg { return a.do(opXor, r[0], a.whole(-1)) }, v)
	case e.text == "-" && signedNumbers.has(a.scalar):
		return c.mapped(v.typ, func(r []Reg) Reg { return a.apply(opNegate, r[0]) }, v)
	}
	mismatch(e.line, e.text, v)
	return value{}
}

func (c *checker) binary(e *expr) value {
	if e.text == "&&" || e.text == "||" {
		return c.shortCircuit(e)
	}
	return c.combine(e.text, c.reference(e.x), e.y, e.line)
}

// combine applies an operator. It spares the copy of a variable that nothing can change before it is read.
func (c *checker) combine(operator string, x value, right *expr, line int) value {
	if right.hasCall {
		x = c.load(x, line)
	}
	first, lentFirst := c.borrow(x, line)
	second, lentSecond := c.borrow(c.reference(right), right.line)
	result := c.arithmetic(operator, first, second, line)
	for i, r := range result.regs {
		if lentFirst && slices.Contains(first.regs, r) || lentSecond && slices.Contains(second.regs, r) {
			result.regs[i] = c.duplicate(r) // the operation was folded away
		}
	}
	return result
}

var operators = map[string]struct {
	code    opcode
	scalars scalarSet
}{
	"+": {opAdd, numbers}, "-": {opSub, numbers}, "*": {opMul, numbers}, "/": {opDiv, numbers}, "%": {opRem, numbers},
	"&": {opAnd, integers | bools}, "|": {opOr, integers | bools}, "^": {opXor, integers},
	"<<": {opShiftLeft, integers}, ">>": {opShiftRight, integers},
	"==": {opEqual, anyScalar}, "!=": {opNotEqual, anyScalar},
	"<": {opLess, numbers}, "<=": {opLessEqual, numbers}, ">": {opLess, numbers}, ">=": {opLessEqual, numbers},
}

func (c *checker) arithmetic(operator string, x, y value, line int) value {
	c.line = line
	op, args, stage := operators[operator], []value{x, y}, stageOf(x, y)
	if x.typ.Kind == MatrixKind || y.typ.Kind == MatrixKind {
		return c.matrixArithmetic(operator, args)
	}
	level, length := precedence(operator), max(x.typ.scalars, y.typ.scalars)
	broadcasts := level >= sumPrecedence && min(x.typ.scalars, y.typ.scalars) == 1
	unified := args
	if level == shiftPrecedence {
		unified = args[:1]
	}
	if !x.typ.isFlat() || !y.typ.isFlat() || x.typ.scalars != y.typ.scalars && !broadcasts ||
		!c.unify(op.scalars, stage, unified) || level == shiftPrecedence && !c.unify(1<<U32, stage, args[1:]) {
		mismatch(line, operator, x, y)
	}
	a := c.on(args[0].typ.Scalar)
	if y.stage == constStage && integers.has(a.scalar) {
		for _, r := range args[1].regs {
			n, _ := c.integer(r, U32)
			if n == 0 && (op.code == opDiv || op.code == opRem) || n >= 32 && level == shiftPrecedence && a.scalar != abstractInt {
				c.undefined("%s cannot take the constant %d", operator, n)
			}
		}
	}
	result := flat(a.scalar, length)
	if op.code.compares() {
		result = flat(Bool, length)
	}
	if operator == ">" || operator == ">=" {
		slices.Reverse(args)
	}
	return c.mapped(result, func(r []Reg) Reg { return a.do(op.code, r[0], r[1]) }, args...)
}

func (c *checker) matrixArithmetic(operator string, args []value) value {
	if max(args[0].typ.Kind, args[1].typ.Kind) == MatrixKind && c.unify(floats, stageOf(args...), args) {
		x, y, a := args[0], args[1], c.on(args[0].typ.Scalar)
		each := func(r []Reg) Reg { return a.do(operators[operator].code, r[0], r[1]) }
		switch {
		case (operator == "+" || operator == "-") && x.typ == y.typ, operator == "*" && y.typ.Kind == ScalarKind:
			return c.mapped(x.typ, each, x, y)
		case operator != "*":
		case x.typ.Kind == ScalarKind:
			return c.mapped(y.typ, each, x, y)
		case x.typ.Length == y.typ.shape().rows:
			return a.product(x, y)
		}
	}
	mismatch(c.line, operator, args...)
	return value{}
}

// product multiplies matrices. A vector is a row on the left, and a column on the right.
func (a alu) product(x, y value) value {
	inner := y.typ.shape().rows
	rows, columns := x.typ.scalars/inner, y.typ.scalars/inner
	result := value{typ: shape{columns, rows}.of(a.scalar), stage: stageOf(x, y)}
	if rows == 1 {
		result.typ = flat(a.scalar, columns)
	}
	byRows := transposed(x.regs, rows)
	for column := range slices.Chunk(y.regs, inner) {
		for row := range slices.Chunk(byRows, inner) {
			result.regs = append(result.regs, a.dot(row, column))
		}
	}
	return result
}

// transposed takes a matrix by columns, and returns it by rows.
func transposed(regs []Reg, rows int) []Reg {
	result := make([]Reg, len(regs))
	for i, r := range regs {
		result[i%rows*(len(regs)/rows)+i/rows] = r
	}
	return result
}

// shortCircuit evaluates the right side only in the lanes that need it, since
// the left side often guards an index.
func (c *checker) shortCircuit(e *expr) value {
	x := c.typed(e.x, boolType)
	var y value
	effects, skipped := c.effects, c.skipped
	if left, known := c.known(x.regs[0]); known && left == truth(e.text == "||") {
		c.skipped = true
	}
	right := c.capture(func() { y = c.typed(e.y, boolType) })
	c.skipped = skipped
	if c.effects != effects {
		c.noteHazard(e.line, "the right side of "+e.text+" has an effect, and the native runtime does not short-circuit: use if")
	}
	switch {
	case len(right) == 0:
	case e.text == "&&":
		c.branch(x.regs[0], right, nil)
	default:
		c.branch(x.regs[0], nil, right)
	}
	return c.mapped(boolType, func(r []Reg) Reg {
		if e.text == "&&" {
			return c.choose(Zero, r[1], r[0])
		}
		return c.choose(r[1], c.constant(1), r[0])
	}, x, y)
}
