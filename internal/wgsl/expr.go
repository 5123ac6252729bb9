package wgsl

// reference evaluates e without reading a variable that it ends in.
func (c *checker) reference(e *expr) (v value) {
	c.descend(e.line)
	switch e.kind {
	case literalExpr:
		v = c.literal(e)
	case nameExpr:
		v = c.named(e)
	case callExpr:
		if v = c.call(e); v.typ == voidType {
			refuse(e.line, "%s returns nothing", e.x.text)
		}
	case unaryExpr:
		v = c.unary(e)
	case indexExpr:
		v = c.index(e)
	case memberExpr:
		v = c.member(e)
	default:
		v = c.binary(e)
	}
	c.depth--
	return v
}

// operand evaluates e, which may be abstract.
func (c *checker) operand(e *expr) value { return c.load(c.reference(e), e.line) }

func (c *checker) operands(call *expr) []value {
	args := make([]value, len(call.args))
	for i, e := range call.args {
		args[i] = c.operand(e)
	}
	c.line = call.line
	return args
}

func (c *checker) typed(e *expr, t *Type) value { return c.convert(c.operand(e), t, e.line) }

func (c *checker) condition(e *expr) Reg { return c.typed(e, boolType).regs[0] }

func (v value) mustBeInteger(line int) {
	if v.typ.Kind != ScalarKind || !integers.has(v.typ.Scalar) {
		refuse(line, "expected an integer, found %s", v.typ)
	}
}

func (v value) mustBeKnownBy(stage stage, line int, what string) {
	if v.stage < stage {
		refuse(line, "%s needs a constant expression", what)
	}
}

// natural evaluates an integer from least up, which must be known by that stage.
// For an override that has no value yet, it returns least.
func (c *checker) natural(e *expr, least int64, by stage, what string) (int, stage) {
	v := c.operand(e)
	v.mustBeInteger(e.line)
	v.mustBeKnownBy(by, e.line, what)
	n, known := c.integer(v.regs[0], v.typ.Scalar)
	if !known {
		n = least
	}
	if n < least || n > maxTypeBytes {
		refuse(e.line, "%s cannot be %d", what, n)
	}
	return int(n), v.stage
}

func (c *checker) positive(e *expr, by stage, what string) (int, stage) {
	return c.natural(e, 1, by, what)
}

func (c *checker) named(e *expr) value {
	s := c.lookup(e)
	if s == nil || s.value.typ == nil {
		refuse(e.line, "there is no value named '%s'", e.text)
	}
	return s.value
}

func (c *checker) call(e *expr) value {
	name := e.x
	s := c.lookup(name)
	switch _, isGeneric := generics[name.text]; {
	case s != nil && s.function != nil:
		return c.callFunction(s.function, e)
	case s != nil && s.typ == nil:
		refuse(e.line, "'%s' is no function", name.text)
	case s == nil && name.args == nil && (isGeneric || name.text == "array"):
		args := c.operands(e)
		return c.construct(c.inferType(name, args), args, e.line)
	}
	if t := c.findType(name); t != nil {
		return c.construct(t, c.operands(e), e.line)
	}
	return c.builtin(e)
}

func arity(call *expr, n int) {
	if len(call.args) != n {
		refuse(call.line, "%s takes %d arguments, not %d", call.x.text, n, len(call.args))
	}
}
