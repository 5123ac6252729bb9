package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// A tableCase is the lines that stay on top, the rows, and the order in which those must come out.
type tableCase struct {
	flags, top string
	rows       []string
	order      []int
}

func TestTables(t *testing.T) {
	for name, c := range map[string]tableCase{
		"two columns":        {"--by city,price:desc", "city,price\n", []string{"Oslo,9\n", "Bern,10\n", "Oslo,10\n"}, []int{1, 2, 0}},
		"positions":          {"--by 2:desc,1", "city,price\n", []string{"Oslo,9\n", "Rome,10\n", "Bern,10\n"}, []int{2, 1, 0}},
		"no header":          {"--by 2", "", []string{"Oslo,10\n", "Bern,9\n"}, []int{1, 0}},
		"stated no header":   {"--by 1 --no-header", "", []string{"pear\n", "fig\n"}, []int{1, 0}},
		"tabs":               {"--by b", "a\tb\n", []string{"x,y\t2\n", "z\t1\n"}, []int{1, 0}},
		"stated delimiter":   {"--by b --delimiter :", "a:b\n", []string{"x:2\n", "z:1\n"}, []int{1, 0}},
		"quotes":             {"--by a", "a,b\n", []string{"\"b\n\"\"x\"\", y\",1\n", "c,5\" nail\n", "\"a\",\"\r\n\"\n"}, []int{2, 0, 1}},
		"empty cells":        {"--by b", "a,b\n", []string{"w,\n", "x,2\n", "y\n", "z,1\n", "v,NA\n"}, []int{3, 1, 0, 2, 4}},
		"empty, descending":  {"--by a:desc", "a,b\n", []string{",1\n", "x,2\n", "\xff,3\n"}, []int{2, 1, 0}},
		"exact numbers":      {"--by a", "a\n", []string{"9007199254740993\n", "9007199254740992.5\n", "-1e400\n"}, []int{2, 1, 0}},
		"stated text":        {"--by a:text", "a\n", []string{"9\n", "10\n"}, []int{1, 0}},
		"time zones":         {"--by t", "t\n", []string{"2024-01-01T00:30:00Z\n", "2024-01-01T01:00:00.5+01:00\n", "2023-12-31T19:00-05:00\n"}, []int{2, 1, 0}},
		"short ISO dates":    {"--by t:date", "t\n", []string{"2024-03\n", "20240229T235959Z\n", "20240229\n", "2024\n"}, []int{3, 2, 1, 0}},
		"ragged rows":        {"--by 2 --no-header", "", append(slices.Repeat([]string{"a,2\n"}, 300), "b,1,more\n"), append([]int{300}, make([]int, 300)...)},
		"day first":          {"--by t", "t\n", []string{"01/02/2024\n", "13/01/2024\n"}, []int{1, 0}},
		"stated month first": {"--by t:mdy", "t\n", []string{"02/01/2024\n", "01/02/2024\n"}, []int{1, 0}},
		"German Excel":       {"--by Preis", "\ufeffOrt;Preis\r\n", []string{"Köln;1.200,50 €\r\n", ";\r\n", "Bonn;9,9 €\r\n", "Ulm;10 €\r\n"}, []int{2, 3, 0, 1}},
		"thousands":          {"--by p", "n,p\n", []string{"a,\"$1,200.50\"\n", "b,$9.90\n", "c,($5.00)\n"}, []int{2, 1, 0}},
		"titles":             {"--by price", "sep=,\nSales, 2024,\n,\ncity,price\n", []string{"Oslo,10\n", "\n", "Bern,9\n"}, []int{2, 0, 1}},
		"title, by position": {"--by 2", "Sales\n\ncity,price\n", []string{"Oslo,10\n", "Bern,9\n"}, []int{1, 0}},
		"old Mac":            {"--by b", "a,b\r", []string{"x,2\r", "y,1\r"}, []int{1, 0}},
		"a header alone":     {"--by b", "a,b\n", nil, nil},
		"unique":             {"--by b --unique", "a,b\n", []string{"x,2\n", "y,1\n", "z,2.0\n"}, []int{1, 0}},
		"top":                {"--by b:desc --top 2", "a,b\n", []string{"x,2\n", "y,1\n", "z,2\n"}, []int{0, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			want := c.top
			for _, row := range c.order {
				want += c.rows[row]
			}
			requireOutputs(t, sortCase{c.top + strings.Join(c.rows, ""), c.flags + " --check", want})
		})
	}
	requireOutputs(t, sortCase{"a,b\r\nx,2\r\ny,1", "--by b", "a,b\r\ny,1\r\nx,2\r\n"}, sortCase{"", "--by b", ""})
}

func TestDoubtfulTablesAreRefused(t *testing.T) {
	requireErrors(t,
		sortCase{"a,b\n1,2\n", "--by c", `line 1: there is no column "c" among "a", "b"`},
		sortCase{"a,b\n\"x\ny\",2\n", "--by c", `there is no column "c"`},
		sortCase{"a,b\n1,2\n", "--by 3", "positions go from 1 to 2"},
		sortCase{"a,b\n1,2\n", "--by a:up", "may be followed by :desc"},
		sortCase{"a,a\n1,2\n", "--by a", "columns 1 and 2 are both named"},
		sortCase{"a,b\nx,1\ny,2,5\n", "--by b", "line 3: the row has 3 cells"},
		sortCase{"a,b\n\"x\ny\",1\nz,2\nw,oops\n", "--by b", `line 5: "oops" in column b is not a number`},
		sortCase{"a,b\nx,1\n\"y,2\nz,3\n", "--by b", "line 3: a cell starts with a quote that is not closed"},
		sortCase{"t\n01/02/2024\n02/01/2024\n", "--by t", "t:mdy or t:dmy"},
		sortCase{"a;b\nx;1.234\ny;5\n", "--by b", "--decimal"},
		sortCase{"a;b\nx;1,5\ny;2.5\n", "--by b", "line 3"},
		sortCase{"p\n$5\n€4\n", "--by p", "p:number"},
		sortCase{"t\n2024-01-01T00:00Z\n2024-01-01T01:00\n", "--by t", "no time zone"},
		sortCase{"2\x00\n\x001\x00\n\x00", "--by 1", "save it as UTF-8"},
		sortCase{"a\n1\n", "--by a --lines", "does not go with"},
	)
}

func TestRowsThatMayNotBeDataAreNamed(t *testing.T) {
	const units = "city,price\n,$\nOslo,2\nBern,1\n"
	for input, want := range map[string]string{
		"city,price\nOslo,2\nBern,1\nTotal,3\n\n":  "line 4 was sorted as a row, but looks like a total",
		"city,price\nOslo,2\n\nSource: a survey":   "line 4 was sorted as a row, but looks like a total or a footnote",
		"city,price\nOslo,2\ncity,price\nBern,1\n": "line 3 was sorted as a row, but looks like the header again",
		units:                           "line 2 was sorted as a row, but looks like a second header",
		"city,price\nTotal,3\nBern,1\n": "the header is line 1\n",
	} {
		if o := succeed(t, input, "sort --by city"); !strings.Contains(o.stderr, want) || strings.Contains(o.stderr, "warning") != strings.Contains(want, "sorted as") {
			t.Errorf("%q gives %q, want %q", input, o.stderr, want)
		}
	}
	requireErrors(t, sortCase{units, "--by price", "say --header 2"})
	requireOutputs(t, sortCase{units, "--by price --header 2", "city,price\n,$\nBern,1\nOslo,2\n"})
}

func TestSeveralTables(t *testing.T) {
	files := map[string]string{"a.csv": "k,v\nb,1\na,2", "b.csv": "\ufeffk,v\na,3\n", "c.csv": "v,k\n4,a\n", "empty.csv": ""}
	inFolder(t, files)
	requireOutputs(t, sortCase{"", "empty.csv a.csv b.csv --by k", "k,v\na,2\na,3\nb,1\n"})
	requireErrors(t, sortCase{"", "a.csv c.csv --by k -o a.csv", `c.csv: line 1: the header is "v", "k", but that of a.csv is "k", "v"`})
	requireFolder(t, files)
}

func TestTableOfManyBlocks(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	type row struct {
		city  string
		cents int
		text  string
	}
	rows := make([]row, 25_000)
	for i := range rows {
		r := row{city: []string{"Oslo", "Oslo, N", "\"Ås\"", "A\nB", "Bern"}[random.IntN(5)], cents: random.IntN(2000) - 500}
		var text strings.Builder
		note := strings.Repeat([]string{"\n", "\"", ",", "x"}[random.IntN(4)], random.IntN(20))
		if err := csv.NewWriter(&text).WriteAll([][]string{{note, r.city, fmt.Sprint(float64(r.cents) / 100), fmt.Sprint(i)}}); err != nil {
			t.Fatal(err)
		}
		r.text = text.String()
		rows[i] = r
	}
	join := func(rows []row) string {
		var table strings.Builder
		table.WriteString("note,city,price,id\n")
		for _, r := range rows {
			table.WriteString(r.text)
		}
		return table.String()
	}
	input := join(rows)
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.city, b.city), cmp.Compare(b.cents, a.cents)) })
	const by = "--by city,price:desc "
	requireOutputs(t, sortCase{input, by, join(rows)}, sortCase{input, by + "--memory 64K", join(rows)}, sortCase{input, by + "--top 100", join(rows[:100])})
	requireErrors(t, sortCase{input + "x,Oslo,free,0\n", by + "--top 1", fmt.Sprintf("line %d:", strings.Count(input, "\n")+1)})
}

// Whatever is accepted keeps its bytes, but for a last line break, and every error names the input.
func FuzzInPlace(f *testing.F) {
	for _, seed := range []string{"a,b\n2,\"x\ny\"\n1,z", "\ufeffsep=;\r\nT\r\n\r\na;b\r\n1,5;x\r\n;\r\n", "a\rb\r", "#x\n07\n\n1e0", "a\n1/2/2024\n13/2/2024\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		for _, flags := range []string{"", "--lines --descending", "--by 1", "--by a:desc,2"} {
			inFolder(t, map[string]string{"data": input})
			o := execute(t, "", "sort data -o data --check --memory 1M "+flags)
			if o.err != nil {
				if requireFolder(t, map[string]string{"data": input}); !strings.HasPrefix(o.err.Error(), "data: ") {
					t.Errorf("%s gives %v", flags, o.err)
				}
				continue
			}
			output, err := os.ReadFile("data")
			var surplus [256]int
			for _, c := range output {
				surplus[c]++
			}
			for _, c := range []byte(input) {
				surplus[c]--
			}
			for c, n := range surplus {
				if inBreak := c == '\r' || c == '\n' || c == 0; err != nil || n < 0 || n > 0 && (!inBreak || n > 2) {
					t.Fatalf("%s gives %q; %v", flags, output, err)
				}
			}
		}
	})
}
