package array

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/keybits"
	"github.com/lanesort/lanesort/job"
)

// errInexact sends the text reader on from float64 to decimals.
var errInexact = errors.New("an integer past 2^53")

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

var integerPattern = regexp.MustCompile(`^([-+]?\d+)(\.0*)?$`)

func parseDecimal(word string) (d decimal, err error) {
	if d.nearest, err = parseFloat(word, 64); err == nil && d.large() {
		if match := integerPattern.FindStringSubmatch(word); match != nil {
			d.integer, _ = new(big.Int).SetString(match[1], 10)
		}
	}
	return d, err
}

func parseExactFloat(word string) (float64, error) {
	d, err := parseDecimal(word)
	if d.integer != nil {
		return 0, errInexact
	}
	return d.nearest, err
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

// isHeader reports whether a first line is a title rather than a mistyped number.
func isHeader(word string) bool {
	word = respell(word)
	titled := strings.IndexFunc(word, func(r rune) bool { return unicode.IsLetter(r) || r == '#' || r == '_' }) == 0
	return titled && !isMissing(word) && !isNumber(fields(word)[0])
}

func fields(word string) []string {
	return strings.FieldsFunc(word, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|", r) })
}

var (
	commaPattern   = regexp.MustCompile(`^[-+]?\d[\d.]*,\d+([eE][-+]?\d+)?$`)
	groupedPattern = regexp.MustCompile(`^[-+]?\d{1,3}([,.'’_\p{Zs}]\d{3})+([.,]\d+)?$`)
)

// explain says why a line could not be read as that type.
func explain(word, typeName string, err error) string {
	switch plain := respell(word); {
	case strings.ContainsRune(word, 0):
		return "is not text; for raw binary, name the type of its numbers with --type"
	case errors.Is(err, strconv.ErrRange):
		return "is out of the range of " + typeName
	case isNumber(word):
		return "is not a value of " + typeName
	case isMissing(word):
		return "is a missing value; write NaN, or remove the line"
	case commaPattern.MatchString(plain):
		return "has a comma, which may be a decimal comma, a thousands separator or the start of another column; " +
			"write one number per line, with a decimal point and no separators"
	case groupedPattern.MatchString(plain):
		return "has thousands separators or several columns; write one number per line, with no separators"
	case len(fields(plain)) > 1 && slices.ContainsFunc(fields(plain), isNumber):
		return fmt.Sprintf("has %d columns; write one number per line", len(fields(plain)))
	}
	return "is not a number"
}
