package wgsl

import "strings"

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	symbolToken
)

type token struct {
	kind tokenKind
	text string
	line int
}

// A lexer holds the current token and the source that follows it.
type lexer struct {
	token
	rest string
	from string // the token and the rest
}

// advance moves to the next token, and returns the one it left.
func (l *lexer) advance() token {
	left := l.token
	l.skipBlanks()
	n := 0
	switch {
	case l.rest == "":
		l.kind = endToken
	case isDigit(l.rest[0]):
		l.kind = numberToken
		for n < len(l.rest) && (isWordByte(l.rest[n]) || l.rest[n] == '.') {
			n++
		}
	case isWordByte(l.rest[0]):
		l.kind = wordToken
		for n < len(l.rest) && isWordByte(l.rest[n]) {
			n++
		}
	default:
		l.kind, n = symbolToken, l.symbolLength()
	}
	l.from = l.rest
	l.cut(n)
	return left
}

// cut ends the current token after n bytes.
func (l *lexer) cut(n int) { l.text, l.rest = l.from[:n], l.from[n:] }

func (l *lexer) symbolLength() int {
	switch l.rest[:min(3, len(l.rest))] {
	case "<<=", ">>=":
		return 3
	}
	switch l.rest[:min(2, len(l.rest))] {
	case "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->",
		"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=":
		return 2
	}
	if strings.IndexByte("()[]{},;:.@=<>+-*/%&|^~!", l.rest[0]) < 0 {
		refuse(l.line, "unexpected character %q", l.rest[0])
	}
	return 1
}

func (l *lexer) skipBlanks() {
	for comments := 0; l.rest != "" || comments > 0; {
		n := 1
		switch {
		case l.rest == "":
			refuse(l.line, "a comment is not closed")
		case l.rest[0] == '\n':
			if l.line++; l.line > MaxLines {
				refuse(MaxLines, "the source is too long")
			}
		case l.rest[0] == ' ' || l.rest[0] == '\t' || l.rest[0] == '\r':
		case strings.HasPrefix(l.rest, "/*"):
			comments, n = comments+1, 2
		case comments > 0:
			if strings.HasPrefix(l.rest, "*/") {
				comments, n = comments-1, 2
			}
		case strings.HasPrefix(l.rest, "//"):
			if n = strings.IndexByte(l.rest, '\n'); n < 0 {
				n = len(l.rest)
			}
		default:
			return
		}
		l.rest = l.rest[n:]
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return isDigit(c) || c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
