package wgsl

import "strings"

func (p *parser) openBlock() {
	p.skipDiagnostics()
	p.expect("{")
}

func (p *parser) skipDiagnostics() {
	if others := p.attributes(); others != nil {
		refuse(others[0].line, "@%s is not allowed here", others[0].text)
	}
}

func (p *parser) block() []stmt {
	p.openBlock()
	body := p.stmts()
	p.expect("}")
	return body
}

// stmts stops at the end of a block, or where a loop's last part begins.
func (p *parser) stmts() []stmt {
	p.nest()
	var body []stmt
	for p.text != "}" && p.text != "continuing" && (p.text != "break" || p.rest[0].in(p.source) != "if") {
		if !p.accept(";") {
			body = append(body, p.stmt())
		}
	}
	p.nesting--
	return body
}

func (p *parser) stmt() stmt {
	p.skipDiagnostics()
	line := p.line
	switch p.text {
	case "{":
		return &blockStmt{p.block()}
	case "if":
		return p.ifStmt()
	case "switch":
		return p.switchStmt()
	case "for":
		return p.forStmt()
	case "loop":
		return p.loopStmt()
	case "while":
		p.advance()
		return &loopStmt{line: line, while: p.expr(), body: []stmt{&blockStmt{p.block()}}}
	case "break", "continue", "return", "discard":
		jump := &jumpStmt{line: line, keyword: p.advance()}
		if jump.keyword == "return" && p.text != ";" {
			jump.result = p.expr()
		}
		p.expect(";")
		return jump
	}
	s := p.simpleStmt()
	p.expect(";")
	return s
}

// simpleStmt parses what may also stand in the head of a for loop.
func (p *parser) simpleStmt() stmt {
	line := p.line
	switch {
	case p.text == "const" || p.text == "let" || p.text == "var" || p.text == "const_assert":
		return p.valueDecl()
	case p.accept("_"):
		p.expect("=")
		return &assignStmt{line: line, from: p.expr()}
	}
	to := p.unary()
	switch p.text {
	case "++", "--":
		return &assignStmt{line, p.advance()[:1], to, nil}
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return &assignStmt{line, strings.TrimSuffix(p.advance(), "="), to, p.expr()}
	}
	if to.kind != callExpr {
		p.unexpected("an assignment")
	}
	return &callStmt{to}
}

func (p *parser) ifStmt() stmt {
	first := &ifStmt{}
	for s := first; ; {
		p.advance()
		s.condition = p.expr()
		s.then = p.block()
		if !p.accept("else") {
			return first
		}
		if p.text != "if" {
			s.otherwise = p.block()
			return first
		}
		next := &ifStmt{}
		s.otherwise, s = []stmt{next}, next
	}
}

func (p *parser) switchStmt() stmt {
	p.advance()
	s := &switchStmt{selector: p.expr()}
	p.openBlock()
	for !p.accept("}") {
		var c clause
		if p.text != "default" {
			p.expect("case")
		}
		for more := true; more; more = p.accept(",") && p.text != ":" && p.text != "{" {
			if p.accept("default") {
				c.selectors = append(c.selectors, nil)
			} else {
				c.selectors = append(c.selectors, p.expr())
			}
		}
		p.accept(":")
		c.body = p.block()
		s.clauses = append(s.clauses, c)
	}
	return s
}

func (p *parser) forStmt() stmt {
	loop := &loopStmt{line: p.line}
	p.advance()
	var outer []stmt
	p.expect("(")
	if p.text != ";" {
		outer = append(outer, p.simpleStmt())
	}
	p.expect(";")
	if p.text != ";" {
		loop.while = p.expr()
	}
	p.expect(";")
	if p.text != ")" {
		loop.continuing = []stmt{p.simpleStmt()}
	}
	p.expect(")")
	loop.body = []stmt{&blockStmt{p.block()}}
	return &blockStmt{append(outer, loop)}
}

func (p *parser) loopStmt() stmt {
	loop := &loopStmt{line: p.line}
	p.advance()
	p.openBlock()
	loop.body = p.stmts()
	if p.accept("continuing") {
		p.openBlock()
		loop.continuing = p.stmts()
		if p.accept("break") {
			p.expect("if")
			loop.breakIf = p.expr()
			p.expect(";")
		}
		p.expect("}")
	}
	p.expect("}")
	return loop
}
