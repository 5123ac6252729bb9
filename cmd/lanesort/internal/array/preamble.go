package array

import (
	"fmt"
	"iter"
	"regexp"
	"strings"
	"unicode"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// lines is strings.Lines for any of the three line breaks.
func lines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for text != "" {
			end := 0
			for end < len(text) && text[end] != '\n' && text[end] != '\r' {
				end++
			}
			if strings.HasPrefix(text[end:], "\r\n") {
				end++
			}
			if end = min(end+1, len(text)); !yield(text[:end]) {
				return
			}
			text = text[end:]
		}
	}
}

// preamble returns the length of what stands above the numbers: comments, titles that
// a blank line sets off, and one header. Two lines of text together, with no header
// below them, are refused, since the second may be a value that is lost.
func preamble(text string, headerLine int) (end int, err error) {
	var (
		number, headers int
		afterFirst      int   // the end of the first header
		crowded         error // of the last run of headers
		headed          bool
	)
	for line := range lines(text) {
		word := strings.TrimSpace(line)
		switch number++; {
		case number <= headerLine, isComment(word):
		case isBlank(word), word == `""` && titleFollows(text[end+len(line):]):
			headed = false
		case headerLine == 0 && isHeader(word) && (headers == 0 || !sortkey.IsMissing(respell(word))):
			if headers++; headers == 1 {
				afterFirst = end + len(line)
			}
			if crowded = nil; headed {
				crowded = fmt.Errorf("line %d: %.60q may be a header below a title, or a bad value; if the numbers start below it, say --header %[1]d", number, word)
			}
			headed = true
		case isNumber(word):
			return end, crowded
		case headers <= 1:
			return end, nil // the parser will name its fault
		default:
			if _, err := parseFloat(fields(respell(word) + " x")[0], 64); err == nil && crowded == nil {
				return end, nil // the parser will name its fault
			}
			return afterFirst, nil
		}
		end += len(line)
	}
	switch {
	case headerLine != records.NoHeader && number < headerLine:
		return 0, fmt.Errorf("--header %d is past the last line", headerLine)
	case strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }):
		return 0, nil // it is not text at all
	case headers > 1:
		return afterFirst, nil
	}
	return end, nil
}

// titleFollows tells an empty cell above the header from a missing value below it.
func titleFollows(text string) bool {
	for line := range lines(text) {
		word := strings.TrimSpace(line)
		return isHeader(word) && !sortkey.IsMissing(respell(word))
	}
	return false
}

var separatorLine = regexp.MustCompile(`^"?(?i:sep)=.?"?[,;]*$`)

func isComment(word string) bool {
	return strings.HasPrefix(word, "#") && !sortkey.IsMissing(respell(word)) || separatorLine.MatchString(word)
}

var (
	// These are more likely a number with a slip or a unit than a name: 12abc, 30.5 kg, 3.5,ok.
	mistyped = regexp.MustCompile(`^[-+]?\p{Sc}?([\d.,]+[a-zA-Zµ][a-zA-Z\d.+-]*|[\d.,]+ [\pL°/]{1,3}|\d*[.,]\d.*|[\d.]+[,;\t|].*)$`)
	year     = regexp.MustCompile(`^(19|20)\d\d ?\pL{2}`)
)

// isHeader reports whether a line is a title rather than a mistyped number.
func isHeader(word string) bool {
	if word = respell(word); isMissing(word) || isNumber(word) {
		return false
	}
	if strings.IndexFunc(word, func(r rune) bool { return unicode.IsLetter(r) || r == '#' || r == '_' }) == 0 {
		return !isNumber(fields(word)[0])
	}
	var date sortkey.Decimal
	if fit, _ := date.ParseDate(word, sortkey.DayFirst); fit != sortkey.Neither || strings.ContainsRune(word, 0) {
		return false
	}
	return strings.ContainsFunc(word, unicode.IsLetter) && (year.MatchString(word) || !mistyped.MatchString(word))
}
