package wgsl

// Precedence is C's, as in wgpu. The specification would also demand parentheses
// around most mixtures.
const (
	lowestPrecedence = iota + 1
	andPrecedence
	bitOrPrecedence
	xorPrecedence
	bitAndPrecedence
	equalPrecedence
	orderPrecedence
	shiftPrecedence
	sumPrecedence
	productPrecedence
)

// precedence returns zero for what is no binary operator.
func precedence(operator string) int {
	switch operator {
	case "||":
		return lowestPrecedence
	case "&&":
		return andPrecedence
	case "|":
		return bitOrPrecedence
	case "^":
		return xorPrecedence
	case "&":
		return bitAndPrecedence
	case "==", "!=":
		return equalPrecedence
	case "<", "<=", ">", ">=":
		return orderPrecedence
	case "<<", ">>":
		return shiftPrecedence
	case "+", "-", "--":
		return sumPrecedence
	case "*", "/", "%":
		return productPrecedence
	}
	return 0
}

func (p *parser) expr() *expr { return p.binary(lowestPrecedence) }

func (p *parser) binary(lowest int) *expr {
	calls := len(p.calls)
	x := p.unary()
	for p.kind == symbolToken && precedence(p.text) >= lowest {
		x = &expr{kind: binaryExpr, line: p.line, x: x}
		x.text = p.operator()
		x.y = p.binary(precedence(x.text) + 1)
	}
	x.hasCall = len(p.calls) > calls
	return x
}

// operator takes the current token, or half of it: in an expression, -- is two minus signs.
func (p *parser) operator() string {
	if p.text == "--" {
		p.text = "-"
		return "-"
	}
	return p.advance()
}

func (p *parser) unary() *expr {
	p.nest()
	var x *expr
	switch p.text {
	case "!", "~", "-", "--", "&", "*":
		x = &expr{kind: unaryExpr, line: p.line}
		x.text = p.operator()
		x.x = p.unary()
	default:
		x = p.suffixes(p.primary())
	}
	p.nesting--
	return x
}

func (p *parser) suffixes(x *expr) *expr {
	for {
		line := p.line
		switch {
		case p.accept("["):
			x = &expr{kind: indexExpr, line: line, x: x, y: p.expr()}
			p.expect("]")
		case p.accept("."):
			x = &expr{kind: memberExpr, line: line, x: x, text: p.name()}
		default:
			return x
		}
	}
}

func (p *parser) primary() *expr {
	line := p.line
	switch {
	case p.kind == numberToken || p.text == "true" || p.text == "false":
		return &expr{kind: literalExpr, line: line, text: p.advance()}
	case p.accept("("):
		x := p.expr()
		p.expect(")")
		x.grouped = true
		return x
	case p.kind != wordToken:
		p.unexpected("an expression")
	}
	name := p.nameExpr()
	if !p.accept("(") {
		return name
	}
	p.calls = append(p.calls, name)
	return &expr{kind: callExpr, line: line, x: name, args: list(p, ")", p.expr)}
}

func (p *parser) nameExpr() *expr {
	x := &expr{kind: nameExpr, line: p.line}
	x.text = p.name()
	x.args = p.template()
	return x
}

// template returns nil if none starts here.
func (p *parser) template() []*expr {
	if p.kind != templateToken || !p.accept("<") {
		return nil
	}
	return list(p, ">", p.expr)
}
