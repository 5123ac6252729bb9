package array

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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
	blockNumbers = 1 << 16
)

// A text is a file of one number per line.
type text struct {
	content  string // UTF-8, with no carriage returns
	start    int    // past any header
	progress Progress
}

// readText returns the header that it skipped, if any. Without a type it takes
// the first that holds every number exactly.
func readText(r io.Reader, size int64, t *Type, progress Progress) (v vector, header string, err error) {
	var buffer bytes.Buffer
	buffer.Grow(int(size) + bytes.MinRead)
	if _, err := buffer.ReadFrom(transform.NewReader(r, unicode.BOMOverride(transform.Nop))); err != nil {
		return nil, "", err
	}
	x := &text{content: unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len()), progress: progress}
	if strings.Contains(x.content, "\r") {
		x.content = strings.ReplaceAll(strings.ReplaceAll(x.content, "\r\n", "\n"), "\r", "\n")
	}
	header = x.skipHeader()
	switch {
	case t == nil:
		v, err = x.parseExactly()
	case t.parse == nil:
		err = fmt.Errorf("text cannot be read as %s", t.name)
	default:
		v, err = t.parse(x)
	}
	return v, header, err
}

// skipHeader skips comments such as NumPy writes, and then one title. If nothing
// follows them it skips nothing, so that they are refused as numbers.
func (t *text) skipHeader() string {
	end := 0
	for line := range strings.Lines(t.content) {
		word := strings.TrimSpace(line)
		if word == "" || word == "#" || strings.HasPrefix(word, "# ") {
			end += len(line)
			continue
		}
		if isHeader(word) {
			end += len(line)
		}
		break
	}
	if strings.TrimSpace(t.content[end:]) != "" {
		t.start = end
	}
	return strings.TrimSpace(t.content[:t.start])
}

func (t *text) parseExactly() (vector, error) {
	if v, err := parseAs[int64](t, "int64"); err == nil {
		return v, nil
	}
	if v, err := parseAs[uint64](t, "uint64"); err == nil {
		return v, nil
	}
	floats, err := parseLines(t, "float64", parseExactFloat)
	if !errors.Is(err, errInexact) {
		return numbers[float64](floats), err
	}
	all, err := parseLines(t, "float64", parseDecimal)
	return rankDecimals(all), err
}

func parseAs[K lanesort.Number](t *text, typeName string) (vector, error) {
	values, err := parseLines(t, typeName, parseNumber[K])
	return numbers[K](values), err
}

// A lineError works out its message late, since most are only a reason to try the next type.
type lineError struct {
	before, word, typeName string
	err                    error
}

func (e *lineError) Unwrap() error { return e.err }

func (e *lineError) Error() string {
	return fmt.Sprintf("line %d: %.60q %s", 1+strings.Count(e.before, "\n"), e.word, explain(e.word, e.typeName, e.err))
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
			if err != nil {
				b.err = &lineError{content[:offset], word, typeName, err}
				return
			}
			values = append(values, value)
		}
		offset += len(line)
	}
	b.values = values
}

// writeText writes a line for each number or, with several axes, for each slice
// along the last. It formats one round of blocks while it writes the one before.
func (a *Array) writeText(w io.Writer, progress Progress) error {
	perLine := 1
	if len(a.shape) > 1 {
		perLine = a.shape[len(a.shape)-1]
	}
	pool := workers.Default()
	perRound := pool.Workers() * blockNumbers
	advance := progress("writing", workers.Pieces(a.Len(), perRound))
	formatting, writing := make([][]byte, pool.Workers()), make([][]byte, pool.Workers())
	var writer errgroup.Group
	for first := 0; first < a.Len(); first += perRound {
		pool.All(len(formatting), func(b int) {
			lo := first + b*blockNumbers
			formatting[b] = a.appendLines(formatting[b][:0], lo, min(lo+blockNumbers, a.Len()), perLine)
		})
		if err := writer.Wait(); err != nil {
			return err
		}
		formatting, writing = writing, formatting
		round := slices.Clone(writing)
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

func (a *Array) appendLines(dst []byte, lo, hi, perLine int) []byte {
	for i := lo; i < hi; i++ {
		separator := byte('\n')
		if perLine > 1 && (i+1)%perLine != 0 {
			separator = ' '
		}
		dst = append(a.values.appendText(dst, i), separator)
	}
	return dst
}
