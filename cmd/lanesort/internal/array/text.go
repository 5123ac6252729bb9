package array

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/workers"
)

// How much one goroutine parses or formats at a time.
const (
	blockBytes   = 1 << 20
	blockNumbers = 1 << 12
)

// roundBlocks bounds the text that waits to be written.
const roundBlocks = 16

// A text is a file of one number per line.
type text struct {
	content  string // UTF-8, with no carriage returns
	start    int    // past any header
	progress Progress
}

// readText returns the header that it skipped, if any. Without a type it takes
// the first that holds every number exactly, or gives errInexact.
func (o Options) readText(r io.Reader, size int64, mostLines int64, progress Progress) (v vector, header string, err error) {
	var buffer bytes.Buffer
	buffer.Grow(int(size) + bytes.MinRead)
	if _, err := buffer.ReadFrom(transform.NewReader(r, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, "", err
	}
	x := &text{content: withLineFeeds(unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len())), progress: progress}
	if size > mostLines && int64(strings.Count(x.content, "\n")) > mostLines {
		return nil, "", errOverBudget
	}
	if x.start, err = preamble(x.content, o.HeaderLine); err != nil {
		return nil, "", err
	}
	switch {
	case o.Type == nil:
		v, err = x.parseExactly(o.roundsToBinary())
	case o.Type.parse == nil:
		err = errNotText(o.Type)
	default:
		v, err = o.Type.parse(o.Type, x)
	}
	return v, strings.Clone(strings.TrimSpace(x.content[:x.start])), err
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func errNotText(t *Type) error { return fmt.Errorf("text cannot be read as %s", t.name) }

func (t *text) parseExactly(toBinary bool) (vector, error) {
	if v, err := parseAs[int64](int64Type, t); err == nil {
		return v, nil
	}
	if v, err := parseAs[uint64](uint64Type, t); err == nil {
		return v, nil
	}
	floats, err := parseLines(t, "float64", func(word string) (float64, error) { return parseExactFloat(word, toBinary) })
	return numbers[float64]{float64Type, floats}, err
}

func parseAs[K lanesort.Number](as *Type, t *text) (vector, error) {
	values, err := parseLines(t, as.name, parseNumber[K])
	return numbers[K]{as, values}, err
}

// A lineError works out its message late, since most are only a reason to try the next type.
type lineError struct {
	before, word, typeName string
	err                    error
}

func (e *lineError) Unwrap() error { return e.err }

func (e *lineError) Error() string {
	return explainLine(1+strings.Count(e.before, "\n"), e.word, e.typeName, e.err).Error()
}

type block[E any] struct {
	start, end int
	values     []E // a part of the whole result, with room for every line
	err        error
}

func splitBlocks[E any](t *text) (blocks []block[E], room []E) {
	lines := []int{0}
	for start := t.start; start < len(t.content); {
		end := min(start+blockBytes, len(t.content))
		rest, _, _ := strings.Cut(t.content[end:], "\n")
		end += len(rest)
		blocks = append(blocks, block[E]{start: start, end: end})
		lines = append(lines, lines[len(lines)-1]+strings.Count(t.content[start+1:end], "\n")+1)
		start = end
	}
	room = make([]E, lines[len(blocks)])
	for i := range blocks {
		blocks[i].values = room[lines[i]:lines[i]]
	}
	return blocks, room
}

// parseLines parses every line that is not blank, and reports the earliest that fails.
func parseLines[E any](t *text, typeName string, parse func(string) (E, error)) ([]E, error) {
	blocks, room := splitBlocks[E](t)
	advance := t.progress("reading", len(blocks))
	// Blocks start in order, so all before a failing one are finished.
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	_ = workers.Default().For(ctx, len(blocks), func(i int) {
		if blocks[i].parse(t.content, typeName, parse); blocks[i].err != nil {
			stop()
		}
		advance()
	})
	n := 0
	for _, b := range blocks {
		if b.err != nil {
			return nil, b.err
		}
		n += copy(room[n:], b.values)
	}
	return room[:n], nil
}

func (b *block[E]) parse(content, typeName string, parse func(string) (E, error)) {
	values, offset := b.values, b.start
	for line := range strings.Lines(content[b.start:b.end]) {
		if word := strings.TrimSpace(line); word != "" {
			value, err := parse(word)
			if err != nil {
				value, err = parse(respell(word))
			}
			if err == nil {
				values = append(values, value)
			} else if !isBlank(word) {
				b.err = &lineError{content[:offset], word, typeName, err}
				return
			}
		}
		offset += len(line)
	}
	b.values = values
}

// writeText writes a line for each number or, with several axes, for each slice
// along the last. It formats one round of blocks while it writes the one before.
func (a *Array) writeText(w io.Writer, format Format, progress Progress) error {
	perLine := 1
	if len(a.shape) > 1 {
		perLine = a.shape[len(a.shape)-1]
	}
	pool := workers.Default()
	perRound := roundBlocks * blockNumbers
	advance := progress("writing", workers.Pieces(a.Len(), perRound))
	formatting, writing := make([][]byte, roundBlocks), make([][]byte, roundBlocks)
	var writer errgroup.Group
	for first := 0; first < a.Len(); first += perRound {
		pool.All(len(formatting), func(b int) {
			lo := first + b*blockNumbers
			formatting[b] = a.appendLines(formatting[b][:0], lo, min(lo+blockNumbers, a.Len()), perLine, format)
		})
		if err := writer.Wait(); err != nil {
			return err
		}
		formatting, writing = writing, formatting
		round := writing
		writer.Go(func() error {
			defer advance()
			for _, lines := range round {
				if _, err := w.Write(lines); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return writer.Wait()
}

func (a *Array) appendLines(dst []byte, lo, hi, perLine int, format Format) []byte {
	between := separators[format]
	for i := lo; i < hi; i++ {
		separator := byte('\n')
		if perLine > 1 && (i+1)%perLine != 0 {
			separator = between
		}
		dst = append(appendCell(dst, a.values, i, format), separator)
	}
	return dst
}

// appendCell writes an element in a way that NumPy reads back from a table.
func appendCell(dst []byte, v vector, i int, format Format) []byte {
	start := len(dst)
	if dst = v.appendText(dst, i); format == Text {
		return dst
	}
	switch cell := dst[start:]; v.elementType().kind {
	case 'c':
		cell[len(cell)-2] = 'j'
	case 'S', 'U':
		if len(cell) == 0 || bytes.ContainsAny(cell, "\"\r\n\t,") {
			return fmt.Appendf(dst[:start], `"%s"`, bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`)))
		}
	}
	return dst
}
