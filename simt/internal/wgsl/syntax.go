package wgsl

type exprKind uint8

const (
	numberExpr exprKind = iota // text
	nameExpr                   // text<template>, which may name a type
	callExpr                   // x(args)
	unaryExpr                  // text x
	binaryExpr                 // x text y
	indexExpr                  // x[y]
	memberExpr                 // x.text
)

type expr struct {
	kind exprKind
	line int
	text string
	x, y *expr
	args []*expr // of a call or a template
}

// A decl is anything that introduces a name: at module scope, in a block, or as
// a parameter or struct member.
type decl struct {
	line       int
	keyword    string // const, let, var, alias, struct or fn; empty for a parameter or member
	name       string
	attributes []*expr // each a callExpr
	space      []*expr // what follows var in angle brackets
	typ, init  *expr   // a function's typ is its result
	members    []*decl // or parameters
	body       []stmt
	calls      []*expr // the names that body calls
}

// A stmt is a *decl or one of the types below.
type stmt interface{ isStmt() }

type (
	blockStmt  struct{ body []stmt }
	callStmt   struct{ call *expr }
	assignStmt struct {
		line     int
		operator string // empty for a plain assignment
		to, from *expr  // to is nil for _
	}
	ifStmt struct {
		condition       *expr
		then, otherwise []stmt
	}
	// A loopStmt is also a for or a while.
	loopStmt struct {
		line             int
		while, breakIf   *expr
		body, continuing []stmt
	}
	switchStmt struct {
		selector *expr
		clauses  []clause
	}
	jumpStmt struct {
		line    int
		keyword string // break, continue or return
		result  *expr
	}
)

type clause struct {
	selectors []*expr // nil stands for default
	body      []stmt
}

func (*decl) isStmt()       {}
func (*blockStmt) isStmt()  {}
func (*callStmt) isStmt()   {}
func (*assignStmt) isStmt() {}
func (*ifStmt) isStmt()     {}
func (*loopStmt) isStmt()   {}
func (*switchStmt) isStmt() {}
func (*jumpStmt) isStmt()   {}
