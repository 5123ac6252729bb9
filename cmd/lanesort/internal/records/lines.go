package records

import (
	"context"
	"io"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/sortkey"
)

// Lines is the Format of any bytes, cut at line feeds and compared as they are.
type Lines struct{ Descending bool }

// Open implements Format.
func (Lines) Open(*Input) error { return nil }

// Cut implements Format.
func (Lines) Cut(text string) int { return strings.LastIndexByte(text, '\n') + 1 }

// Encoder implements Format. A line is its own key, so it is held only once.
func (l Lines) Encoder(block Block) func(*Batch) error {
	return func(b *Batch) error {
		for line := range strings.Lines(block.Text) {
			if line = strings.TrimSuffix(line, "\n"); l.Descending {
				b.Key = appendReversed(b.Key, line)
				b.Add("")
			} else {
				b.AddKey(line)
			}
		}
		return nil
	}
}

// appendReversed ends the key with a byte above all others, so that a line comes
// before its own start. The line feed, which no line holds, makes room for that.
func appendReversed(key []byte, line string) []byte {
	key = append(append(key, line...), 0)
	for i, c := range key[:len(line)] {
		if c < '\n' {
			key[i]++
		}
	}
	sortkey.Reverse(key)
	return key
}

func appendRestored(dst, key []byte) []byte {
	dst = append(dst, key[:len(key)-1]...)
	line := dst[len(dst)-len(key)+1:]
	sortkey.Reverse(line)
	for i, c := range line {
		if c <= '\n' {
			line[i]--
		}
	}
	return dst
}

// Finish implements Format.
func (Lines) Finish() error { return nil }

// Write implements Format.
func (l Lines) Write(ctx context.Context, w io.Writer, sorted *Sorter) error {
	if sorted.config.Positions {
		return sorted.WritePositions(ctx, w)
	}
	return sorted.Write(ctx, w, nil, func(dst, key, _ []byte) []byte {
		if l.Descending {
			return append(appendRestored(dst, key), '\n')
		}
		return append(append(dst, key...), '\n')
	})
}

// Describe implements Format.
func (Lines) Describe() (kind, remark string) { return "lines", "" }
