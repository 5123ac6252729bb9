package array

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// textRecords are the lines of Text files, in the order of their exact values. A value is
// the line under MoveLines, or else the element if a Type is given, or else the number as it prints.
type textRecords struct {
	Options
	page     records.Page
	ruledOut atomic.Uint32 // the types that do not hold some number
}

const (
	notInt64 = 1 << iota
	notUint64
	notFloat64
)

func (f *textRecords) Open(in *records.Input) error {
	head, _, err := in.Head()
	if err = cmp.Or(err, f.checkFormat(head, Text)); err != nil {
		return err
	}
	encoding, err := in.DecodeText()
	if err != nil {
		return err
	}
	head, all, err := in.Head()
	if err != nil {
		return err
	}
	if !all {
		head = head[:f.Cut(head)]
	}
	end, err := preamble(head, f.HeaderLine)
	if f.page.Ending == "" || in.Replaced {
		f.page = records.Page{Encoding: encoding, Top: strings.Clone(head[:end]), Ending: in.Ending(head)}
	}
	in.Skip(head[:end])
	return err
}

// Cut leaves a last carriage return, since its line feed may follow.
func (f *textRecords) Cut(text string) int {
	return strings.LastIndexAny(strings.TrimSuffix(text, "\r"), "\r\n") + 1
}

func (f *textRecords) Encoder(block records.Block) func(*records.Batch) error {
	return func(b *records.Batch) error {
		e, number := lineEncoder{Options: f.Options}, block.Line
		for line := range lines(block.Text) {
			word := strings.TrimSpace(line)
			err := e.encode(b, word)
			if err != nil {
				err = e.encode(b, respell(word))
			}
			switch {
			case err == nil && f.MoveLines:
				b.Add(line)
			case err == nil:
				b.Add(unsafe.String(unsafe.SliceData(e.value), len(e.value)))
			case !isBlank(word) && f.Decimal != nil:
				return fmt.Errorf("line %d: %.60q is not a number with %s", number, word, f.Decimal)
			case !isBlank(word):
				return explainLine(number, word, cmp.Or(f.Type, float64Type).name, err)
			case f.MoveLines:
				b.AddBlank(line)
			}
			number++
		}
		f.ruledOut.Or(e.ruledOut)
		return nil
	}
}

type lineEncoder struct {
	Options
	exact    sortkey.Decimal
	value    []byte
	ruledOut uint32
}

// encode sets the batch's key and e.value.
func (e *lineEncoder) encode(b *records.Batch, word string) (err error) {
	if e.Decimal != nil {
		plain, ok := sortkey.Plain(word, *e.Decimal)
		if !ok {
			return strconv.ErrSyntax
		}
		word = plain
	}
	if t := e.Type; t != nil {
		e.value = append(e.value[:0], make([]byte, t.width)...)
		if err = t.parseOne(word, e.value); err == nil {
			// The first byte sets the key below that of a blank line.
			b.Key = t.appendKey(append(b.Key, 0), e.value, e.order())
		}
		return err
	}
	if err := e.print(word); err != nil {
		return err
	}
	// Go's syntax has more than C's, but what is printed does not.
	if !e.exact.Parse(word) && !e.exact.Parse(strings.ReplaceAll(string(e.value), "_", "")) {
		return strconv.ErrRange
	}
	b.Key = e.exact.AppendKey(b.Key, e.order())
	return nil
}

// print sets e.value to the number's shortest form or, if that would change it, to its own digits.
func (e *lineEncoder) print(word string) error {
	if magnitude, negative, ok := parseInteger(word); ok {
		if e.value = e.value[:0]; negative {
			e.value = append(e.value, '-')
			e.ruledOut |= notUint64
		}
		if magnitude > math.MaxInt64 && (!negative || magnitude > -math.MinInt64) {
			e.ruledOut |= notInt64
		}
		if magnitude >= exactLimit {
			e.ruledOut |= notFloat64
		}
		if magnitude == 0 {
			e.value = append(e.value, '0')
		}
		e.value = append(e.value, strings.TrimLeft(word, "+-0")...)
		return nil
	}
	f, err := parseExactFloat(word, e.roundsToBinary())
	switch {
	case err == nil:
		e.value = appendFloat(e.value[:0], f, 64)
	case !errors.Is(err, errInexact):
		return err
	case isInteger(word):
		e.value = append(e.value[:0], strings.TrimPrefix(integerPattern.ReplaceAllString(word, "$1$2"), "+")...)
	default:
		e.value = append(e.value[:0], strings.TrimPrefix(word, "+")...)
	}
	if e.ruledOut |= notInt64 | notUint64; err != nil {
		e.ruledOut |= notFloat64
	}
	return nil
}

// parseInteger spares strconv's errors, which are slow to make, for all but huge integers.
func parseInteger(word string) (magnitude uint64, negative, ok bool) {
	if negative = strings.HasPrefix(word, "-"); negative || strings.HasPrefix(word, "+") {
		word = word[1:]
	}
	for i := range len(word) {
		digit := word[i] - '0'
		if digit > 9 {
			return 0, false, false
		}
		magnitude = 10*magnitude + uint64(digit)
	}
	if len(word) > 19 {
		magnitude, err := strconv.ParseUint(word, 10, 64)
		return magnitude, negative, err == nil
	}
	return magnitude, negative, word != ""
}

// holder returns the first type that holds every number, or nil.
func (f *textRecords) holder() *Type {
	for bit, t := range []*Type{int64Type, uint64Type, float64Type} {
		if f.ruledOut.Load()>>bit&1 == 0 {
			return cmp.Or(f.Type, t)
		}
	}
	return nil
}

func (f *textRecords) Finish() error {
	if f.holder() == nil && f.roundsToBinary() {
		return errors.New("no binary type holds all these numbers exactly; write text, or round them with --from text --type float64")
	}
	return nil
}

func (f *textRecords) Write(ctx context.Context, w io.Writer, sorted *records.Sorter) error {
	t := f.holder()
	switch {
	case f.MoveLines:
		return sorted.WriteRows(ctx, w, f.page)
	case f.Type != nil || f.Indices:
		return f.writeElements(ctx, w, sorted, t, false, func(element, value []byte) { copy(element, value) })
	case !f.To.IsText():
		return f.writeElements(ctx, w, sorted, t, false, func(element, value []byte) {
			_ = t.parseOne(unsafe.String(&value[0], len(value)), element) // t holds every number
		})
	}
	return sorted.Write(ctx, w, nil, func(dst, _, value []byte) []byte {
		if t == int64Type && string(value) == "-0" {
			value = value[1:]
		}
		return append(append(dst, value...), '\n')
	})
}

func (f *textRecords) Describe() (kind, remark string) {
	if kind = "exact keys"; f.holder() != nil {
		kind = f.holder().name + " keys"
	}
	return kind, DescribeHeader(strings.TrimSpace(withLineFeeds(f.page.Top)), f.MoveLines)
}

// DescribeHeader says what became of the lines above the numbers, if there were any.
func DescribeHeader(header string, kept bool) string {
	switch {
	case header == "":
		return ""
	case kept:
		return fmt.Sprintf("kept the header %.60q", header)
	}
	return fmt.Sprintf("skipped the header %.60q", header)
}
