package wgsl

import "fmt"

// A short function is restated without branches, which cost a GPU more than the work that they
// skip. All of it runs, and only its stores and jumps, which alone can be seen, are conditional.
const maxPredicated = 64 // instructions

// spendOn returns what is left of a budget of instructions, which is negative if the code
// exceeds it or has a loop.
func spendOn(code []Instr, budget int) int {
	for _, instr := range code {
		if budget--; budget < 0 {
			break
		}
		switch i := instr.(type) {
		case *If:
			budget = spendOn(i.Else, spendOn(i.Then, budget))
		case *Breakable:
			budget = spendOn(i.Body, budget)
		case *Call:
			budget = spendOn(i.Function.Body, budget)
		case *Loop:
			return -1
		}
	}
	return budget
}

func (r *restater) predicatedBranch(i *If) (reachesNext bool) {
	outer := r.predicate
	taken, other := r.variable(fmt.Sprint("taken", r.statements), 0), r.variable(fmt.Sprint("other", r.statements), 0)
	r.write("%s = %s & u32(%s != 0u); %s = %[2]s ^ %[1]s;", taken, outer, r.register(i.Condition), other)
	r.predicate = taken
	then := r.block(i.Then)
	r.predicate = other
	otherwise := r.block(i.Else)
	r.predicate = outer
	return then || otherwise
}

// assign sets a variable, unless the source would not have come here.
func (r *restater) assign(variable, value string) {
	if r.predicate != "" {
		value = fmt.Sprintf("select(%s, %s, (%s != 0u) & (leaving == 0u))", variable, value, r.predicate)
	}
	r.write("%s = %s;", variable, value)
}
