package wgsl

import "slices"

// flow says which jumps are allowed here.
type flow struct {
	broken, continued *bool // set by the jump; nil where it is not allowed
	continuing        bool
}

// stmts lowers statements in the current scope. Like the methods for each kind,
// it reports whether control can reach the end.
func (c *checker) stmts(body []stmt) bool {
	for _, s := range body {
		free := c.free
		c.unreachable = !c.stmt(s) || c.unreachable
		if _, declares := s.(*decl); !declares {
			c.free = free
		}
	}
	return !c.unreachable
}

// scoped captures what lower emits, and ends the names that it declares.
func (c *checker) scoped(lower func()) []Instr {
	scope, free, unreachable := c.scope, c.free, c.unreachable
	c.scope = len(c.locals)
	code := c.capture(lower)
	for _, l := range c.locals[c.scope:] {
		c.visible[l.name] = l.shadows
	}
	c.locals = c.locals[:c.scope]
	c.scope, c.free, c.unreachable = scope, free, unreachable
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
		c.callStmt(s.call)
	case *blockStmt:
		code, reaches := c.block(s.body)
		c.splice(code)
		return reaches
	case *ifStmt:
		c.descend(s.condition.line)
		condition := c.condition(s.condition)
		then, thenReaches := c.block(s.then)
		otherwise, otherwiseReaches := c.block(s.otherwise)
		c.branch(condition, then, otherwise)
		c.depth--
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

func (c *checker) callStmt(call *expr) {
	if s := c.lookup(call.x); s != nil && s.function != nil && s.function.mustUse {
		refuse(call.line, "the result of %s must be used", call.x.text)
	}
	c.call(call)
}

func (c *checker) declare(d *decl, v value) {
	shadows := c.visible[d.name]
	if shadows > c.scope {
		refuse(d.line, "'%s' is declared twice", d.name)
	}
	c.locals = append(c.locals, local{symbol: symbol{value: v}, name: d.name, shadows: shadows})
	c.visible[d.name] = len(c.locals)
}

func (c *checker) localDecl(d *decl) {
	first := c.free
	switch d.keyword {
	case "const_assert":
		c.assert(d)
	case "const":
		c.declare(d, c.initializer(d, constStage))
	case "let":
		v := c.initializer(d, runStage)
		if v.place == nil && c.isWasteful(first, v) {
			v.regs = c.consecutive(c.compact(first, c.duplicate(v.regs...), len(v.regs)), len(v.regs))
		}
		c.declare(d, v)
	default:
		if len(d.space) > 1 || len(d.space) == 1 && keyword(d.space[0]) != "function" {
			refuse(d.line, "a local variable lives in function memory")
		}
		if d.init == nil && (c.flow.continued != nil || c.flow.continuing) {
			c.noteHazard(d.line, "'"+d.name+"' needs an initializer: in a loop, the bundled runtime zeroes it only once")
		}
		v := c.registerVariable(d, Local, runStage)
		if c.isWasteful(first, v) {
			v.place.Offset = uint32(c.compact(first, Reg(v.place.Offset), v.typ.scalars))
		}
		c.declare(d, v)
	}
}

// isWasteful reports whether the temporaries of a declaration, from first, are
// worth a copy to be rid of. That is only so in a very long function.
func (c *checker) isWasteful(first Reg, v value) bool {
	return c.free > maxRegisters/16 && int(c.free-first) >= 2*v.typ.scalars
}

// compact moves n registers down from src to first, which it returns, and frees all above.
func (c *checker) compact(first, src Reg, n int) Reg {
	c.free = first
	return c.duplicate(c.consecutive(src, n)...)
}

func (c *checker) assign(s *assignStmt) {
	if s.to == nil {
		c.operand(s.from)
		return
	}
	to := c.reference(s.to)
	switch {
	case !to.isVariable():
		refuse(s.line, "%s cannot be assigned to: only a var can, or what a pointer points to", s.to)
	case !to.place.writable:
		refuse(s.line, "%s cannot be assigned to: its buffer is not var<storage, read_write>", s.to)
	case to.typ.Kind == AtomicKind:
		refuse(s.line, "%s cannot be assigned to: an atomic takes atomicStore", s.to)
	}
	var from value
	switch {
	case s.operator == "":
		from = c.operand(s.from)
	case s.from == nil:
		to.mustBeInteger(s.line)
		from = c.combine(s.operator, to, &expr{kind: literalExpr, line: s.line, text: "1"}, s.line)
	default:
		from = c.combine(s.operator, to, s.from, s.line)
	}
	c.store(to, c.convert(from, to.typ, s.line), s.line)
}

func (c *checker) loop(s *loopStmt) bool {
	outer := c.flow
	broken, continued := s.while != nil, false
	loop := &Loop{Line: s.line}
	loop.Body = c.scoped(func() {
		if s.while != nil {
			c.branch(c.condition(s.while), nil, []Instr{Break})
		}
		c.flow = flow{broken: &broken, continued: &continued, continuing: outer.continuing}
		declared := len(c.locals) // before any continue
		for i := range s.body {
			if c.stmts(s.body[i : i+1]); !continued {
				declared = len(c.locals)
			}
		}
		for i := declared; i < len(c.locals); i++ {
			c.locals[i].skipped = true
		}
		c.flow, c.unreachable = flow{continuing: true}, c.unreachable && !continued
		loop.Continuing = c.scoped(func() {
			if reaches := c.stmts(s.continuing); s.breakIf != nil {
				broken = broken || reaches
				c.branch(c.condition(s.breakIf), []Instr{Break}, nil)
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
	selector, labels := c.selectors(s)
	outer, reaches := c.flow, false
	c.flow.broken = &reaches
	var fallback []Instr
	cases := c.capture(func() {
		for _, clause := range s.clauses {
			matches, free := Zero, c.free
			for _, e := range clause.selectors {
				if e != nil {
					matches = c.on(Bool).do(opOr, c.on(U32).do(opEqual, selector, labels[e]), matches)
				}
			}
			body, clauseReaches := c.block(clause.body)
			reaches, c.free = reaches || clauseReaches, free
			if slices.Contains(clause.selectors, nil) {
				fallback = body
			} else {
				c.branch(matches, append(body, Break), nil)
			}
		}
	})
	c.flow = outer
	c.emit(&Breakable{append(cases, fallback...)})
	return reaches
}

// selectors evaluates what a switch compares, all as one type.
func (c *checker) selectors(s *switchStmt) (selector Reg, labels map[*expr]Reg) {
	exprs, defaults := []*expr{s.selector}, 0
	for _, clause := range s.clauses {
		for _, e := range clause.selectors {
			if e == nil {
				defaults++
			} else {
				exprs = append(exprs, e)
			}
		}
	}
	values := c.operands(&expr{line: s.selector.line, args: exprs})
	if values[0].mustBeInteger(c.line); !c.alike(concreteIntegers, runStage, values) {
		mismatch(c.line, "switch", values...)
	}
	if defaults != 1 {
		refuse(c.line, "a switch needs exactly one default")
	}
	labels, seen := map[*expr]Reg{}, map[Reg]bool{}
	for i, label := range values[1:] {
		e, r := exprs[i+1], label.regs[0]
		if label.mustBeKnownBy(constStage, e.line, "a case"); seen[r] {
			n, _ := c.integer(r, label.typ.Scalar)
			refuse(e.line, "case %d appears twice", n)
		}
		labels[e], seen[r] = r, true
	}
	return values[0].regs[0], labels
}

func (c *checker) jump(s *jumpStmt) {
	switch f := c.owner.function; {
	case s.keyword == "discard":
		unsupported(s.line, "discard")
	case s.keyword == "break" && c.flow.broken != nil:
		*c.flow.broken = *c.flow.broken || !c.unreachable
		c.emit(Break)
	case s.keyword == "continue" && c.flow.continued != nil:
		*c.flow.continued = true
		c.emit(Continue)
	case s.keyword != "return" || c.flow.continuing:
		refuse(s.line, "%s is not allowed here", s.keyword)
	case (s.result == nil) != (f.Result == nil):
		refuse(s.line, "%s returns %s", f.Name, f.result())
	default:
		if s.result != nil {
			c.assignTo(f.first, c.typed(s.result, f.Result).regs...)
		}
		c.emit(Return)
	}
}
