package wgsl

import (
	"slices"

	"github.com/lanesort/lanesort/internal/device"
)

// A checker checks types and emits instructions in one walk over the syntax.
type checker struct {
	emitter
	globals  map[string]*global
	derived  map[derivation]*dataType
	function *function // being lowered; nil at module scope
	locals   []local   // innermost last
	scope    int       // where the innermost block's locals start
	flow     flow
	live     bool // the entry point reaches the function
	effects  int  // writes, barriers and collectives lowered so far, but for writes to locals
}

// A symbol is what a name stands for: one of the three.
type symbol struct {
	value    value
	typ      *dataType
	function *function
}

type global struct {
	symbol
	decl     *decl
	progress progress
}

// progress finds cycles among declarations, which may come in any order.
type progress uint8

const (
	untouched progress = iota
	underway
	finished
)

// start reports whether there is work to do.
func (p *progress) start(d *decl) bool {
	if *p == underway {
		refuse(d.line, "'%s' depends on itself", d.name)
	}
	if *p == finished {
		return false
	}
	*p = underway
	return true
}

type local struct {
	name string
	symbol
}

func check(module []*decl) *Program {
	c := &checker{emitter: newEmitter(), globals: map[string]*global{}, derived: map[derivation]*dataType{}}
	for _, d := range module {
		if c.globals[d.name] != nil {
			refuse(d.line, "'%s' is declared twice", d.name)
		}
		c.globals[d.name] = &global{decl: d}
	}
	for _, d := range module {
		c.resolve(c.globals[d.name])
	}
	main := c.globals["main"]
	if main == nil || main.function == nil {
		refuse(1, "there is no function main")
	}
	initPrivate, privateEnd := c.code, c.free

	c.live = true
	c.lowerFunction(main.function, privateEnd)
	c.live = false
	for _, d := range module {
		if f := c.globals[d.name].function; f != nil {
			c.lowerFunction(f, privateEnd)
		}
	}
	c.program.Main = &main.function.Function
	c.program.Main.Body = append(initPrivate, c.program.Main.Body...)
	c.program.Registers = int(main.function.end)
	return c.program
}

// lookup returns nil for a name that the module does not declare.
func (c *checker) lookup(name *expr) *symbol {
	for i := len(c.locals) - 1; i >= 0; i-- {
		if c.locals[i].name == name.text {
			return &c.locals[i].symbol
		}
	}
	g := c.globals[name.text]
	if g == nil {
		return nil
	}
	c.resolve(g)
	return &g.symbol
}

func (c *checker) resolve(g *global) {
	d := g.decl
	if !g.progress.start(d) {
		return
	}
	c.line = d.line
	switch d.keyword {
	case "fn":
		g.function = &function{Function: Function{Name: d.name}, decl: d}
	case "var":
		g.value = c.moduleVariable(d)
	case "const":
		attributes(d)
		g.value = c.initializer(d)
	case "alias":
		attributes(d)
		g.typ = c.typeOf(d.typ)
	case "struct":
		attributes(d)
		g.typ = c.structOf(d)
	}
	g.progress = finished
}

// attributes returns the arguments of the named attributes, and refuses a
// declaration that does not have exactly those.
func attributes(d *decl, names ...string) [][]*expr {
	args := make([][]*expr, len(names))
	seen := make([]bool, len(names))
	for _, a := range d.attributes {
		i := slices.Index(names, a.text)
		if i < 0 || seen[i] {
			refuse(a.line, "@%s is not supported here", a.text)
		}
		args[i], seen[i] = a.args, true
		if n := len(a.args); (n == 0) != (a.text == "compute") || n > 3 || n > 1 && a.text != "workgroup_size" {
			refuse(a.line, "@%s cannot take %d arguments", a.text, n)
		}
	}
	if i := slices.Index(seen, false); i >= 0 {
		refuse(d.line, "'%s' needs @%s", d.name, names[i])
	}
	return args
}

func (c *checker) moduleVariable(d *decl) value {
	space := ""
	for _, word := range d.space {
		space += " " + keyword(word)
	}
	if space == " private" {
		attributes(d)
		return c.registerVariable(d, "private")
	}
	if d.init != nil {
		refuse(d.line, "only a private variable can have an initializer")
	}
	t := c.typeOf(d.typ)
	switch space {
	case " workgroup":
		return c.workgroupVariable(d, t)
	case " uniform":
		return c.uniformVariable(d, t)
	case " storage", " storage read":
		return c.storageVariable(d, t, false)
	case " storage read_write":
		return c.storageVariable(d, t, true)
	}
	refuse(d.line, "'%s' needs an address space: private, workgroup, uniform or storage", d.name)
	return value{}
}

func (c *checker) workgroupVariable(d *decl, t *dataType) value {
	attributes(d)
	t.forbid(holdsRuntimeArray|holdsPointer, d.line, "in workgroup memory")
	start := uint32(c.program.WorkgroupWords)
	if c.program.WorkgroupWords += roundUp(t.words, 4); c.program.WorkgroupWords > maxTypeWords {
		refuse(d.line, "workgroup memory is too large")
	}
	at := Address{Space: Workgroup, Offset: start, Index: Zero, Name: d.name, Start: start}
	return value{typ: t, place: &place{Address: at, space: "workgroup"}}
}

func (c *checker) bindingNumber(d *decl) uint32 {
	args := attributes(d, "group", "binding")
	if c.constantWord(args[0][0]) != 0 {
		refuse(d.line, "only @group(0) is supported")
	}
	return c.constantWord(args[1][0])
}

// uniformVariable is a plain value, held in the shared registers.
func (c *checker) uniformVariable(d *decl, t *dataType) value {
	t.forbid(holdsBool|holdsAtomic|holdsRuntimeArray|holdsPointer|holdsPackedArray, d.line, "uniform")
	if c.bindingNumber(d) != 0 || t.words > uniformWords {
		refuse(d.line, "the uniform buffer is at @binding(0) and has %d words", uniformWords)
	}
	v := value{typ: t}
	for _, word := range t.scalarWords(nil, 0) {
		v.regs = append(v.regs, ^Reg(word))
	}
	return v
}

func (c *checker) storageVariable(d *decl, t *dataType, writable bool) value {
	t.forbid(holdsBool|holdsPointer, d.line, "in storage")
	if !writable {
		t.forbid(holdsAtomic, d.line, "read-only")
	}
	number := c.bindingNumber(d)
	if number < 1 || number > device.MaxBindings {
		refuse(d.line, "storage is at @binding(1) to @binding(%d)", device.MaxBindings)
	}
	binding := &Binding{Line: d.line, Number: int(number), Writable: writable}
	if slices.ContainsFunc(c.program.Bindings, func(b *Binding) bool { return b.Number == binding.Number }) {
		refuse(d.line, "@binding(%d) is declared twice", number)
	}
	c.program.Bindings = append(c.program.Bindings, binding)
	at := Address{Space: Storage, Binding: binding.Number, Index: Zero, Name: d.name}
	return value{typ: t, place: &place{Address: at, space: "storage", binding: binding}}
}
