package wgsl

import "slices"

// flow says which jumps are allowed here.
type flow struct {
	broken     *bool // set by a break; nil where none is allowed
	inLoop     bool
	continuing bool
}

// stmts lowers statements in the current scope. Like the methods for each kind,
// it reports whether control can reach the end.
func (c *checker) stmts(body []stmt) bool {
	reaches := true
	for _, s := range body {
		free := c.free
		reaches = c.stmt(s) && reaches
		if _, declares := s.(*decl); !declares {
			c.free = free
		}
	}
	return reaches
}

// scoped captures what lower emits, and ends the names that it declares.
func (c *checker) scoped(lower func()) []Instr {
	scope, free := c.scope, c.free
	c.scope = len(c.locals)
	code := c.capture(lower)
	c.locals = c.locals[:c.scope]
	c.scope, c.free = scope, free
	return code
}

func (c *checker) block(body []stmt) (code []Instr, reaches bool) {
	code = c.scoped(func() { reaches = c.stmts(body) })
	return code, reaches
}

func (c *checker) stmt(s stmt) bool {
	switch s := s.(type) {
	case *decl:
		c.line = s.line
		c.localDecl(s)
	case *assignStmt:
		c.line = s.line
		c.assign(s)
	case *callStmt:
		c.line = s.call.line
		c.call(s.call)
	case *blockStmt:
		code, reaches := c.block(s.body)
		c.code = append(c.code, code...)
		return reaches
	case *ifStmt:
		condition := c.scalar(s.condition, boolType)
		then, thenReaches := c.block(s.then)
		otherwise, otherwiseReaches := c.block(s.otherwise)
		c.branch(condition, then, otherwise)
		return thenReaches || otherwiseReaches
	case *loopStmt:
		return c.loop(s)
	case *switchStmt:
		return c.switchStmt(s)
	case *jumpStmt:
		c.jump(s)
		return false
	}
	return true
}

func (c *checker) declare(d *decl, v value) {
	if slices.ContainsFunc(c.locals[c.scope:], func(l local) bool { return l.name == d.name }) {
		refuse(d.line, "'%s' is declared twice", d.name)
	}
	c.locals = append(c.locals, local{d.name, symbol{value: v}})
}

func (c *checker) localDecl(d *decl) {
	switch {
	case d.keyword != "var":
		c.declare(d, c.initializer(d))
	case d.init == nil && (c.flow.inLoop || c.flow.continuing):
		refuse(d.line, "'%s' needs an initializer: in a loop, the bundled runtime zeroes it only once", d.name)
	case len(d.space) == 0 || len(d.space) == 1 && keyword(d.space[0]) == "function":
		c.declare(d, c.registerVariable(d, "function"))
	default:
		refuse(d.line, "a local variable lives in function memory")
	}
}

func (c *checker) initializer(d *decl) value {
	var v value
	if d.typ != nil {
		v = c.typed(d.init, c.typeOf(d.typ))
	} else {
		v = c.value(d.init)
	}
	if !v.constant && (d.keyword == "const" || c.function == nil) {
		refuse(d.line, "'%s' needs a constant expression", d.name)
	}
	v.constant = d.keyword == "const"
	return v
}

func (c *checker) registerVariable(d *decl, space string) value {
	var v value
	if d.init != nil {
		v = c.initializer(d)
	} else {
		v = zeroValue(c.typeOf(d.typ), d.line)
	}
	v.typ.mustBeValue(d.line)
	return value{typ: v.typ, place: c.spill(v, d.name, space)}
}

func (c *checker) assign(s *assignStmt) {
	if s.to == nil {
		c.operand(s.from)
		return
	}
	to := c.reference(s.to)
	if !to.isVariable() || to.place.binding != nil && !to.place.binding.Writable {
		refuse(s.line, "the left side cannot be assigned to")
	}
	var from value
	if s.operator == "" {
		from = c.operand(s.from)
	} else {
		from = c.arithmetic(s.operator, c.load(to, s.line), c.operand(s.from), s.line)
	}
	from.mustBe(to.typ, s.line)
	c.store(to, from, s.line)
}

func (c *checker) loop(s *loopStmt) bool {
	outer := c.flow
	broken := s.while != nil || s.breakIf != nil
	loop := &Loop{Line: s.line}
	loop.Body = c.scoped(func() {
		if s.while != nil {
			c.branch(c.scalar(s.while, boolType), nil, []Instr{Break})
		}
		c.flow = flow{broken: &broken, inLoop: true, continuing: outer.continuing}
		c.stmts(s.body)
		c.flow = flow{continuing: true}
		loop.Continuing = c.scoped(func() {
			c.stmts(s.continuing)
			if s.breakIf != nil {
				c.branch(c.scalar(s.breakIf, boolType), []Instr{Break}, nil)
			}
		})
	})
	c.flow = outer
	c.emit(loop)
	return broken
}

// switchStmt lowers to a row of ifs that each end in a break, and then the
// default clause for those who are left.
func (c *checker) switchStmt(s *switchStmt) bool {
	selector := c.scalar(s.selector, u32Type)
	outer, reaches := c.flow, false
	c.flow.broken = &reaches
	var (
		fallback []Instr
		defaults int
		seen     = map[uint32]bool{}
	)
	cases := c.capture(func() {
		for _, clause := range s.clauses {
			matches := Zero
			for _, e := range clause.selectors {
				if e == nil {
					defaults++
					continue
				}
				word := c.constantWord(e)
				if seen[word] {
					refuse(e.line, "case %d appears twice", word)
				}
				seen[word] = true
				matches = c.compute(opOr, c.compute(opEqual, selector, c.constant(word)), matches)
			}
			body, clauseReaches := c.block(clause.body)
			reaches = reaches || clauseReaches
			if slices.Contains(clause.selectors, nil) {
				fallback = body
			} else {
				c.branch(matches, append(body, Break), nil)
			}
		}
	})
	if defaults != 1 {
		refuse(s.selector.line, "a switch needs exactly one default")
	}
	c.flow = outer
	c.emit(&Breakable{append(cases, fallback...)})
	return reaches
}

func (c *checker) jump(s *jumpStmt) {
	switch f := c.function; {
	case s.keyword == "break" && c.flow.broken != nil:
		*c.flow.broken = true
		c.emit(Break)
	case s.keyword == "continue" && c.flow.inLoop:
		c.emit(Continue)
	case s.keyword != "return" || c.flow.continuing:
		refuse(s.line, "%s is not allowed here", s.keyword)
	case (s.result == nil) != (f.result == voidType):
		refuse(s.line, "%s returns %s", f.Name, f.result)
	default:
		if s.result != nil {
			c.assignTo(f.first, c.typed(s.result, f.result).regs...)
		}
		c.emit(Return)
	}
}
