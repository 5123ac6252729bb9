package array

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"unsafe"

	"github.com/lanesort/lanesort/cmd/lanesort/internal/records"
	"github.com/lanesort/lanesort/cpu"
)

// Records returns the Format of numbers that are not sorted as an Array. The first
// input is of that format. If everyRecord is false, only the Top need be read.
func (o Options) Records(first Format, everyRecord bool) (records.Format, error) {
	if err := o.checkAxis(1); err != nil {
		return nil, err
	}
	if o.To = cmp.Or(o.To, first); first != Text {
		return &binaryRecords{Options: o, format: first, selects: !everyRecord && o.Top != All}, nil
	}
	if o.Type != nil && o.Type.parseOne == nil {
		return nil, errNotText(o.Type)
	}
	return &textRecords{Options: o}, nil
}

// checkFormat refuses an input that is not of the first one's format.
func (o Options) checkFormat(head string, first Format) error {
	format, err := o.Detect(head)
	if err == nil && format != first {
		return fmt.Errorf("it is %s, but the first input is %s", format, first)
	}
	return err
}

// binaryRecords are the elements of flat NPY or Raw files. A value is an element
// in this machine's byte order.
type binaryRecords struct {
	Options
	format  Format
	selects bool

	first, header npyHeader // of a Raw file, only the Type
	read          int64     // bytes of the current input's data
}

func (f *binaryRecords) Open(in *records.Input) error {
	head, _, err := in.Head()
	if err = cmp.Or(err, f.checkFormat(head, f.format)); err != nil {
		return err
	}
	f.header, f.read = npyHeader{Type: f.Type}, 0
	if f.format == NPY {
		if f.header, err = parseNPY(head); err != nil {
			return err
		}
		if len(f.header.shape) > 1 {
			return errors.New("the array has several axes, and only flat ones can be joined or made --unique")
		}
		in.Skip(head[:f.header.length])
	}
	if f.first.Type == nil {
		f.first = f.header
	}
	if f.header.name != f.first.name {
		return fmt.Errorf("it holds %s, but the first input holds %s", f.header.name, f.first.name)
	}
	if size := in.Size(); size >= 0 {
		err = f.checkData(size - int64(f.header.length))
	}
	return cmp.Or(err, f.header.checkType(f.Type))
}

func (f *binaryRecords) checkData(size int64) error {
	if f.format == NPY {
		return f.header.checkData(size)
	}
	return f.header.checkWhole(size)
}

func (f *binaryRecords) Cut(text string) int { return len(text) - len(text)%f.header.width }

func (f *binaryRecords) Encoder(block records.Block) func(*records.Batch) error {
	f.read += int64(len(block.Text))
	h, read := f.header, f.read
	return func(b *records.Batch) error {
		if block.Last {
			if err := f.checkData(read); err != nil {
				return err
			}
		}
		v := h.allocate(h.Type, len(block.Text)/h.width)
		data := v.bytes()
		if copy(data, block.Text); h.bigEndian != hostIsBigEndian {
			h.swapBytes(data)
		}
		add := func(i int) {
			element := data[i*h.width:][:h.width]
			b.Key = h.appendKey(b.Key, element, f.order())
			b.Add(unsafe.String(&element[0], len(element)))
		}
		if _, quick := v.(sortable); quick && f.selects && f.Top < v.size()/8 {
			return f.addTop(v, b, add)
		}
		for i := range v.size() {
			add(i)
		}
		return nil
	}
}

// addTop adds only the elements that are among the Top of their own block.
func (f *binaryRecords) addTop(v vector, b *records.Batch, add func(i int)) error {
	s, request := cpu.New(cpu.Config{Workers: 1}), f.Request
	defer s.Close()
	request.Indices = true
	top, err := flat(v).Sort(context.Background(), s, request)
	if err != nil {
		return err
	}
	next := 0
	for _, i := range slices.Sorted(slices.Values(top.values.(numbers[int64]).values)) {
		b.Pass(int(i) - next)
		add(int(i))
		next = int(i) + 1
	}
	b.Pass(v.size() - next)
	return nil
}

func (f *binaryRecords) Finish() error { return nil }

func (f *binaryRecords) Write(ctx context.Context, w io.Writer, sorted *records.Sorter) error {
	return f.writeElements(ctx, w, sorted, f.first.Type, f.first.bigEndian, func(element, value []byte) { copy(element, value) })
}

func (f *binaryRecords) Describe() (kind, remark string) { return f.first.name + " keys", "" }

// writeElements writes the elements that decode makes of the values, or else their positions.
func (o Options) writeElements(ctx context.Context, w io.Writer, sorted *records.Sorter, t *Type, bigEndian bool, decode func(element, value []byte)) error {
	if o.Indices {
		t, bigEndian = int64Type, false
		decode = func(element, value []byte) { binary.NativeEndian.PutUint64(element, uint64(records.Position(value))) }
	}
	var start []byte
	if bigEndian = bigEndian && o.To == NPY; o.To == NPY {
		count, err := sorted.Count(ctx)
		if err != nil {
			return err
		}
		start = encodeNPY(t, []int64{count}, false, bigEndian)
	}
	one, asText := t.allocate(t, 1), o.To.IsText()
	element := one.bytes()
	return sorted.Write(ctx, w, start, func(dst, _, value []byte) []byte {
		if decode(element, value); asText {
			return append(appendCell(dst, one, 0, o.To), '\n')
		}
		if bigEndian != hostIsBigEndian {
			t.swapBytes(element)
		}
		return append(dst, element...)
	})
}
