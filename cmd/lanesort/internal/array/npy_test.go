package array

import (
	"encoding/binary"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"
)

// npyFile lays a file out as numpy.save does.
func npyFile(descriptor, fortran, shape string, data []byte) string {
	return withDictionary(1, fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }", descriptor, fortran, shape))) + string(data)
}

func withDictionary(version byte, dictionary string) string {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(dictionary)))
	if version == 1 {
		length = length[:2]
	}
	return "\x93NUMPY" + string([]byte{version, 0}) + string(length) + dictionary
}

func encode[E any](order binary.ByteOrder, values ...E) []byte {
	data, err := binary.Append(nil, order, values)
	if err != nil {
		panic(err)
	}
	return data
}

func mustRead(t *testing.T, content string) *Array {
	t.Helper()
	file, err := read(content, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return file.Array
}

func sortsTo[E any](t *testing.T, code string, input, want []E, text string) {
	t.Helper()
	for mark, order := range map[string]binary.ByteOrder{"<": binary.LittleEndian, ">": binary.BigEndian} {
		if code[1:] == "1" {
			mark = "|"
		}
		shape := fmt.Sprintf("(%d,)", len(input))
		result := sorted(t, mustRead(t, npyFile(mark+code, "False", shape, encode(order, input...))), whole)
		for format, want := range map[Format]string{
			NPY:  npyFile(mark+code, "False", shape, encode(order, want...)),
			Raw:  string(encode(binary.LittleEndian, want...)),
			Text: strings.ReplaceAll(text, " ", "\n") + "\n",
		} {
			if got := written(t, result, format); got != want {
				t.Errorf("%s as %s: got %q, want %q", mark+code, format, got, want)
			}
		}
	}
}

func TestEveryTypeInBothByteOrders(t *testing.T) {
	sortsTo(t, "b1", []bool{true, false}, []bool{false, true}, "0 1")
	sortsTo(t, "i1", []int8{1, -2}, []int8{-2, 1}, "-2 1")
	sortsTo(t, "u1", []uint8{200, 1}, []uint8{1, 200}, "1 200")
	sortsTo(t, "i2", []int16{256, 1, -2}, []int16{-2, 1, 256}, "-2 1 256")
	sortsTo(t, "u2", []uint16{40000, 255}, []uint16{255, 40000}, "255 40000")
	sortsTo(t, "i4", []int32{256, 1, -2}, []int32{-2, 1, 256}, "-2 1 256")
	sortsTo(t, "u4", []uint32{1 << 31, 1}, []uint32{1, 1 << 31}, "1 2147483648")
	sortsTo(t, "i8", []int64{1<<53 + 1, 1 << 53, -2}, []int64{-2, 1 << 53, 1<<53 + 1}, "-2 9007199254740992 9007199254740993")
	sortsTo(t, "u8", []uint64{1 << 63, 1}, []uint64{1, 1 << 63}, "1 9223372036854775808")
	sortsTo(t, "f2", []uint16{0x7c00, 0x3e00, 0, 0x8000, 1, 0xc000, 0x7e01}, []uint16{0x7e01, 0xc000, 0, 0x8000, 1, 0x3e00, 0x7c00},
		"NaN -2 0 -0 5.9604645e-08 1.5 +Inf")
	sortsTo(t, "f4", []float32{0.1, -2}, []float32{-2, 0.1}, "-2 0.1")
	sortsTo(t, "f8", []float64{0.1, math.NaN(), -2}, []float64{math.NaN(), -2, 0.1}, "NaN -2 0.1")
	sortsTo(t, "c8", []complex64{2, 1 + 1i, 1 - 1i}, []complex64{1 - 1i, 1 + 1i, 2}, "(1-1i) (1+1i) (2+0i)")
	sortsTo(t, "c16", []complex128{2, 1 + 1i, 1 - 1i}, []complex128{1 - 1i, 1 + 1i, 2}, "(1-1i) (1+1i) (2+0i)")
}

func TestAxesInBothMemoryOrders(t *testing.T) {
	// Each holds [[5 1 3] [2 6 3]]. Complex numbers take the path for keys of several columns.
	files := []string{
		npyFile("|u1", "False", "(2, 3)", []byte{5, 1, 3, 2, 6, 3}),
		npyFile("|u1", "True", "(2, 3)", []byte{5, 2, 1, 6, 3, 3}),
		npyFile("<c8", "True", "(2, 3)", encode[complex64](binary.LittleEndian, 5, 2, 1, 6, 3, 3)),
	}
	for r, want := range map[Request]string{
		{Axis: -1, Top: All}:                               "1 3 5\n2 3 6\n",
		{Axis: 0, Top: All}:                                "2 1 3\n5 6 3\n",
		{Axis: 1, Top: All, Indices: true}:                 "1 2 0\n0 2 1\n",
		{Axis: -2, Top: 9, Indices: true}:                  "1 0 0\n0 1 1\n",
		{Axis: 1, Top: 2, Descending: true}:                "5 3\n6 3\n",
		{Axis: 0, Top: 1, Descending: true}:                "5 6 3\n",
		{Axis: 0, Top: 1, Descending: true, Indices: true}: "0 1 0\n",
		{Axis: 0, Top: 0}:                                  "",
	} {
		for _, file := range files {
			saved := written(t, sorted(t, mustRead(t, file), r), NPY)
			got := strings.NewReplacer("(", "", "+0i)", "").Replace(written(t, mustRead(t, saved), Text))
			if got != want || strings.Contains(saved, "True") != strings.Contains(file, "True") {
				t.Errorf("%+v of %q gives %q in %q, want %q", r, file, got, saved, want)
			}
		}
	}
	if _, err := mustRead(t, files[0]).Sort(t.Context(), testSorter, Request{Axis: 2}); err == nil {
		t.Error("axis 2 of two is accepted")
	}
}

func TestOtherWritersHeaders(t *testing.T) {
	for _, header := range []string{
		withDictionary(1, `{"shape":(2,),"descr":"|u1","fortran_order":False}`),
		withDictionary(2, "{'descr': '<u1', 'fortran_order': False, 'shape': (2,)}\n"),
		withDictionary(1, "{'descr': '|u1', 'fortran_order': False, 'shape': (2L,), }\n"), // Python 2
		withDictionary(3, "{'descr': '|u1', 'fortran_order': True, 'shape': (2,), }\n"),
	} {
		if got := written(t, mustRead(t, header+"\x07\x03"), Text); got != "7\n3\n" {
			t.Errorf("%q holds %q", header, got)
		}
	}
}

func TestBadBinaryIsRefusedBeforeAllocating(t *testing.T) {
	good := npyFile("<u2", "False", "(2,)", []byte{1, 0, 2, 0})
	cases := map[string]string{
		good + "\x00\x00": "the rest would be lost",
		npyFile("<f8", "False", "(1000000000,)", nil):                                           "claims 8000000000 bytes",
		npyFile("|u1", "False", "(65536, 65536, 65536, 65536)", nil):                            "claims 18446744073709551616 bytes",
		npyFile("|u1", "False", "(0, 65536, 65536, 65536, 65536)", nil):                         "claims",
		npyFile("|u1", "False", "(-1, -1)", []byte{1}):                                          "malformed",
		npyFile("|O", "False", "(0,)", nil):                                                     "'|O' is not",
		withDictionary(1, "{'descr': [('a', '<i4')], 'fortran_order': False, 'shape': (0,), }"): "records",
		withDictionary(9, "{}"):                                                                 "version 9",
		"\x93NUMPY\x02\x00\xff\xff\xff\xff{...":                                                 "truncated",
	}
	for size := len("\x93NUMPY"); size < len(good); size++ {
		cases[good[:size]] = "truncated"
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for input, want := range cases {
		if _, err := read(input, "", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", input, err, want)
		}
	}
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 64<<20 {
		t.Errorf("allocated %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
	if _, err := read("\x00\x01\x02", "", describedType("u2")); err == nil || !strings.Contains(err.Error(), "truncated") {
		t.Errorf("three raw bytes as uint16 give %v", err)
	}
}

func TestCheckCatchesAWrongResult(t *testing.T) {
	input := mustRead(t, "0\n-0.0\n-1\n")
	for _, wrong := range []string{"0\n-0.0\n-1\n", "-1\n-0.0\n0\n", "-1\n0.0\n0\n", "-1\n0.0\n"} {
		if input.Check(t.Context(), testSorter, whole, mustRead(t, wrong)) == nil {
			t.Errorf("accepted %q", wrong)
		}
	}
}

// Whatever is accepted sorts along any axis, and is written so that it reads back.
func FuzzNPY(f *testing.F) {
	f.Add(npyFile(">i2", "True", "(2, 1, 2)", []byte{0, 4, 0, 3, 0, 2, 0, 1}), uint8(0), uint8(1))
	f.Add(npyFile("<c8", "False", "()", make([]byte, 8)), uint8(1), uint8(0))
	f.Add(npyFile("<f2", "True", "(999999999, 0)", nil), uint8(1), uint8(3))
	f.Add(withDictionary(2, "{'descr':'b1','fortran_order':False,'shape':(3,)}")+"\x01\x00\x01", uint8(6), uint8(2))
	f.Fuzz(func(t *testing.T, input string, choice, top uint8) {
		file, err := read(input, NPY, nil)
		if err != nil {
			return
		}
		r := Request{Axis: int(choice>>2) % len(file.shape), Descending: choice&1 != 0, Indices: choice&2 != 0, Top: int(top) - 1}
		result := sorted(t, file.Array, r)
		if got, want := written(t, mustRead(t, written(t, result, NPY)), Text), written(t, result, Text); got != want {
			t.Fatalf("read back %q, want %q", got, want)
		}
	})
}
