package wgsl

// Precedence is C's, as in both runtimes. The specification would also demand
// parentheses around most mixtures.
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
	case "+", "-":
		return sumPrecedence
	case "*", "/", "%":
		return productPrecedence
	}
	return 0
}

func (p *parser) expr() *expr { return p.binary(lowestPrecedence) }

func (p *parser) binary(lowest int) *expr {
	x := p.unary()
	for precedence(p.text) >= lowest {
		operator := p.advance()
		x = &expr{kind: binaryExpr, line: operator.line, text: operator.text, x: x, y: p.binary(precedence(operator.text) + 1)}
	}
	return x
}

func (p *parser) unary() *expr {
	p.nest()
	var x *expr
	switch p.text {
	case "!", "~", "-", "&", "*":
		operator := p.advance()
		x = &expr{kind: unaryExpr, line: operator.line, text: operator.text, x: p.unary()}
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
		return &expr{kind: numberExpr, line: line, text: p.advance().text}
	case p.accept("("):
		x := p.expr()
		p.expect(")")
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
	switch x.text = p.name(); x.text {
	case "array", "atomic", "bitcast", "ptr", "vec2", "vec3", "vec4":
		if p.text == "<" {
			x.args = p.template()
		}
	}
	return x
}

func (p *parser) template() []*expr {
	p.advance()
	return list(p, ">", func() *expr {
		x := p.unary()                           // the bundled runtime takes no more without parentheses
		if len(p.text) > 1 && p.text[0] == '>' { // the lexer took the closing bracket for part of >> or >=
			p.cut(1)
		}
		return x
	})
}
