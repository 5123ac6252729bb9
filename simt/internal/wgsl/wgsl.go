// Package wgsl parses and checks the part of WGSL that the kernels need, and
// lowers it to instructions on 32-bit scalars. It refuses everything else.
package wgsl

import "fmt"

// An Error is the reason that a source was refused.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Compile checks a module whose entry point is "main". Any error is an [*Error].
func Compile(source string) (program *Program, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			program, err = nil, r
		default:
			panic(r)
		}
	}()
	return check(parse(source)), nil
}

// refuse abandons the compilation.
func refuse(line int, format string, args ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

// Bounds far past any kernel, which keep a wild source from exhausting the host.
const (
	// MaxLines is the length of the longest source.
	MaxLines     = 1<<20 - 1
	maxNesting   = 200
	maxRegisters = 1 << 14
	maxTypeWords = 1 << 28
)
