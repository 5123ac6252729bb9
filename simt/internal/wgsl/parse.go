package wgsl

import "strings"

type parser struct {
	lexer
	nesting int
	calls   []*expr // made so far by the function being parsed
}

func parse(source string) []*decl {
	p := &parser{lexer: lexer{token: token{line: 1}, rest: source}}
	p.advance()
	var module []*decl
	for p.kind != endToken {
		if !p.accept(";") {
			module = append(module, p.moduleDecl())
		}
	}
	return module
}

func (p *parser) accept(text string) bool {
	if p.text != text {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected("'" + text + "'")
	}
}

func (p *parser) unexpected(wanted string) {
	if p.kind == endToken {
		refuse(p.line, "expected %s, found the end of the source", wanted)
	}
	refuse(p.line, "expected %s, found '%s'", wanted, p.text)
}

func (p *parser) nest() {
	if p.nesting++; p.nesting > maxNesting {
		refuse(p.line, "nested too deeply")
	}
}

func (p *parser) name() string {
	switch p.text {
	case "_", "alias", "break", "case", "const", "const_assert", "continue", "continuing", "default", "diagnostic",
		"discard", "else", "enable", "false", "fn", "for", "if", "let", "loop", "override", "requires", "return",
		"struct", "switch", "true", "var", "while":
		p.unexpected("a name")
	}
	if p.kind != wordToken {
		p.unexpected("a name")
	}
	return p.advance().text
}

// list parses items between commas, and then the closing symbol.
func list[T any](p *parser, closing string, item func() T) []T {
	var items []T
	for p.text != closing {
		items = append(items, item())
		if !p.accept(",") {
			break
		}
	}
	p.expect(closing)
	return items
}

func (p *parser) attributes() []*expr {
	var attributes []*expr
	for p.accept("@") {
		attribute := &expr{kind: callExpr, line: p.line, text: p.name()}
		if p.accept("(") {
			attribute.args = list(p, ")", p.expr)
		}
		attributes = append(attributes, attribute)
	}
	return attributes
}

func (p *parser) moduleDecl() *decl {
	attributes := p.attributes()
	d := &decl{line: p.line, keyword: p.text}
	switch {
	case p.text == "const" || p.text == "var":
		d = p.valueDecl()
		p.expect(";")
	case p.accept("alias"):
		d.name = p.name()
		p.expect("=")
		d.typ = p.nameExpr()
		p.expect(";")
	case p.accept("struct"):
		d.name = p.name()
		p.expect("{")
		d.members = list(p, "}", p.member)
	case p.accept("fn"):
		d.name = p.name()
		p.expect("(")
		d.members = list(p, ")", p.member)
		if p.accept("->") {
			d.typ = p.nameExpr()
		}
		p.calls = nil
		d.body = p.block()
		d.calls = p.calls
	default:
		p.unexpected("const, var, alias, struct or fn")
	}
	d.attributes = attributes
	return d
}

func (p *parser) member() *decl {
	d := &decl{attributes: p.attributes()}
	d.line = p.line
	d.name = p.name()
	p.expect(":")
	d.typ = p.nameExpr()
	return d
}

// valueDecl parses a const, let or var.
func (p *parser) valueDecl() *decl {
	keyword := p.advance()
	d := &decl{line: keyword.line, keyword: keyword.text}
	if d.keyword == "var" && p.text == "<" {
		d.space = p.template()
	}
	d.name = p.name()
	if p.accept(":") {
		d.typ = p.nameExpr()
	}
	if d.keyword != "var" || d.typ == nil || p.text == "=" {
		p.expect("=")
		d.init = p.expr()
	}
	return d
}

func (p *parser) block() []stmt {
	p.expect("{")
	body := p.stmts()
	p.expect("}")
	return body
}

// stmts stops at the end of a block, or where a loop's last part begins.
func (p *parser) stmts() []stmt {
	p.nest()
	var body []stmt
	for p.text != "}" && p.text != "continuing" && !p.atBreakIf() {
		if !p.accept(";") {
			body = append(body, p.stmt())
		}
	}
	p.nesting--
	return body
}

func (p *parser) atBreakIf() bool {
	if p.text != "break" {
		return false
	}
	ahead := p.lexer
	ahead.advance()
	return ahead.text == "if"
}

func (p *parser) stmt() stmt {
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
	case "break", "continue", "return":
		jump := &jumpStmt{line: line, keyword: p.advance().text}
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
	case p.text == "const" || p.text == "let" || p.text == "var":
		return p.valueDecl()
	case p.accept("_"):
		p.expect("=")
		return &assignStmt{line: line, from: p.expr()}
	}
	to := p.unary()
	switch p.text {
	case "++", "--":
		one := &expr{kind: numberExpr, line: line, text: "1u"}
		return &assignStmt{line, p.advance().text[:1], to, one}
	case "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=":
		return &assignStmt{line, strings.TrimSuffix(p.advance().text, "="), to, p.expr()}
	}
	if to.kind != callExpr {
		p.unexpected("an assignment")
	}
	return &callStmt{to}
}

func (p *parser) ifStmt() stmt {
	p.nest()
	p.advance()
	s := &ifStmt{condition: p.expr(), then: p.block()}
	if p.accept("else") {
		if p.text == "if" {
			s.otherwise = []stmt{p.ifStmt()}
		} else {
			s.otherwise = p.block()
		}
	}
	p.nesting--
	return s
}

func (p *parser) switchStmt() stmt {
	p.advance()
	s := &switchStmt{selector: p.expr()}
	p.expect("{")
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
	loop := &loopStmt{line: p.advance().line}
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
	loop := &loopStmt{line: p.advance().line}
	p.expect("{")
	loop.body = p.stmts()
	if p.accept("continuing") {
		p.expect("{")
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
