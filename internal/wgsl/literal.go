package wgsl

import (
	"strconv"
	"strings"
)

func (c *checker) literal(e *expr) value {
	if e.text == "true" || e.text == "false" {
		return single(boolType, c.constant(truth(e.text == "true")), constStage)
	}
	c.line = e.line
	digits, scalar, ok := splitLiteral(e.text)
	if scalar == F16 {
		c.needF16(e.line)
	}
	if integers.has(scalar) {
		if n, err := strconv.ParseInt(digits, 0, 64); ok && err == nil {
			return single(flat(scalar, 1), c.on(scalar).whole(n), constStage)
		}
	} else if x, err := strconv.ParseFloat(digits, 64); ok && err == nil {
		return single(flat(scalar, 1), c.on(scalar).number(x), constStage)
	}
	switch {
	case strings.Contains(e.text, "_"):
		refuse(e.line, "the number %s is malformed: WGSL has no _ between digits", e.text)
	case strings.HasSuffix(digits, "l"):
		refuse(e.line, "the number %s has the suffix of 64 bits, and %s", e.text, no64Bits)
	}
	refuse(e.line, "the number %s is malformed or out of range", e.text)
	return value{}
}

// splitLiteral returns a number as package strconv takes it, and its type. It
// reports false for a form that Go has and WGSL has not.
func splitLiteral(text string) (digits string, scalar Scalar, ok bool) {
	hex, marks := isHex(text), ".eE"
	if hex {
		marks = ".pP"
	}
	hasExponent, isFloat := strings.ContainsAny(text, marks[1:]), strings.ContainsAny(text, marks)
	digits, scalar = text, abstractInt
	if isFloat {
		scalar = abstractFloat
	}
	// In hexadecimal, f is a digit until the exponent.
	if s, suffixed := suffixes[text[len(text)-1]]; suffixed && (!hex || hasExponent || integers.has(s)) {
		digits, scalar = text[:len(text)-1], s
	}
	octal := !hex && !isFloat && len(digits) > 1 && digits[0] == '0'
	if hex && isFloat && !hasExponent {
		digits += "p0"
	}
	return digits, scalar, !octal && !strings.Contains(text, "_")
}
