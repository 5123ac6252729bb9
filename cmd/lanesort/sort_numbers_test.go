package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// A sortCase is standard input, the flags, and the output or a part of the error.
type sortCase struct{ input, flags, want string }

func requireOutputs(t *testing.T, cases ...sortCase) {
	t.Helper()
	for _, c := range cases {
		if o := execute(t, c.input, "sort "+c.flags); o.err != nil || o.stdout != c.want {
			t.Errorf("%s of %.200q gives %.200q, %v; want %.200q", c.flags, c.input, o.stdout, o.err, c.want)
		}
	}
}

func requireErrors(t *testing.T, cases ...sortCase) {
	t.Helper()
	for _, c := range cases {
		if o := execute(t, c.input, "sort "+c.flags); o.err == nil || !strings.Contains(o.err.Error(), c.want) || o.stdout != "" {
			t.Errorf("%s of %.200q gives %.200q, %v; want an error with %q", c.flags, c.input, o.stdout, o.err, c.want)
		}
	}
}

func TestNumbersKeepEveryDigit(t *testing.T) {
	const times = "1712345678.250000090\n1712345678.250000010\n1712345678.250000050\n"
	requireOutputs(t,
		sortCase{times, "--argsort --check", "1\n2\n0\n"},
		sortCase{times, "--check", "1712345678.250000010\n1712345678.250000050\n1712345678.250000090\n"},
		sortCase{times, "--descending --top 1", "1712345678.250000090\n"},
		sortCase{"0.10000000000000000001\n1e-1\n2.50\n", "", "0.1\n0.10000000000000000001\n2.5\n"},
		sortCase{"1e999\ninf\n1e-999\n0\n-1e999\n", "", "-1e999\n0\n1e-999\n1e999\n+Inf\n"},
		sortCase{"9223372036854775809\n-1\n9223372036854775808\n", "", "-1\n9223372036854775808\n9223372036854775809\n"},
		sortCase{"9007199254740993.0\n0.5\nNaN\n9007199254740992\n-9007199254740993\n", "", "NaN\n-9007199254740993\n0.5\n9007199254740992\n9007199254740993\n"},
		sortCase{"1e23\n99999999999999995000000\n", "", "99999999999999995000000\n1e+23\n"},
	)
	requireErrors(t, sortCase{times, "--to npy", "no binary type holds"}, sortCase{"9007199254740993\nx7", "", "line 2:"})
}

func TestInPlaceLinesOnlyMove(t *testing.T) {
	for input, want := range map[string]string{
		"#DIV/0!\n4\n3\n":                  "#DIV/0!\n3\n4\n",
		"price\n5\n3\n":                    "price\n3\n5\n",
		"04109\n00731\n":                   "00731\n04109\n",
		"# made by\n\nx\n1e3\n\n+2.50 \n":  "# made by\n\nx\n+2.50 \n1e3\n\n",
		"\ufeffx\r\n\"5\"\r\n3":            "\ufeffx\r\n3\r\n\"5\"\r\n",
		"\xff\xfe5\x00\n\x000\x003\x00":    "\xff\xfe0\x003\x00\n\x005\x00\n\x00",
		"sep=,\nReport\n\nprice\n5.0\n3\n": "sep=,\nReport\n\nprice\n3\n5.0\n",
		"price\n":                          "price\n",
		"":                                 "",
	} {
		inFolder(t, map[string]string{"data.txt": input})
		succeed(t, "", "sort data.txt -o ./data.txt --check")
		requireFolder(t, map[string]string{"data.txt": want})
	}
}

func TestWhatStandsAboveTheNumbers(t *testing.T) {
	requireOutputs(t,
		sortCase{"2024 sales\n5\n3\n", "", "3\n5\n"},
		sortCase{"price\n", "", ""},
		sortCase{"sep=,\nprice\n5\n3\n", "", "3\n5\n"},
		sortCase{"Sales report\nExported today\n\nprice\n5\n3\n", "", "3\n5\n"},
		sortCase{"Sales report\n\"\"\nprice\n5\n3\n", "", "3\n5\n"},
		sortCase{"Sales report\nprice\n5\n3\n", "--header 2", "3\n5\n"},
		sortCase{"2024\n5\n3\n", "--header 1", "3\n5\n"},
		sortCase{"Preis\n1.200,5\n3,25\n", "--decimal comma", "3.25\n1200.5\n"},
	)
	requireErrors(t,
		sortCase{"Sales report\nprice\n5\n3\n", "", "say --header 2"},
		sortCase{"price\n5\n", "--no-header", `line 1: "price" is not a number`},
		sortCase{"price\n\"\"\n5\n", "", "missing value"},
		sortCase{"city,price\nOslo,10.5\nBern,9\n,3,\n", "", `line 2: "Oslo,10.5" has 2 columns`},
		sortCase{"price\nabout 7\nunknown\n\n5\n3\n", "", "line 3"},
		sortCase{"12abc\n5\n", "", "line 1:"},
		sortCase{"pear\napple\nfig\n", "", "--lines"},
	)
}

func npy[E any](descriptor, shape string, values ...E) string {
	dictionary := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descriptor, shape)
	file, err := binary.Append(fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", dictionary), binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return string(file)
}

func TestMatrixAsATable(t *testing.T) {
	matrix := npy[int32]("<i4", "2, 2", 2, 1, 4, 3)
	inFolder(t, nil)
	for _, name := range []string{"m.csv", "m.tsv", "m.txt"} {
		succeed(t, matrix, "sort -o "+name)
	}
	requireFolder(t, map[string]string{"m.csv": "1,2\n3,4\n", "m.tsv": "1\t2\n3\t4\n", "m.txt": "1 2\n3 4\n"})
}

func TestNumPysTypesAndOrder(t *testing.T) {
	const nat = math.MinInt64
	nan := math.NaN()
	cases := []sortCase{
		{npy[int64]("<M8[D]", "3,", nat, 19724, -1), "", npy[int64]("<M8[D]", "3,", -1, 19724, nat)},
		{npy[int64]("<M8[ms]", "3,", nat, 1500, -1), "--to text", "1969-12-31T23:59:59.999\n1970-01-01T00:00:01.500\nNaT\n"},
		{npy[int64]("<m8[ns]", "3,", 5, nat, -7), "", npy[int64]("<m8[ns]", "3,", -7, 5, nat)},
		{npy[int32]("int32", "2,", 5, -7), "", npy[int32]("<i4", "2,", -7, 5)},
		{npy[int32]("<i4", "2L,", 5, -7), "--to text", "-7\n5\n"},
		{npy[int32]("<U2", "2,", 'é', 0, 'a', 'b'), "--to text", "ab\né\n"},
		{npy("<f8", "3,", nan, math.Inf(1), 1), "--nan-last --to text", "1\n+Inf\nNaN\n"},
		{npy[uint16]("<f2", "2,", 0x7e00, 0x3c00), "--nan-last --to text", "1\nNaN\n"},
		{npy("<c16", "5,", complex(nan, nan), complex(nan, 1), complex(1, nan), 3, 2i), "--nan-last --argsort --to text", "4\n3\n2\n1\n0\n"},
		{"NaN\n2.5\n-1\n", "--nan-last", "-1\n2.5\nNaN\n"},
	}
	for _, c := range cases {
		requireOutputs(t, c, sortCase{c.input, c.flags + " --unique --check", c.want})
	}
}

// Numbers past the budget take another path, which must give the same bytes.
func TestNumbersPastTheBudget(t *testing.T) {
	const n = 20_000
	random := rand.New(rand.NewPCG(1, 1))
	floats := make([]float64, n)
	var integers, fractions strings.Builder
	for i := range floats {
		floats[i] = []float64{math.NaN(), math.Copysign(0, -1), 0, random.NormFloat64(), float64(random.IntN(50))}[random.IntN(5)]
		fmt.Fprintf(&integers, "%+05d\n", random.IntN(9000)-4000)
		fmt.Fprintf(&fractions, "%.4e\n", floats[i])
	}
	inFolder(t, map[string]string{"f.npy": npy("<f8", fmt.Sprint(n, ","), floats...), "i.txt": integers.String(), "f.txt": fractions.String()})
	for _, file := range []string{"f.npy", "i.txt", "f.txt"} {
		for _, flags := range []string{"", "--descending --argsort", "--nan-last --top 9000 --to npy", "--descending --top 7 --to raw"} {
			args := fmt.Sprintf("sort %s %s --backend cpu", file, flags)
			if succeed(t, "", args+" --memory 64K").stdout != succeed(t, "", args).stdout {
				t.Errorf("%s depends on the budget", args)
			}
		}
	}
}

func TestSeveralFilesOfNumbers(t *testing.T) {
	inFolder(t, map[string]string{"a": "x\n3\n1.0", "b": "x\n1\n2\n", "a.npy": npy[int32]("<i4", "2,", 3, 1), "b.npy": npy[int32]("<i4", "1,", 2), "c.npy": npy[int64]("<i8", "1,", 2)})
	requireOutputs(t,
		sortCase{"0\n", "a - b", "0\n1\n1\n2\n3\n"},
		sortCase{"", "a b --unique --argsort", "1\n3\n0\n"},
		sortCase{"", "a.npy b.npy a.npy --unique", npy[int32]("<i4", "3,", 1, 2, 3)},
	)
	requireErrors(t,
		sortCase{"", "a.npy c.npy", "c.npy: it holds int64, but the first input holds int32"},
		sortCase{"", "a a.npy", "a.npy: it is npy"},
		sortCase{"", "- -", "only once"},
	)
}
