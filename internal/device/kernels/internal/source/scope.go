package source

import (
	"strconv"
	"strings"
)

// A Scope holds declarations by name, and so knows numbers and the layout of types.
type Scope map[string]Declaration

// Number evaluates a sum of products of literals and constants.
func (s Scope) Number(expression string, at Line) (sum int) {
	for term := range strings.SplitSeq(strings.TrimSuffix(strings.TrimPrefix(expression, "("), ")"), " + ") {
		product := 1
		for factor := range strings.SplitSeq(term, " * ") {
			if constant := s[factor]; constant.Kind == Const {
				product *= s.Number(constant.Value, at)
			} else if literal, err := strconv.ParseUint(strings.TrimSuffix(factor, "u"), 0, 32); err == nil {
				product *= int(literal)
			} else {
				at.Failf("%s is not a sum of products of constants", expression)
			}
		}
		sum += product
	}
	return sum
}

// A Layout is how a type lies in memory, in words.
type Layout struct {
	Words   int // without an array whose length is not fixed
	Align   int
	Offsets []int  // of a struct's fields
	First   string // what follows a variable's name to select its first word
	Atomic  bool   // whether that word is
}

// Layout lays a type out by WGSL's rules for storage and workgroup memory.
func (s Scope) Layout(typ string, at Line) Layout {
	name, inner, _ := strings.Cut(strings.TrimSuffix(typ, ">"), "<")
	switch name {
	case "u32", "i32", "f32", "atomic":
		return Layout{Words: 1, Align: 1, Atomic: name == "atomic"}
	case "vec2", "vec3", "vec4":
		words := int(name[3] - '0')
		return Layout{Words: words, Align: roundUp(words, 2), First: ".x"}
	case "array":
		length := 0
		if comma := strings.LastIndex(inner, ", "); comma > strings.LastIndex(inner, ">") {
			inner, length = inner[:comma], s.Number(inner[comma+2:], at)
		}
		element := s.Layout(inner, at)
		return Layout{Words: length * roundUp(element.Words, element.Align), Align: element.Align, First: "[0]" + element.First, Atomic: element.Atomic}
	}
	declared := s[name]
	if declared.Kind == Alias {
		return s.Layout(declared.Value, at)
	} else if declared.Kind != Struct {
		at.Failf("the size of %s is not known", typ)
	}
	var whole Layout
	for i, field := range declared.Fields {
		part := s.Layout(field.Value, field.Line)
		if i == 0 {
			whole.First, whole.Atomic = "."+field.Name+part.First, part.Atomic
		}
		whole.Offsets = append(whole.Offsets, roundUp(whole.Words, part.Align))
		whole.Words, whole.Align = whole.Offsets[i]+part.Words, max(whole.Align, part.Align)
	}
	whole.Words = roundUp(whole.Words, whole.Align)
	return whole
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }
