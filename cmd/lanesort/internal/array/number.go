package array

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// errInexact sends a text file on to a sort by exact keys.
var errInexact = errors.New("no machine type holds every number exactly")

func parseNumber[K lanesort.Number](word string) (K, error) {
	switch bits := 8 * sizeOf[K](); keybits.KindOf[K]() {
	case job.Float:
		f, err := parseFloat(word, bits)
		return K(f), err
	case job.Signed:
		i, err := strconv.ParseInt(word, 10, bits)
		return K(i), err
	default:
		u, err := strconv.ParseUint(strings.TrimPrefix(word, "+"), 10, bits)
		return K(u), err
	}
}

// parseFloat takes C's signed NaNs, and refuses to round a number to zero.
func parseFloat(word string, bits int) (float64, error) {
	f, err := strconv.ParseFloat(word, bits)
	switch {
	case err != nil && (strings.EqualFold(word, "-nan") || strings.EqualFold(word, "+nan")):
		return math.NaN(), nil
	case err == nil && f == 0 && strings.ContainsAny(word[:strings.IndexAny(word+"e", "eEpP")], "123456789"):
		return 0, strconv.ErrRange
	}
	return f, err
}

// exactLimit is where float64 starts to skip integers.
const exactLimit = 1 << 53

var integerPattern = regexp.MustCompile(`^([-+]?)0*(\d+)(\.0*)?$`)

// isInteger spares the pattern most fractions.
func isInteger(word string) bool {
	_, fraction, _ := strings.Cut(word, ".")
	return strings.TrimLeft(fraction, "0") == "" && integerPattern.MatchString(word)
}

// parseExactFloat gives errInexact unless the float64 prints as the number that word is.
// For a binary result it is enough that it could: 0.10000000000000001 is how C prints 0.1.
func parseExactFloat(word string, toBinary bool) (float64, error) {
	const sureDigits, mostDigits, smallestNormal = 15, 17, 0x1p-1022
	f, err := parseFloat(word, 64)
	size := math.Abs(f)
	switch {
	case errors.Is(err, strconv.ErrRange), size >= exactLimit && isInteger(word):
		return 0, errInexact
	case err != nil, f == 0, math.IsNaN(f), math.IsInf(f, 0), len(word) <= sureDigits && size >= smallestNormal:
		return f, err
	}
	var wordRoom, printRoom, digitRoom [32]byte
	digits := significant(wordRoom[:0], word)
	printsAs := func(precision int) bool {
		return bytes.Equal(digits, significant(digitRoom[:0], strconv.AppendFloat(printRoom[:0], size, 'e', precision, 64)))
	}
	if len(digits) <= sureDigits && size >= smallestNormal || len(digits) <= mostDigits && printsAs(-1) ||
		toBinary && printsAs(len(digits)-1) || strings.ContainsAny(word, "xX") {
		return f, nil
	}
	return 0, errInexact
}

// significant appends a number's digits, without the zeros at either end.
func significant[S string | []byte](digits []byte, number S) []byte {
	for i := 0; i < len(number) && number[i]|0x20 != 'e'; i++ {
		if c := number[i]; '1' <= c && c <= '9' || c == '0' && len(digits) > 0 {
			digits = append(digits, c)
		}
	}
	return bytes.TrimRight(digits, "0")
}

// respell undoes what spreadsheets and typesetting do to a number.
func respell(word string) string {
	if word = strings.TrimRight(word, ",; \t"); len(word) > 2 && word[0] == '"' && word[len(word)-1] == '"' {
		word = strings.TrimSpace(word[1 : len(word)-1])
	}
	return strings.ReplaceAll(word, "\u2212", "-")
}

func isNumber(word string) bool {
	_, err := parseFloat(respell(word), 64)
	return !errors.Is(err, strconv.ErrSyntax)
}

func isMissing(word string) bool {
	return slices.Contains([]string{"na", "n/a", "#n/a", "<na>", "null", "none", "nil", `""`, ""}, strings.ToLower(respell(word)))
}

// isBlank takes in a spreadsheet's empty row.
func isBlank(word string) bool { return strings.Trim(word, ",; \t") == "" }

func fields(word string) []string {
	return strings.FieldsFunc(word, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|", r) })
}

var (
	commaPattern   = regexp.MustCompile(`^[-+]?\d[\d.]*,\d+([eE][-+]?\d+)?$`)
	groupedPattern = regexp.MustCompile(`^[-+]?\d{1,3}([,.'’_\p{Zs}]\d{3})+([.,]\d+)?$`)
)

func explainLine(line int, word, typeName string, err error) error {
	return fmt.Errorf("line %d: %.60q %s", line, word, explain(word, typeName, err))
}

// explain says why a line could not be read as that type.
func explain(word, typeName string, err error) string {
	switch plain := respell(word); {
	case strings.ContainsRune(word, 0):
		return "is not text; for raw binary, name the type of its numbers with --type"
	case errors.Is(err, strconv.ErrRange):
		return "is out of the range of " + typeName
	case isNumber(word):
		return "is not a value of " + typeName
	case isMissing(word), sortkey.IsMissing(plain):
		return "is a missing value; write NaN, remove the line, or put such rows last with --by 1"
	case strings.HasPrefix(word, "#"):
		return "is a comment among the numbers; move it to the top"
	case commaPattern.MatchString(plain):
		return "has a comma, which may be a decimal comma, a thousands separator or the start of another column; " +
			"say --decimal comma or --decimal point, or sort a table with --by"
	case groupedPattern.MatchString(plain):
		return "has thousands separators or several columns; say --decimal point or --decimal comma, or sort a table with --by"
	case len(fields(plain)) > 1 && slices.ContainsFunc(fields(plain), isNumber):
		return fmt.Sprintf("has %d columns; write one number per line, or sort a table with --by", len(fields(plain)))
	}
	return "is not a number; sort text with --lines, and dates or a table with --by"
}
