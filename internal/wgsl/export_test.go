package wgsl

import (
	"iter"
	"maps"
)

// Builtins yields the name of every builtin function.
func Builtins() iter.Seq[string] { return maps.Keys(builtins) }

// Operators yields every binary operator that evaluates both sides.
func Operators() iter.Seq[string] { return maps.Keys(operators) }
