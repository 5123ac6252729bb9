package sortkey

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

// A Convention is one of the two ways to read a number, or of the two to read a date.
type Convention uint8

// The conventions. Each pair differs in the low bit.
const (
	DecimalPoint Convention = iota
	DecimalComma
	MonthFirst
	DayFirst
)

func (c Convention) String() string {
	return [...]string{"a decimal point", "a decimal comma", "the month first", "the day first"}[c]
}

// Other returns the convention that c is an alternative to.
func (c Convention) Other() Convention { return c ^ 1 }

// A Fit says which conventions can read a cell, beside the one that was preferred.
type Fit uint8

// The fits.
const (
	Neither   Fit = iota
	Alike         // both give one value: 12, or 2024-01-02
	Preferred     // only the preferred one gives a value
	Opposite      // only the other does, and that is the value
	Twofold       // they give two values: 1,234, or 01/02/2024; the preferred one is taken
)

func fitOf(preferred, other, same bool) Fit {
	switch {
	case preferred && other && same:
		return Alike
	case preferred && other:
		return Twofold
	case preferred:
		return Preferred
	case other:
		return Opposite
	}
	return Neither
}

// ParseWritten reads a number as a spreadsheet shows it: with thousands separators,
// a percent or currency sign, or brackets for a minus. The unit is its currency.
func (d *Decimal) ParseWritten(cell string, preferred Convention) (fit Fit, unit string) {
	if d.Parse(cell) {
		whole, fraction, hasPoint := strings.Cut(cell, ".")
		switch {
		case !hasPoint:
			return Alike, ""
		case len(fraction) != 3 || len(whole) > 4: // so the point cannot set off thousands
			return fitOf(preferred == DecimalPoint, preferred == DecimalComma, false), ""
		}
	}
	body, negative, unit := undress(cell)
	if body == "" || !isDigit(body[0]) && body[0] != '.' && body[0] != ',' {
		return Neither, ""
	}
	other, first := d.parseGrouped(body, preferred.Other()), d.parseGrouped(body, preferred)
	if other && !first {
		d.parseGrouped(body, preferred.Other())
	}
	if d.negative = negative; unit == "%" {
		d.exponent, unit = d.exponent-2, ""
	}
	return fitOf(first, other, first && other && !strings.ContainsAny(body, ".,")), unit
}

// undress takes the sign and the unit from around a number's digits.
func undress(cell string) (body string, negative bool, unit string) {
	if len(cell) > 2 && cell[0] == '(' && cell[len(cell)-1] == ')' {
		cell, negative = cell[1:len(cell)-1], true
	}
	for signed := negative; cell != "" && !isDigit(cell[0]); {
		r, size := utf8.DecodeRuneInString(cell)
		switch {
		case !signed && (r == '+' || r == '-' || r == '\u2212'):
			signed, negative = true, r != '+'
		case unit == "" && unicode.Is(unicode.Sc, r):
			unit = cell[:size]
		case unit == "" || !unicode.IsSpace(r):
			return cell, negative, unit
		}
		cell = cell[size:]
	}
	if r, size := utf8.DecodeLastRuneInString(cell); unit == "" && (r == '%' || !unicode.IsDigit(r) && unicode.Is(unicode.Sc, r)) {
		cell, unit = strings.TrimSpace(cell[:len(cell)-size]), cell[len(cell)-size:]
	}
	return cell, negative, unit
}

func (d *Decimal) parseGrouped(body string, c Convention) bool {
	mark, grouping := '.', ','
	if c == DecimalComma {
		mark, grouping = grouping, mark
	}
	plain, rest := d.plain[:0], ""
	group, separator := 0, rune(0)
scan:
	for i, r := range body {
		switch {
		case '0' <= r && r <= '9':
			plain, group = append(plain, byte(r)), group+1
		case r == grouping || r == '\'' || r == '’' || unicode.Is(unicode.Zs, r):
			leading := separator == 0 && 1 <= group && group <= 3 && body[0] != '0'
			inner := separator == r && (group == 3 || group == 2 && r == ',') // as in India
			if !leading && !inner {
				return false
			}
			group, separator = 0, r
		case r == mark:
			plain, rest = append(plain, '.'), body[i+1:]
			break scan
		case r == 'e' || r == 'E':
			rest = body[i:]
			break scan
		default:
			return false
		}
	}
	plain = append(plain, rest...)
	d.plain = plain
	return (separator == 0 || group == 3) && d.Parse(unsafe.String(unsafe.SliceData(d.plain), len(d.plain)))
}

// Plain respells a number of that convention as Parse takes it.
func Plain(cell string, c Convention) (string, bool) {
	var d Decimal
	if d.Parse(cell) && !strings.Contains(cell, ".") {
		return cell, true
	}
	body, negative, unit := undress(cell)
	if unit != "" || body == "" || !d.parseGrouped(body, c) {
		return "", false
	}
	if negative {
		return "-" + string(d.plain), true
	}
	return string(d.plain), true
}

var missingWords = []string{
	"na", "n/a", "<na>", "nat", "null", "none", "nil", `\n`, "-", "\u2013", "\u2014",
	"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!",
}

// IsMissing reports whether word is what some program writes in place of a number or a date.
func IsMissing(word string) bool {
	return len(word) <= len("#div/0!") && slices.ContainsFunc(missingWords, func(m string) bool { return len(m) == len(word) && strings.EqualFold(m, word) })
}
