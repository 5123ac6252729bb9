package wgsl

type syntax struct {
	extensions map[string]bool // named by enable or requires
	vendors    []string        // those of them that are no part of WGSL
	decls      []*decl
}

type exprKind uint8

const (
	literalExpr exprKind = iota // text
	nameExpr                    // text<template>, which may name a type
	callExpr                    // x(args)
	unaryExpr                   // text x
	binaryExpr                  // x text y
	indexExpr                   // x[y]
	memberExpr                  // x.text
)

type expr struct {
	kind    exprKind
	grouped bool // in parentheses
	hasCall bool // set for right operands and for whole expressions
	line    int
	text    string
	x, y    *expr
	args    []*expr // of a call or a template
}

// root returns the name that a chain of indices and members starts from, or the like.
func (e *expr) root() *expr {
	for e.x != nil {
		e = e.x
	}
	return e
}

// String gives enough of an expression to find it on its line.
func (e *expr) String() string {
	switch e.kind {
	case literalExpr, nameExpr:
		return e.text
	case callExpr:
		return e.x.text + "(...)"
	case unaryExpr:
		return "(" + e.text + e.x.String() + ")"
	case indexExpr:
		return e.x.String() + "[" + e.y.String() + "]"
	case memberExpr:
		return e.x.String() + "." + e.text
	default:
		return "..."
	}
}

// A decl is a const_assert, or anything that introduces a name: at module scope,
// in a block, or as a parameter or struct member.
type decl struct {
	line       int
	keyword    string // empty for a parameter or member
	name       string
	attributes []*expr // each a callExpr with its name in text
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
		to, from *expr  // to is nil for _, and from for ++ and --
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
		keyword string // break, continue, return or discard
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
