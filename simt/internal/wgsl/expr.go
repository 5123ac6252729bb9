package wgsl

import (
	"slices"
	"strconv"
	"strings"
)

// A value is the outcome of an expression: scalars in registers that nothing
// changes while it is in scope, or else a variable or a pointer to one.
type value struct {
	typ      *dataType
	regs     []Reg
	place    *place
	constant bool // a const-expression, which a let never is, though it is folded
	untyped  bool // an integer literal without a suffix
}

func (v value) isVariable() bool { return v.place != nil && v.typ.kind != pointerKind }

func (v value) mustBe(t *dataType, line int) {
	if v.typ != t {
		refuse(line, "expected %s, found %s", t, v.typ)
	}
}

func zeroValue(t *dataType, line int) value {
	t.mustBeValue(line)
	return value{typ: t, regs: slices.Repeat([]Reg{Zero}, t.scalars), constant: true}
}

// reference evaluates e without reading a variable that it ends in.
func (c *checker) reference(e *expr) value {
	switch e.kind {
	case numberExpr:
		return c.literal(e)
	case nameExpr:
		return c.named(e)
	case callExpr:
		v := c.call(e)
		if v.typ == voidType {
			refuse(e.line, "%s returns nothing", e.x.text)
		}
		return v
	case unaryExpr:
		return c.unary(e)
	case indexExpr:
		return c.index(e)
	case memberExpr:
		return c.member(e)
	default:
		return c.binary(e)
	}
}

// operand evaluates e where the context makes a u32 of an untyped literal.
func (c *checker) operand(e *expr) value { return c.load(c.reference(e), e.line) }

// value evaluates e where an untyped literal would become an i32.
func (c *checker) value(e *expr) value {
	v := c.operand(e)
	v.mustBeTyped(e.line)
	return v
}

func (v value) mustBeTyped(line int) {
	if v.untyped {
		refuse(line, "this integer needs the suffix u: i32 is not supported")
	}
}

func (c *checker) typed(e *expr, t *dataType) value {
	v := c.operand(e)
	v.mustBe(t, e.line)
	v.untyped = false
	return v
}

func (c *checker) scalar(e *expr, t *dataType) Reg { return c.typed(e, t).regs[0] }

func (c *checker) constantWord(e *expr) uint32 {
	v := c.typed(e, u32Type)
	if !v.constant {
		refuse(e.line, "expected a constant expression")
	}
	word, _ := c.known(v.regs[0])
	return word
}

func (c *checker) literal(e *expr) value {
	if e.text == "true" || e.text == "false" {
		return value{typ: boolType, regs: []Reg{c.constant(truth(e.text == "true"))}, constant: true}
	}
	digits, suffixed := strings.CutSuffix(e.text, "u")
	base := 10
	if len(digits) > 2 && strings.EqualFold(digits[:2], "0x") {
		digits, base = digits[2:], 16
	}
	word, err := strconv.ParseUint(digits, base, 32)
	if err != nil || base == 10 && len(digits) > 1 && digits[0] == '0' {
		refuse(e.line, "%s is no u32", e.text)
	}
	return value{typ: u32Type, regs: []Reg{c.constant(uint32(word))}, constant: true, untyped: !suffixed}
}

func (c *checker) named(e *expr) value {
	s := c.lookup(e)
	if s == nil || s.value.typ == nil {
		refuse(e.line, "there is no value named '%s'", e.text)
	}
	if p := s.value.place; c.live && p != nil && p.binding != nil && s.value.isVariable() {
		p.binding.MinWords = s.value.typ.words
	}
	return s.value
}

func (c *checker) unary(e *expr) value {
	if e.text == "&" {
		v := c.reference(e.x)
		if !v.isVariable() || v.place.component {
			refuse(e.line, "this has no address")
		}
		return value{typ: c.pointerTo(v.typ, v.place.space), place: v.place}
	}
	v := c.value(e.x)
	switch component := v.typ.component(); {
	case e.text == "*" && v.typ.kind == pointerKind:
		return value{typ: v.typ.element, place: v.place}
	case e.text == "!" && component == boolType:
		return c.mapped(v.typ, func(r ...Reg) Reg { return c.not(r[0]) }, v)
	case e.text == "~" && component == u32Type:
		return c.mapped(v.typ, func(r ...Reg) Reg { return c.compute(opXor, r[0], c.constant(^uint32(0))) }, v)
	}
	refuse(e.line, "%s does not apply to %s", e.text, v.typ)
	return value{}
}

// mapped makes each component of a result from those of args. A scalar among
// them serves every component.
func (c *checker) mapped(t *dataType, f func(...Reg) Reg, args ...value) value {
	regs := make([]Reg, t.scalars+len(args))
	result, operands := value{typ: t, regs: regs[:t.scalars:t.scalars], constant: true}, regs[t.scalars:]
	for i := range result.regs {
		for j, arg := range args {
			operands[j] = arg.regs[i%len(arg.regs)]
			result.constant = result.constant && arg.constant
		}
		result.regs[i] = f(operands...)
	}
	return result
}

func (c *checker) binary(e *expr) value {
	if e.text == "&&" || e.text == "||" {
		return c.shortCircuit(e)
	}
	x, y := c.operand(e.x), c.operand(e.y)
	x.untyped = x.untyped && (y.untyped || precedence(e.text) == shiftPrecedence)
	x.mustBeTyped(e.line)
	return c.arithmetic(e.text, x, y, e.line)
}

var operators = map[string]Op{
	"+": opAdd, "-": opSub, "*": opMul, "/": opDiv, "%": opRem,
	"&": opAnd, "|": opOr, "^": opXor, "<<": opShiftLeft, ">>": opShiftRight,
	"==": opEqual, "!=": opNotEqual, "<": opLess, "<=": opLessEqual, ">": opLess, ">=": opLessEqual,
}

func (c *checker) arithmetic(operator string, x, y value, line int) value {
	op, level, scalar := operators[operator], precedence(operator), x.typ.component()
	takesBool := op == opAnd || op == opOr || level == equalPrecedence
	mixes := level >= sumPrecedence && (x.typ == u32Type || y.typ == u32Type)
	if scalar == nil || scalar != y.typ.component() || scalar == boolType && !takesBool || x.typ != y.typ && !mixes {
		refuse(line, "%s does not apply to %s and %s", operator, x.typ, y.typ)
	}
	if y.constant {
		for _, r := range y.regs {
			word, _ := c.known(r)
			if word == 0 && (op == opDiv || op == opRem) || word >= 32 && level == shiftPrecedence {
				refuse(line, "%s cannot take the constant %d", operator, word)
			}
		}
	}
	if level == equalPrecedence || level == orderPrecedence {
		scalar = boolType
	}
	if operator == ">" || operator == ">=" {
		x, y = y, x
	}
	return c.mapped(shaped(scalar, max(len(x.regs), len(y.regs))), c.applying(op), x, y)
}

// applying returns op on the first and the last operand.
func (c *checker) applying(op Op) func(...Reg) Reg {
	return func(r ...Reg) Reg { return c.compute(op, r[0], r[len(r)-1]) }
}

// shortCircuit evaluates the right side only in the lanes that need it, since
// the left side often guards an index. The native runtime evaluates it in all,
// so it must have no effect.
func (c *checker) shortCircuit(e *expr) value {
	x := c.typed(e.x, boolType)
	var y value
	effects := c.effects
	right := c.capture(func() { y = c.typed(e.y, boolType) })
	switch {
	case c.effects != effects:
		refuse(e.line, "the right side of %s has an effect, and the native runtime does not short-circuit: use if", e.text)
	case len(right) == 0:
	case e.text == "&&":
		c.branch(x.regs[0], right, nil)
	default:
		c.branch(x.regs[0], nil, right)
	}
	return c.mapped(boolType, func(r ...Reg) Reg {
		if e.text == "&&" {
			return c.choose(Zero, r[1], r[0])
		}
		return c.choose(r[1], c.constant(1), r[0])
	}, x, y)
}

func (c *checker) call(e *expr) value {
	name := e.x
	if s := c.lookup(name); s != nil && s.function != nil {
		return c.callFunction(s.function, e)
	} else if s != nil && s.typ == nil {
		refuse(e.line, "'%s' is no function", name.text)
	}
	t := c.findType(name)
	if t == nil && (len(name.args) > 0 || vectorLength(name.text) == 0 && name.text != "array") {
		return c.builtin(e)
	}
	return c.construct(t, e)
}

// construct infers the type of a vector or array if t is nil.
func (c *checker) construct(t *dataType, e *expr) value {
	if t != nil && len(e.args) == 0 {
		return zeroValue(t, e.line)
	}
	args := make([]value, len(e.args))
	result := value{constant: true}
	for i, arg := range e.args {
		args[i] = c.operand(arg)
		result.regs = append(result.regs, args[i].regs...)
		result.constant = result.constant && args[i].constant
	}
	if t == nil {
		t = c.inferType(e, args)
	}
	t.mustBeValue(e.line)
	result.typ = t

	if t.component() != nil {
		if from := args[0].typ; len(args) == 1 && from.component() != nil && from.scalars == t.scalars {
			if from != t && t.component() == boolType {
				return c.mapped(t, c.applying(opNotEqual), args[0], zeroValue(u32Type, e.line))
			}
			return result
		}
		if len(args) == 1 && args[0].typ == t.component() {
			result.regs = slices.Repeat(result.regs, t.scalars)
		}
	}
	for i, arg := range args {
		fits := t.component() != nil && arg.typ.component() == t.component() ||
			t.kind == arrayKind && arg.typ == t.element ||
			i < len(t.fields) && arg.typ == t.fields[i].typ
		if !fits || len(result.regs) != t.scalars {
			refuse(e.line, "these arguments do not make a %s", t)
		}
	}
	return result
}

func (c *checker) inferType(e *expr, args []value) *dataType {
	first := slices.IndexFunc(args, func(v value) bool { return !v.untyped })
	switch {
	case first >= 0 && e.x.text == "array":
		return c.arrayOf(args[first].typ, len(args), e.line)
	case first < 0 || args[first].typ.component() == nil:
		refuse(e.line, "these arguments make no %s of u32 or bool", e.x.text)
	}
	return shaped(args[first].typ.component(), vectorLength(e.x.text))
}
