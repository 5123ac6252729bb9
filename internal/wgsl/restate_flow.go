package wgsl

import (
	"fmt"
	"slices"
)

// A jumpScope is what a jump can leave: a loop, the body of one, a switch or a function. Only a
// loop has a statement for that. Otherwise a jump puts its scope's number in the variable leaving,
// and all is skipped until that scope ends.
type jumpScope struct {
	target Jump
	isLoop bool
	left   bool // by a jump that ends here
	skips  int  // counts the jumps in it that set leaving, and end here or further out
}

// block leaves out what cannot be reached, which naga refuses, and reports whether the end can be.
func (r *restater) block(code []Instr) (reachesEnd bool) {
	scope, depth := r.scopes[len(r.scopes)-1], r.depth
	skips := scope.skips
	reachesEnd = !slices.ContainsFunc(code, func(instr Instr) bool {
		if scope.skips > skips && r.predicate == "" {
			r.closeTo(depth)
			r.open("if leaving == 0u")
			skips = scope.skips
		}
		return !r.instruction(instr)
	})
	r.closeTo(depth)
	return reachesEnd
}

func (r *restater) branch(i *If) (reachesNext bool) {
	if r.predicate != "" {
		return r.predicatedBranch(i)
	}
	depth := r.depth
	r.open("if %s != 0u", r.register(i.Condition))
	then := r.block(i.Then)
	if len(i.Else) > 0 {
		r.closeTo(depth)
		r.open("else")
	}
	otherwise := r.block(i.Else)
	r.closeTo(depth)
	return then || otherwise
}

// within writes code that such a jump leaves.
func (r *restater) within(target Jump, code []Instr) (reachesNext bool) {
	scope := &jumpScope{target: target}
	r.scopes = append(r.scopes, scope)
	if n := len(code) - 1; n >= 0 && code[n] == target {
		code = code[:n]
	}
	reachesEnd := r.block(code)
	if scope.left {
		r.write("leaving = select(leaving, 0u, leaving == %du);", len(r.scopes))
	}
	r.scopes = r.scopes[:len(r.scopes)-1]
	return reachesEnd || scope.left
}

func (r *restater) loop(l *Loop) (reachesNext bool) {
	scope, depth := &jumpScope{target: Break, isLoop: true}, r.depth
	r.scopes = append(r.scopes, scope)
	r.open("loop")
	r.write("trips += 1u; if trips > %du { break; }", MaxTrips)
	continues := r.within(Continue, l.Body)
	if scope.skips > 0 {
		r.write("if leaving != 0u { break; }")
	}
	if continues {
		r.block(l.Continuing)
	}
	r.closeTo(depth)
	if !scope.left && scope.skips == 0 {
		refuse(l.Line, "this loop never ends")
	}
	r.scopes = r.scopes[:len(r.scopes)-1]
	return scope.left
}

func (r *restater) leave(jump Jump) {
	number := len(r.scopes)
	for r.scopes[number-1].target != jump {
		number--
	}
	scope := r.scopes[number-1]
	if scope.left = true; scope.isLoop {
		r.write("break;")
		return
	}
	r.assign("leaving", fmt.Sprintf("%du", number))
	for _, skipped := range r.scopes[number-1:] {
		skipped.skips++
	}
}
