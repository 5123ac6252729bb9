// Package wgsl parses and checks WGSL, and lowers its compute entry points to
// instructions on 32-bit scalars. A module may also hold textures and render
// stages: only an entry point that reaches them is refused.
package wgsl

import "fmt"

// Limits far past any real shader, which keep a wild source from exhausting the host.
const (
	MaxSourceBytes = 4 << 20
	MaxLines       = 1<<20 - 1

	maxNesting   = 256     // of brackets, blocks and types
	maxChain     = 4096    // of operators, else-ifs, calls and declarations that need one another
	maxRegisters = 1 << 15 // scalars of one invocation
	maxShared    = 1 << 17 // distinct constants
	maxWork      = 1 << 21 // scalar operations in a module
	maxTypeBytes = 1 << 30
)

// An Error is the reason that a source was refused.
type Error struct {
	Line    int // 0 if none is to blame
	Message string

	unsupported bool // the WGSL may be valid, and only its users are refused
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

// refuse abandons the compilation.
func refuse(line int, format string, args ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

// unsupported abandons the declaration that is being checked.
func unsupported(line int, what string) {
	panic(&Error{Line: line, Message: what + " cannot be simulated: textures and render stages are not supported", unsupported: true})
}

// catch returns the refusal that ends work, if any.
func catch(work func()) (refusal *Error) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if refusal, ok = r.(*Error); !ok {
				panic(r)
			}
		}
	}()
	work()
	return nil
}

// A Module is a checked source. It is safe for concurrent use.
type Module struct {
	// Hazard is the first use of something that one of the runtimes gets wrong, or nil.
	Hazard *Error
	// SubgroupLine is that of the first use of subgroups, or 0.
	SubgroupLine int

	checked *checker // with no override's value known
}

// Compile checks a source, which need have no entry point. Any error is an [*Error].
func Compile(source string) (*Module, error) {
	m := &Module{}
	if refusal := catch(func() {
		m.checked = newChecker(parse(source))
		m.checked.checkAll()
	}); refusal != nil {
		return nil, refusal
	}
	m.Hazard, m.SubgroupLine = m.checked.hazard, m.checked.subgroupLine
	return m, nil
}

// Type returns the struct or alias of that name, or nil.
func (m *Module) Type(name string) *Type {
	if g := m.checked.globals[name]; g != nil {
		return g.typ
	}
	return nil
}

// Line returns where that name is declared at module scope, or 0.
func (m *Module) Line(name string) int {
	if g := m.checked.globals[name]; g != nil {
		return g.decl.line
	}
	return 0
}

// Signature returns that of the function of that name, or nil.
func (m *Module) Signature(name string) *Signature {
	if g := m.checked.globals[name]; g != nil && g.function != nil && g.refusal == nil {
		return &g.function.Signature
	}
	return nil
}

// Variables returns all that are declared in workgroup memory or in buffers.
func (m *Module) Variables() []*Variable { return m.checked.variables }
