package wgsl

import (
	"slices"
	"strings"
)

type parser struct {
	kind tokenKind // of the current token, as are text and line
	text string
	line int

	source string
	rest   []token

	nesting int
	calls   []*expr // made so far by the function being parsed
}

// parse at first lets only known names take a template, since wgpu reads f(a < b, c > d) as two
// comparisons. Failing that any name may, so that a type which the simulator lacks is refused by name.
func parse(source string) (module *syntax) {
	refusal := catch(func() { module = parseTokens(source, lex(source, false)) })
	if refusal == nil {
		return module
	}
	if second := catch(func() { module = parseTokens(source, lex(source, true)) }); second == nil {
		return module
	} else if second.Line > refusal.Line {
		refusal = second
	}
	panic(refusal)
}

func parseTokens(source string, tokens []token) *syntax {
	p := &parser{source: source, rest: tokens}
	p.advance()
	module := &syntax{extensions: map[string]bool{}}
	for p.kind != endToken {
		switch {
		case p.accept(";"):
		case p.accept("diagnostic"): // it only tunes the uniformity analysis, which is not made here
			p.expect("(")
			list(p, ")", p.expr)
			p.expect(";")
		case p.text == "enable" || p.text == "requires":
			known := extensions[p.advance()]
			for _, name := range list(p, ";", func() string { return p.extension(known) }) {
				if module.extensions[name] = true; isVendors(name) {
					module.vendors = append(module.vendors, name)
				}
			}
		default:
			module.decls = append(module.decls, p.moduleDecl())
		}
	}
	return module
}

// extensions are those that a module may name, by directive, besides a vendor's. What one
// adds and the simulator lacks is refused where it is used.
var extensions = map[string][]string{
	"enable": {"f16", "subgroups", "subgroups_f16", "subgroup_size_control", "clip_distances", "dual_source_blending", "primitive_index"},
	"requires": {
		"packed_4x8_integer_dot_product", "unrestricted_pointer_parameters", "pointer_composite_access",
		"uniform_buffer_standard_layout", "subgroup_id", "subgroup_uniformity", "linear_indexing", "swizzle_assignment",
		"immediate_address_space", "buffer_view",
		"readonly_and_readwrite_storage_textures", "texture_and_sampler_let", "texture_formats_tier1", "fragment_depth",
	},
}

func isVendors(extension string) bool {
	return strings.HasPrefix(extension, "chromium_") || strings.HasPrefix(extension, "wgpu_")
}

func (p *parser) extension(known []string) string {
	if p.kind == wordToken && !slices.Contains(known, p.text) && !isVendors(p.text) {
		refuse(p.line, "the extension '%s' is not supported", p.text)
	}
	return p.name()
}

// advance moves to the next token, and returns the text of the one it left.
func (p *parser) advance() string {
	left, next := p.text, p.rest[0]
	p.kind, p.text, p.line = next.kind, next.in(p.source), int(next.line)
	if next.kind != endToken {
		p.rest = p.rest[1:]
	}
	return left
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
		refuse(p.line, "nested too deeply: the limit is %d levels", maxNesting)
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
	return p.advance()
}

// list parses items between commas, and then the closing symbol.
func list[T any](p *parser, closing string, item func() T) []T {
	var items []T
	for p.text != closing {
		items = append(items, item())
		if !p.accept(",") && p.text != closing {
			p.unexpected("',' or '" + closing + "'")
		}
	}
	p.expect(closing)
	return items
}

// attributes leaves out @diagnostic.
func (p *parser) attributes() []*expr {
	var attributes []*expr
	for p.accept("@") {
		attribute := &expr{kind: callExpr, line: p.line}
		if !p.accept("diagnostic") {
			attribute.text = p.name()
			attributes = append(attributes, attribute)
		}
		if p.accept("(") {
			attribute.args = list(p, ")", p.expr)
		}
	}
	return attributes
}

func (p *parser) moduleDecl() *decl {
	attributes := p.attributes()
	d := &decl{line: p.line, keyword: p.text}
	switch {
	case p.text == "const" || p.text == "override" || p.text == "var" || p.text == "const_assert":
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
			p.attributes() // of a render stage's output
			d.typ = p.nameExpr()
		}
		p.calls = nil
		d.body = p.block()
		d.calls = p.calls
	default:
		p.unexpected("const, override, var, alias, struct or fn")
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

// valueDecl parses a const, override, let, var or const_assert.
func (p *parser) valueDecl() *decl {
	d := &decl{line: p.line}
	switch d.keyword = p.advance(); d.keyword {
	case "const_assert":
		d.init = p.expr()
		return d
	case "var":
		d.space = p.template()
	}
	d.name = p.name()
	if p.accept(":") {
		d.typ = p.nameExpr()
	}
	if d.keyword == "const" || d.keyword == "let" || d.typ == nil || p.text == "=" {
		p.expect("=")
		d.init = p.expr()
	}
	return d
}
