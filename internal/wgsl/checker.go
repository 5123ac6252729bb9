package wgsl

// A checker checks types and emits instructions in one walk over the syntax.
type checker struct {
	emitter
	*syntax
	frame
	globals   map[string]*global
	derived   map[derivation]*Type
	variables []*Variable
	depth     int // of recursion
	// Private variables take the registers below this one, and functions those above.
	privateEnd Reg

	overrides     map[string]float64 // by name; nil if they have no values yet
	overrideNames map[string]string  // by name or @id
	overrideTypes map[string]*Type

	hazard       *Error
	subgroupLine int
}

// A frame is what belongs to the module-scope declaration that is being checked.
type frame struct {
	owner       *global
	locals      []local        // innermost last
	visible     map[string]int // one more than the index in locals
	scope       int            // where the innermost block's locals start
	flow        flow
	inSelect    bool // within the arguments of one
	unreachable bool // the statement that is being lowered
	effects     int  // writes, barriers and collectives lowered so far, but for writes to locals
}

// A symbol is what a name stands for: one of the three.
type symbol struct {
	value    value
	typ      *Type
	function *function
}

type global struct {
	symbol
	decl     *decl
	progress progress
	refusal  *Error           // why it cannot be simulated
	uses     map[*global]bool // directly
	variable *Variable
	setUp    []Instr // of a private variable
}

// progress finds cycles among declarations, which may come in any order.
type progress uint8

const (
	untouched progress = iota
	underway
	finished
)

type local struct {
	symbol
	name    string
	shadows int  // what frame.visible had for the name
	skipped bool // by a continue, as seen from the continuing block
}

func newChecker(module *syntax) *checker {
	c := &checker{
		emitter: newEmitter(), syntax: module,
		globals: make(map[string]*global, len(module.decls)), derived: map[derivation]*Type{},
	}
	for _, d := range module.decls {
		if c.globals[d.name] != nil {
			refuse(d.line, "'%s' is declared twice", d.name)
		}
		if d.name != "" {
			c.globals[d.name] = &global{decl: d}
		}
	}
	return c
}

func (c *checker) checkAll() {
	var functions []*global
	for _, d := range c.decls {
		switch g := c.globals[d.name]; d.keyword {
		case "const_assert":
			c.resolve(&global{decl: d})
		case "fn":
			functions = append(functions, g)
		default:
			c.resolve(g)
		}
	}
	c.privateEnd = c.free
	for _, g := range functions {
		c.resolve(g)
	}
	c.indexOverrides()
}

func (c *checker) descend(line int) {
	if c.depth++; c.depth > maxChain {
		refuse(line, "too long a chain of operators, else-ifs, calls or declarations: the limit is %d", maxChain)
	}
}

func (c *checker) noteHazard(line int, message string) {
	if c.hazard == nil {
		c.hazard = &Error{Line: line, Message: message}
	}
}

// lookup returns nil for a name that the module does not declare.
func (c *checker) lookup(name *expr) *symbol {
	if i := c.visible[name.text]; i > 0 {
		if name.args != nil {
			refuse(name.line, "'%s' takes no template", name.text)
		}
		if c.locals[i-1].skipped {
			refuse(name.line, "a continue skips the declaration of '%s'", name.text)
		}
		return &c.locals[i-1].symbol
	}
	g := c.globals[name.text]
	switch {
	case g == nil:
		return nil
	case name.args != nil:
		refuse(name.line, "'%s' takes no template", name.text)
	case g.decl.keyword == "fn" && (c.owner.function == nil || g.progress == untouched):
		refuse(name.line, "the function %s cannot be used here", name.text)
	}
	c.resolve(g)
	switch {
	case g.refusal != nil && g.decl.keyword == "var":
		panic(&Error{Line: name.line, Message: "'" + name.text + "' is used, but " + g.refusal.Message, unsupported: true})
	case g.refusal != nil:
		panic(g.refusal)
	case c.owner.uses == nil:
		c.owner.uses = map[*global]bool{}
	}
	c.owner.uses[g] = true
	return &g.symbol
}

// resolve checks a declaration, unless that has been done.
func (c *checker) resolve(g *global) {
	d := g.decl
	switch g.progress {
	case finished:
		return
	case underway:
		refuse(d.line, "'%s' depends on itself", d.name)
	case untouched:
	}
	outer, code, line, depth, skipped := c.frame, c.code, c.line, c.depth, c.skipped
	g.progress, c.frame, c.code, c.line, c.skipped = underway, frame{owner: g}, nil, d.line, false
	c.descend(d.line)
	if g.refusal = catch(func() { c.define(g) }); g.refusal != nil && !g.refusal.unsupported {
		panic(g.refusal)
	}
	g.progress, c.frame, c.code, c.line, c.depth, c.skipped = finished, outer, code, line, depth, skipped
}

func (c *checker) define(g *global) {
	switch d := g.decl; d.keyword {
	case "fn":
		c.defineFunction(g)
	case "var":
		c.defineVariable(g)
	case "override":
		g.value = c.override(d)
	case "const":
		d.allow()
		g.value = c.initializer(d, constStage)
	case "const_assert":
		d.allow()
		c.assert(d)
	case "alias":
		d.allow()
		g.typ = c.typeOf(d.typ)
	case "struct":
		d.allow()
		g.typ = c.structOf(d)
	}
}

// initializer evaluates that of a declaration, which must be known by that stage and then belongs to it.
func (c *checker) initializer(d *decl, stage stage) value {
	v := c.operand(d.init)
	if d.typ != nil {
		v = c.convert(v, c.typeOf(d.typ), d.init.line)
	} else if stage != constStage {
		v = c.concrete(v)
	}
	v.mustBeKnownBy(stage, d.line, "'"+d.name+"'")
	v.stage = stage
	return v
}

func (c *checker) assert(d *decl) {
	v := c.typed(d.init, boolType)
	if v.mustBeKnownBy(constStage, d.line, "const_assert"); v.regs[0] == Zero {
		refuse(d.line, "const_assert fails")
	}
}

// reached returns all that g uses, directly or not, in the order of the source.
func (c *checker) reached(g *global) []*global {
	seen := map[*global]bool{}
	for queue := []*global{g}; len(queue) > 0; queue = queue[1:] {
		for used := range queue[0].uses {
			if !seen[used] {
				seen[used], queue = true, append(queue, used)
			}
		}
	}
	var ordered []*global
	for _, d := range c.decls {
		if g := c.globals[d.name]; seen[g] {
			ordered = append(ordered, g)
		}
	}
	return ordered
}
