package sortkey

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

// requireOrder also requires that what follows a key cannot change its order.
func requireOrder(t *testing.T, a, b string, keyA, keyB []byte, want int) {
	t.Helper()
	if bytes.Compare(keyA, keyB) != want || want != 0 && (bytes.HasPrefix(keyA, keyB) || bytes.HasPrefix(keyB, keyA)) {
		t.Fatalf("%q and %q compare as %d, but have the keys %x and %x", a, b, want, keyA, keyB)
	}
}

func TestNumberKeysFollowExactValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(among ...string) string { return among[random.IntN(len(among))] }
	digits := func() (s string) {
		for range 1 + random.IntN(3) {
			s += pick("0", "0", "1", "9")
		}
		return s
	}
	number := func() string {
		return pick("", "-", "+") + digits() + pick("", "."+digits()) + pick("", "", "e1", "E-2", "e54", "e-54", "e+300", "e-300")
	}
	for range 30_000 {
		a, b, order := number(), number(), Order{Descending: random.IntN(2) == 0}
		var x, y Decimal
		exactA, _ := new(big.Rat).SetString(a)
		exactB, _ := new(big.Rat).SetString(b)
		if !x.Parse(a) || !y.Parse(b) {
			t.Fatalf("%q or %q is refused", a, b)
		}
		if order.Descending {
			exactA, exactB = exactB, exactA
		}
		requireOrder(t, a, b, x.AppendKey(nil, order), y.AppendKey(nil, order), exactA.Cmp(exactB))
	}
	for _, word := range []string{"", ".", "-", "e5", "1e", "1.2.3", "--1", "0x10", "1e999999999999"} {
		if new(Decimal).Parse(word) {
			t.Errorf("%q is taken for a number", word)
		}
	}
}

func TestTextKeys(t *testing.T) {
	rising := []string{"", "\x00", "\x00\x00", "\x01", "\x02", "a", "a\x00", "a b", "ab", "f", "é", "\xff"}
	for i, a := range rising {
		for _, b := range rising[i+1:] {
			requireOrder(t, a, b, AppendText(nil, a), AppendText(nil, b), -1)
		}
	}
	requireOrder(t, "é", "e\u0301", AppendText(nil, "é"), AppendText(nil, "e\u0301"), 0)
}

func requireValue(t *testing.T, cell string, got *Decimal, plain string) {
	t.Helper()
	var want Decimal
	want.Parse(plain)
	requireOrder(t, cell, plain, got.AppendKey(nil, Order{}), want.AppendKey(nil, Order{}), 0)
}

func TestWrittenNumbers(t *testing.T) {
	for cell, want := range map[string]struct {
		fit   Fit
		plain string
	}{
		"12": {Alike, "12"}, "1 234": {Alike, "1234"}, "\u22125%": {Alike, "-0.05"},
		"0.125": {Preferred, "0.125"}, "($1,234.50)": {Preferred, "-1234.5"}, "12,34,567": {Preferred, "1234567"}, "1'234.5": {Preferred, "1234.5"},
		"1,5": {Opposite, "1.5"}, "1.234,5\u00a0€": {Opposite, "1234.5"}, "1,5E+03": {Opposite, "1500"},
		"1,234": {Twofold, "1234"}, "-1.234": {Twofold, "-1.234"},
		"1,2,3": {}, "10.0.0.1": {}, "555 1234": {}, "$": {},
	} {
		var d Decimal
		if fit, _ := d.ParseWritten(cell, DecimalPoint); fit != want.fit {
			t.Errorf("%q has fit %d, want %d", cell, fit, want.fit)
		} else if fit != Neither {
			requireValue(t, cell, &d, want.plain)
		}
	}
}

func TestDatesAgreeWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, layout := range []string{
		time.RFC3339Nano, time.DateOnly, time.DateTime, "2006/1/2 15:04 -0700", "2 Jan 2006", "January 2, 2006", "02.01.2006", "1/2/2006 3:04:05 PM",
	} {
		for range 500 {
			zone := time.FixedZone("", 900*(random.IntN(96)-48))
			cell := time.Unix(random.Int64N(2e11)-6e10, random.Int64N(1e9)).In(zone).Format(layout)
			want, err := time.Parse(layout, cell)
			var d Decimal
			if fit, _ := d.ParseDate(cell, MonthFirst); fit == Neither || err != nil {
				t.Fatalf("%q is refused; %v", cell, err)
			}
			requireValue(t, cell, &d, fmt.Sprintf("%d.%09d", want.Unix()-epoch, want.Nanosecond()))
		}
	}
	for cell := range strings.SplitSeq("2023-02-29|2024-13-01|2024-01-01T25:00|2024-01-01x|1.2.10|12|May|", "|") {
		if fit, _ := new(Decimal).ParseDate(cell, MonthFirst); fit != Neither {
			t.Errorf("%q is taken for a date", cell)
		}
	}
}
