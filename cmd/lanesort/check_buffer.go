package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/array"
	"github.com/lanesort/lanesort/cmd/lanesort/internal/replace"
	"github.com/lanesort/lanesort/internal/wgsl"
)

const sourceHelp = `The SOURCE of a buffer is one of:
  FILE.npy           a NumPy array, in C order
  FILE.txt, .csv     numbers, read as the buffer's scalar type
  FILE               any other file, as raw bytes
  zeros:N            N elements of the buffer's array, or N scalars if it has a fixed size
  zeros:NB           N bytes
  zeros              the buffer's fixed size
  u32:8,4,f32:0.5    these numbers, each of the last type named: u32 (also as 0xff), i32 or f32`

// maxBufferBytes is the simulator's limit for all buffers, which is better met before a file is read.
const maxBufferBytes = 1 << 30

var errLargeBuffer = fmt.Errorf("the limit is %d bytes", maxBufferBytes)

// A checkBuffer is a --bind.
type checkBuffer struct {
	*wgsl.Variable
	data     []byte
	typeName string // of the numbers in its files
	scratch  bool
	outs     []string
}

var slotSyntax = regexp.MustCompile(`^(\d{1,9}):(\d{1,9})(?:=(.+))?$`)

// findSlot parses a flag's GROUP:BINDING and what follows, and returns the first variable there, or -1.
func findSlot(flag, text, rest string, variables []*wgsl.Variable) (index int, value string, err error) {
	match := slotSyntax.FindStringSubmatch(text)
	if match == nil || (match[3] == "") != (rest == "") {
		return 0, "", fmt.Errorf("%s %q is not GROUP:BINDING%s", flag, text, rest)
	}
	group, _ := strconv.Atoi(match[1])
	binding, _ := strconv.Atoi(match[2])
	return slices.IndexFunc(variables, func(v *wgsl.Variable) bool {
		return v.Space != wgsl.Workgroup && v.Group == group && v.Binding == binding
	}), match[3], nil
}

func (c *checkCommand) loadBuffers(variables []*wgsl.Variable) error {
	var bound []*wgsl.Variable
	for _, text := range c.binds {
		i, source, err := findSlot("--bind", text, "=SOURCE", variables)
		if err != nil {
			return err
		}
		if i < 0 {
			return fmt.Errorf("--bind %s: the kernel declares no buffer there", text)
		}
		b := &checkBuffer{Variable: variables[i], typeName: scalarName(variables[i].Type)}
		if err := b.read(source); err != nil {
			return fmt.Errorf("--bind %s: %w", text, err)
		}
		c.buffers, bound = append(c.buffers, b), append(bound, b.Variable)
	}
	each := func(flag string, texts []string, rest string, apply func(*checkBuffer, string)) error {
		for _, text := range texts {
			i, value, err := findSlot(flag, text, rest, bound)
			if err != nil || i < 0 {
				return cmp.Or(err, fmt.Errorf("%s %s has no --bind", flag, text))
			}
			apply(c.buffers[i], value)
		}
		return nil
	}
	return cmp.Or(
		each("--out", c.outs, "=FILE", func(b *checkBuffer, path string) { b.outs = append(b.outs, path) }),
		each("--scratch", c.scratch, "", func(b *checkBuffer, _ string) { b.scratch = true }))
}

// scalarName returns "" for a type of several scalars.
func scalarName(t *wgsl.Type) string {
	switch t.Kind {
	case wgsl.ArrayKind:
		return scalarName(t.Element)
	case wgsl.StructKind:
		name := scalarName(t.Fields[0].Type)
		if slices.ContainsFunc(t.Fields[1:], func(f wgsl.Field) bool { return scalarName(f.Type) != name }) {
			return ""
		}
		return name
	default:
		return t.Scalar.String()
	}
}

func (b *checkBuffer) read(source string) (err error) {
	switch kind, rest, _ := strings.Cut(source, ":"); kind {
	case "zeros":
		b.data, err = b.zeros(rest)
	case "u32", "i32", "f32":
		b.data, err = listed(source)
	default:
		b.data, err = b.readFile(source)
	}
	return err
}

func (b *checkBuffer) zeros(count string) ([]byte, error) {
	runtimeArray, start := b.Type.RuntimeArray()
	if count == "" && runtimeArray == nil {
		return make([]byte, b.Type.Size), nil
	}
	digits, inBytes := strings.CutSuffix(count, "B")
	n, err := strconv.ParseUint(digits, 10, 64)
	unit := b.Type.Scalar.Size()
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s needs a count of elements, as in zeros:4096", b.Type)
	case inBytes:
		start, unit = 0, 1
	case runtimeArray != nil:
		unit = runtimeArray.Stride()
	}
	if n > uint64((maxBufferBytes-start)/unit) {
		return nil, errLargeBuffer
	}
	size := start + int(n)*unit
	if !inBytes && n > 0 && runtimeArray != nil {
		size = max(size, b.Type.Size) // a struct is padded at its end
	}
	return make([]byte, size), nil
}

func silently(string, int) func() { return func() {} }

// rawBytes reads numbers as array.Read does, and returns them in C order.
func rawBytes(contents []byte, format array.Format, typeName string) (data []byte, file array.File, err error) {
	var t *array.Type
	if typeName != "" {
		if t, err = array.ParseType(typeName); err != nil {
			return nil, file, err
		}
	}
	if file, err = array.Read(bytes.NewReader(contents), int64(len(contents)), format, t, silently); err != nil {
		return nil, file, err
	}
	var raw bytes.Buffer
	err = file.Write(&raw, array.Raw, silently)
	return raw.Bytes(), file, err
}

func listed(source string) (data []byte, err error) {
	var typeName string
	for number := range strings.SplitSeq(source, ",") {
		if name, rest, typed := strings.Cut(number, ":"); typed {
			typeName, number = name, rest
		}
		if digits, isHex := strings.CutPrefix(strings.ToLower(number), "0x"); isHex && typeName == "u32" {
			if n, err := strconv.ParseUint(digits, 16, 32); err == nil {
				number = strconv.FormatUint(n, 10)
			}
		}
		word, _, err := rawBytes([]byte(number), array.Text, typeName)
		if err != nil || len(word) != 4 {
			return nil, fmt.Errorf("%q is no number of type %s, or that is not u32, i32 or f32", number, typeName)
		}
		data = append(data, word...)
	}
	return data, nil
}

func formatOf(path string) array.Format {
	return cmp.Or(formatByExtension[strings.ToLower(filepath.Ext(path))], array.Raw)
}

func (b *checkBuffer) readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxBufferBytes {
		return nil, errLargeBuffer
	}
	contents, err := io.ReadAll(io.LimitReader(file, maxBufferBytes+1))
	switch format := formatOf(path); {
	case err != nil:
		return nil, err
	case format == array.NPY || bytes.HasPrefix(contents, []byte("\x93NUMPY")) || bytes.HasPrefix(contents, []byte("PK\x03\x04")):
		return b.readNPY(contents)
	case format == array.Raw:
		return contents, nil
	case b.typeName == "":
		return nil, fmt.Errorf("text cannot say which numbers of %s are of which type; give raw bytes, or a list such as u32:8,f32:0.5", b.Type)
	}
	data, text, err := rawBytes(contents, array.Text, b.typeName)
	if err != nil {
		return nil, err
	}
	return data, b.checkRows(text.Array)
}

func (b *checkBuffer) readNPY(contents []byte) ([]byte, error) {
	data, file, err := rawBytes(contents, array.NPY, "")
	if err != nil {
		return nil, err
	}
	// Integers often carry packed bits of other types, but NumPy's two defaults are there by mistake.
	held, wanted := file.TypeName(), cmp.Or(map[string]string{"f32": "float32", "f16": "float16"}[b.typeName], file.TypeName())
	if held == "float64" || held == "int64" || held != wanted && held != "uint8" {
		return nil, fmt.Errorf("the file holds %s, and %s is of type %s; convert it with astype, or with view to keep the bits", held, b.Name, b.Type)
	}
	b.typeName = held
	return data, b.checkRows(file.Array)
}

var errUnpadded = errors.New("the rows have 3 numbers, but in an array a vec3 takes the room of 4; add a column")

func (b *checkBuffer) checkRows(a *array.Array) error {
	element := b.Type
	for element.Kind == wgsl.ArrayKind {
		element = element.Element
	}
	if shape := a.Shape(); element != b.Type && element.Kind == wgsl.VectorKind && element.Length == 3 && len(shape) > 1 && shape[len(shape)-1] == 3 {
		return errUnpadded
	}
	return nil
}

// write gives a buffer of several types as u32.
func (b *checkBuffer) write(ctx context.Context, data []byte) error {
	for _, path := range b.outs {
		err := replace.File(ctx, path, maxBufferBytes, func(_ context.Context, w io.Writer) error {
			if formatOf(path) == array.Raw {
				_, err := w.Write(data)
				return err
			}
			_, file, err := rawBytes(data, array.Raw, cmp.Or(b.typeName, "u32"))
			if err != nil {
				return err
			}
			return file.Write(w, formatOf(path), silently)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
