package measure

import (
	"fmt"
	"testing"
)

func TestParseRows(t *testing.T) {
	for spec, want := range map[string]string{
		"u64":                       "[device:keys:u64:uniform:2^24]",
		"1e6,2^10-1:cpu:zipf":       "[cpu:keys:u32:zipf:1e6 cpu:keys:u32:zipf:1023]",
		"kmers=3/20,unit,prices:9":  "[device:keys:u64:kmers=3/20:9 device:keys:u32:unit:9 device:keys:f64:prices:9]",
		"topk=2^11:bf16:ragged:9x9": "[device:topk=2048:bf16:uniform:ragged:9x9]",
		"topk:f32:256x1e3":          "[device:topk:f32:uniform:rows:256x1000]",
	} {
		rows := parse(t, spec)
		if got := fmt.Sprint(rows); got != want {
			t.Errorf("%s gives %s, want %s", spec, got, want)
		}
		if again := parse(t, rows[0].String()); again[0] != rows[0] {
			t.Errorf("%s reads back as %s", rows[0], again[0])
		}
	}
	for _, spec := range []string{"", "u33", "0", "-4", "1.5", "nan", "2^", "2^3+", "2^99", "2^20x2^20", "3x", "split:f32", "topk:10", "topk=0", "topk=9:keys", "split:uuid", "pairs:struct", "std:f16", "cpu:copy", "std:perm", "few=0", "real=3"} {
		if rows, err := ParseRows(spec); err == nil {
			t.Errorf("%q gives %v, want an error", spec, rows)
		}
	}
}
