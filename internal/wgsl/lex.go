package wgsl

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	symbolToken
	templateToken // an angle bracket that is no operator
)

// A token holds no pointer, so that the collector need not read a source's worth of them.
type token struct {
	kind             tokenKind
	line, start, end int32
}

func (t token) in(source string) string { return source[t.start:t.end] }

type lexer struct {
	source string
	rest   string
	line   int
	tokens []token

	anyName bool      // may take a template
	depth   int       // of round and square brackets
	pending []opening // each < that may yet turn out to open a template
}

type opening struct{ token, depth int }

// lex ends its tokens with an endToken.
func lex(source string, anyName bool) []token {
	if len(source) > MaxSourceBytes {
		refuse(1, "the source has %d bytes, and the limit is %d", len(source), MaxSourceBytes)
	}
	l := lexer{source: source, rest: strings.TrimPrefix(source, "\uFEFF"), line: 1, anyName: anyName, tokens: make([]token, 0, len(source)/4)}
	for l.skipBlanks(); l.rest != ""; l.skipBlanks() {
		if n := numberLength(l.rest); n > 0 {
			l.take(numberToken, n)
		} else if n := wordLength(l.rest); n > 0 {
			l.take(wordToken, n)
		} else {
			l.symbol()
		}
	}
	l.take(endToken, 0)
	return l.tokens
}

func (l *lexer) take(kind tokenKind, n int) {
	start := len(l.source) - len(l.rest)
	l.tokens = append(l.tokens, token{kind, int32(l.line), int32(start), int32(start + n)})
	l.rest = l.rest[n:]
}

// symbol also tells templates from comparisons, by the specification's template list discovery.
func (l *lexer) symbol() {
	if top := len(l.pending) - 1; l.rest[0] == '>' && top >= 0 && l.pending[top].depth == l.depth {
		l.tokens[l.pending[top].token].kind, l.pending = templateToken, l.pending[:top]
		l.take(templateToken, 1)
		return
	}
	n := l.symbolLength()
	switch l.rest[:n] {
	case "<":
		if last := len(l.tokens) - 1; last >= 0 && (l.anyName && l.tokens[last].kind == wordToken || takesTemplate(l.tokens[last].in(l.source))) {
			l.pending = append(l.pending, opening{last + 1, l.depth})
		}
	case "(", "[":
		l.depth++
	case ")", "]":
		l.dropPending()
		l.depth--
	case "&&", "||":
		l.dropPending()
	case ";", "{", ":", "=":
		l.pending, l.depth = l.pending[:0], 0
	}
	l.take(symbolToken, n)
}

func (l *lexer) dropPending() {
	for len(l.pending) > 0 && l.pending[len(l.pending)-1].depth >= l.depth {
		l.pending = l.pending[:len(l.pending)-1]
	}
}

func takesTemplate(name string) bool {
	switch name {
	case "var", "array", "atomic", "bitcast", "ptr":
		return true
	}
	_, generic := generics[name]
	return generic || isHandle(name)
}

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
	switch r, _ := utf8.DecodeRuneInString(l.rest); {
	case r == '#' || r == '$':
		refuse(l.line, "unexpected character %q: WGSL has no preprocessor, so give the source as the device gets it", r)
	case r == utf8.RuneError || r == 0:
		refuse(l.line, "the source is not UTF-8 text")
	case !strings.ContainsRune("()[]{},;:.@=<>+-*/%&|^~!", r):
		refuse(l.line, "unexpected character %+q", r)
	}
	return 1
}

func breaksLine(r rune) bool {
	return '\n' <= r && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func (l *lexer) skipBlanks() {
	for comments, opened := 0, 0; l.rest != "" || comments > 0; {
		r, n := utf8.DecodeRuneInString(l.rest)
		switch {
		case r == ' ':
		case l.rest == "":
			refuse(opened, "a comment is not closed")
		case r == '\n' || r == '\r' && !strings.HasPrefix(l.rest, "\r\n"):
			if l.line++; l.line > MaxLines {
				refuse(MaxLines, "the source has more than %d lines", MaxLines)
			}
		case strings.HasPrefix(l.rest, "/*"):
			if comments, n = comments+1, 2; comments == 1 {
				opened = l.line
			}
		case comments > 0:
			if strings.HasPrefix(l.rest, "*/") {
				comments, n = comments-1, 2
			}
		case strings.HasPrefix(l.rest, "//"):
			if n = strings.IndexFunc(l.rest, breaksLine); n < 0 {
				n = len(l.rest)
			}
		case ' ' < r && r < utf8.RuneSelf || !unicode.Is(unicode.Pattern_White_Space, r):
			return
		}
		l.rest = l.rest[n:]
	}
}

func wordLength(text string) int {
	for i, r := range text {
		switch {
		case r == '_' || 'a' <= r|0x20 && r|0x20 <= 'z' || i > 0 && '0' <= r && r <= '9':
		case r < utf8.RuneSelf:
			return i
		case unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start):
		case i > 0 && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue):
		default:
			return i
		}
	}
	return len(text)
}

// numberLength takes in all that looks like part of a number, so that a malformed one is refused whole.
func numberLength(text string) int {
	if !isDigit(text[0]) && (text[0] != '.' || len(text) == 1 || !isDigit(text[1])) {
		return 0
	}
	exponent := byte('e')
	if isHex(text) {
		exponent = 'p'
	}
	for i := 1; i < len(text); i++ {
		c := text[i]
		signsExponent := (c == '+' || c == '-') && text[i-1]|0x20 == exponent
		if isLetter := 'a' <= c|0x20 && c|0x20 <= 'z'; !isDigit(c) && !isLetter && c != '.' && c != '_' && !signsExponent {
			return i
		}
	}
	return len(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHex(number string) bool { return len(number) > 2 && number[0] == '0' && number[1]|0x20 == 'x' }
