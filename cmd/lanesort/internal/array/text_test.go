package array

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/cpu"
)

var testSorter = cpu.New(cpu.Config{})

func noProgress(string, int) func() { return func() {} }

func read(content string, format Format, t *Type) (File, error) {
	return Read(strings.NewReader(content), int64(len(content)), format, t, noProgress)
}

func written(t *testing.T, a *Array, format Format) string {
	t.Helper()
	var out bytes.Buffer
	if err := a.Write(&out, format, noProgress); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// sorted returns the checked result.
func sorted(t *testing.T, a *Array, r Request) *Array {
	t.Helper()
	result, err := a.Clone().Sort(t.Context(), testSorter, r)
	if err == nil {
		err = a.Check(t.Context(), testSorter, r, result)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

var whole = Request{Axis: -1, Top: All}

func TestText(t *testing.T) {
	for _, c := range []struct{ name, input, want, typeName string }{
		{"clean", "3\n-1\n20\n", "-1 3 20", "int64"},
		{"empty", "", "", "int64"},
		{"only blank lines", "\n \n", "", "int64"},
		{"no final newline", "3\n1", "1 3", "int64"},
		{"Windows", "\ufeffvalue\r\n3\r\n\r\n 1\t\r\n", "1 3", "int64"},
		{"UTF-16", "\xff\xfe3\x00\r\x00\n\x001\x00", "1 3", "int64"},
		{"carriage returns", "3\r1\r", "1 3", "int64"},
		{"header after blank lines", "\n\n\"Price, 2024\"\n3\n1\n", "1 3", "int64"},
		{"trailing separators", "x,\n3,\n1;\n", "1 3", "int64"},
		{"comments and a header", "# made by\n#\n# a program\nx\n3\n1\n", "1 3", "int64"},
		{"spreadsheet", "\"3\"\n\u22122\n+007\n\u00a01\n", "-2 1 3 7", "int64"},
		{"exponents", "1e3\n2.50\n-1E-7\n1e21\n1000000\n", "-1e-07 2.5 1000 1000000 1e+21", "float64"},
		{"NaN first is no header", "NaN\ninf\n-Infinity\n1\n-nan\n", "NaN NaN -Inf 1 +Inf", "float64"},
		{"zeros tie", "0.0\n-0.0\n0\n", "0 -0 0", "float64"},
		{"past 2^53", "9007199254740993\n9007199254740992\n", "9007199254740992 9007199254740993", "int64"},
		{"past 2^63", "18446744073709551615\n+1\n", "1 18446744073709551615", "uint64"},
	} {
		t.Run(c.name, func(t *testing.T) {
			file, err := read(c.input, "", nil)
			if err != nil {
				t.Fatal(err)
			}
			got := strings.Join(strings.Fields(written(t, sorted(t, file.Array, whole), Text)), " ")
			if got != c.want || file.TypeName() != c.typeName {
				t.Errorf("got %s %q, want %s %q", file.TypeName(), got, c.typeName, c.want)
			}
		})
	}
}

func TestTextErrors(t *testing.T) {
	for input, want := range map[string]string{
		"1\n\nabc\n":         `line 3: "abc" is not a number`,
		"x\r\n1\r\n1,5\r\n":  "line 3: \"1,5\" has a comma, which may be a decimal comma",
		"1,5\n2\n":           "line 1: \"1,5\" has a comma",
		"1,234,567\n":        "line 1: \"1,234,567\" has thousands separators",
		"a\tb\n1\t2\n":       "line 2: \"1\\t2\" has 2 columns",
		"NaN 2\n3\n":         "line 1: \"NaN 2\" has 2 columns",
		"NA\n1\n":            `line 1: "NA" is a missing value`,
		"12abc\n1\n":         `line 1: "12abc" is not a number`,
		"title\nsecond\n1\n": "line 2:",
		"\x01\x00\x00\x00":   "--type",
		"PK\x03\x04":         "zip archive",
		"1\n2\xff\n":         "line 2:",
	} {
		if _, err := read(input, "", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", input, err, want)
		}
	}
}

func TestTextAsAGivenType(t *testing.T) {
	for input, want := range map[string]string{"1\n256\n": "line 2: \"256\" is out of the range of uint8", "1.5": "line 1: \"1.5\" is not a value of uint8"} {
		if _, err := read(input, Text, describedType("u1")); err == nil || err.Error() != want {
			t.Errorf("%q gives %v, want %q", input, err, want)
		}
	}
	if _, err := read("10\n2\n3\n4", "", describedType("u4")); err == nil || !strings.Contains(err.Error(), "--from text") {
		t.Errorf("text with a type but no format gives %v", err)
	}
}

func TestTextOfManyBlocks(t *testing.T) {
	const n = 400_000
	var input, want strings.Builder
	for i := range n {
		fmt.Fprintf(&input, "%d\n%s", i*7919%n, strings.Repeat("\n", i%2))
		fmt.Fprintln(&want, i)
	}
	file, err := read(input.String(), "", nil)
	if err != nil || input.Len() < 2*blockBytes {
		t.Fatal(input.Len(), err)
	}
	if written(t, sorted(t, file.Array, whole), Text) != want.String() {
		t.Error("the output is not 0 to n-1")
	}
	_, err = read(strings.Repeat(input.String()+"oops\n", 2), "", nil)
	if line := fmt.Sprintf("line %d:", n+n/2+1); err == nil || !strings.HasPrefix(err.Error(), line) {
		t.Errorf("got %v, want %s", err, line)
	}
}

// Whatever is accepted comes out in order by exact arithmetic, keeps its count
// and its integers, and reads back unchanged.
func FuzzText(f *testing.F) {
	for _, seed := range []string{"3\n1\n", "\ufeffx\r\n1e3\r\n\r\nNaN", "1,5", "9007199254740993\n.5\n-1e30", "\"\u22121\"\r2", "\xff\xfe1\x00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		file, err := read(input, Text, nil)
		if err != nil {
			if !errors.Is(err, errInexact) && !strings.HasPrefix(err.Error(), "line ") {
				t.Fatalf("the error names no line: %v", err)
			}
			return
		}
		output := written(t, sorted(t, file.Array, whole), Text)
		lines, values := strings.Fields(output), map[string]bool{}
		var previous *big.Rat
		for _, line := range lines {
			if value, finite := new(big.Rat).SetString(line); finite {
				if previous != nil && value.Cmp(previous) < 0 {
					t.Fatalf("out of order: %q", output)
				}
				previous, values[value.RatString()] = value, true
			}
		}
		for line := range strings.Lines(input) {
			integer, ok := new(big.Int).SetString(strings.TrimSpace(line), 10)
			if ok && input[0] < 0xfe && !values[integer.String()] {
				t.Fatalf("%v is not in %q", integer, output)
			}
		}
		again, err := read(output, Text, nil)
		if err != nil || len(lines) != file.Len() || again.Len() != file.Len() {
			t.Fatalf("%d numbers gave %q, which reads back with %v", file.Len(), output, err)
		}
	})
}

func BenchmarkText(b *testing.B) {
	random := flat(randomNumbers[int32](describedType("i4"), 1e6))
	var input strings.Builder
	if err := random.Write(&input, Text, noProgress); err != nil {
		b.Fatal(err)
	}
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			if _, err := read(input.String(), Text, nil); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			if err := random.Write(io.Discard, Text, noProgress); err != nil {
				b.Fatal(err)
			}
		}
	})
}
