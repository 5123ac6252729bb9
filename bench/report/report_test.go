package main

import (
	"encoding/xml"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/lanesort/lanesort/internal/measure"
)

const results = `{"row":{"place":"device","work":"keys","type":"u32","distribution":"uniform","slices":1,"length":1000},"device":"A & B","seconds":2e-5,"peer":"CUB","peerSeconds":1e-5}
{"row":{"place":"device","work":"keys","type":"u32","distribution":"uniform","slices":1,"length":1000000},"seconds":1e-4}
`

func TestReportReplacesOnlyItsSection(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"page.md": "before\n<!-- sizes -->\nstale\n<!-- /sizes -->\nafter\n", "sizes.jsonl": results, "more.jsonl": results,
	} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for range 2 {
		if err := report("page.md", []string{"sizes.jsonl", "more.jsonl"}); err != nil {
			t.Fatal(err)
		}
	}
	const table = "| Row | Time | Mkeys/s | Peer | Its time | Speed |\n| --- | --: | --: | --- | --: | --: |\n" +
		"| `device:keys:u32:uniform:1e3` | 20.0 µs | 50 | CUB | 10.0 µs | **0.50x** |\n" +
		"| `device:keys:u32:uniform:1e6` | 100.0 µs | 10000 |  |  |  |\n\nMeasured on A & B.\n"
	want := "before\n<!-- sizes -->\n" + table + "<!-- /sizes -->\nafter\n\n<!-- more -->\n" + table + "<!-- /more -->\n"
	if page, _ := os.ReadFile("page.md"); string(page) != want {
		t.Errorf("got\n%s\nwant\n%s", page, want)
	}
	svg, _ := os.ReadFile("sizes.svg")
	var picture struct {
		Texts []string `xml:"text"`
	}
	if err := xml.Unmarshal(svg, &picture); err != nil || !strings.Contains(strings.Join(picture.Texts, ";"), "CUB, data on the GPU") {
		t.Errorf("the plot has the labels %q, and %v", picture.Texts, err)
	}
}

func TestRealKindsComeFirstWithTheirMeanAndWorst(t *testing.T) {
	rows, err := measure.ParseRows("u64:uniform,kmers,events:keys")
	if err != nil {
		t.Fatal(err)
	}
	var results []measure.Result
	for i, speed := range []float64{3, 0.5, 8} {
		results = append(results, measure.Result{Row: rows[i], Seconds: 1, Peer: "CUB", PeerSeconds: speed})
	}
	for text, want := range map[string]string{
		kindsTable(results): `(?s)skewed .* \| 2 \| \*\*2.00x\*\* \| \*\*0.50x\*\* .*kmers.*even.*u64:events. \| \*\*8.00x\*\* 1.00 s`,
		speedPlot(results):  `(?s)Real.*2.00x.*0.50x.*kmers.*Uniform.*3.00x`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%s\ndoes not match %s", text, want)
		}
	}
}
