// Package sorttest generates the keys of every test and benchmark. It imports
// nothing of lanesort, so any package's tests may use it. The folders below it
// hold the conformance tests, and what else tests share.
package sorttest

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// A Distribution is a kind of keys and any of its parameters, written as
// "clusters", "clusters=1000" or "clusters=1000/12". The rest keep their defaults.
// Every Distribution can be made in every type of key.
type Distribution string

// A kind is a row of the tables in real.go, synthetic.go and patterns.go.
type kind struct {
	name   Distribution
	about  string
	params []param
	source func(g generator, params []float64) Source
}

// A param is a number that a kind takes.
type param struct {
	name                 string
	usual, least, utmost float64
	whole                bool
}

func count(name string, usual, utmost float64) param { return param{name, usual, 1, utmost, true} }
func share(name string, usual float64) param         { return param{name, usual, 0, 1, false} }

const many = 1 << 32

var kinds = slices.Concat(syntheticKinds, realKinds, patternKinds)

// The kinds, with their default parameters.
var (
	Real      = names(realKinds)      // shaped like the keys of real work
	Synthetic = names(syntheticKinds) // drawn from a plain law, in random order
	Patterns  = names(patternKinds)   // wholly or partly in order
	All       = names(kinds)
)

func names(kinds []kind) (names []Distribution) {
	for _, k := range kinds {
		names = append(names, k.name)
	}
	return names
}

// With returns d's kind with these as its first parameters.
func (d Distribution) With(params ...float64) Distribution {
	text, separator := string(d.Kind()), "="
	for _, p := range params {
		text += separator + strconv.FormatFloat(p, 'f', -1, 64)
		separator = "/"
	}
	return Distribution(text)
}

// Kind returns d without its parameters.
func (d Distribution) Kind() Distribution {
	name, _, _ := strings.Cut(string(d), "=")
	return Distribution(name)
}

// Type names the type that such keys usually have: u32, f32, u64 or f64.
func (d Distribution) Type() string { return cmp.Or(usualTypes[d.Kind()], "u32") }

// Validate says why no keys can be made from d, if none can.
func (d Distribution) Validate() error {
	_, _, err := d.parse()
	return err
}

func (d Distribution) parse() (kind, []float64, error) {
	at := slices.Index(All, d.Kind())
	if at < 0 {
		return kind{}, nil, fmt.Errorf("%q is no distribution", d.Kind())
	}
	k := kinds[at]
	var given []string
	if _, list, found := strings.Cut(string(d), "="); found {
		given = strings.Split(list, "/")
	}
	if len(given) > len(k.params) {
		return k, nil, fmt.Errorf("%s has too many parameters for %s", d, k.usage())
	}
	params := make([]float64, len(k.params))
	for i, p := range k.params {
		params[i] = p.usual
		if i >= len(given) {
			continue
		}
		value, err := strconv.ParseFloat(given[i], 64)
		if inRange := p.least <= value && value <= p.utmost; err != nil || !inRange || p.whole && value != math.Trunc(value) {
			return k, nil, fmt.Errorf("%s: %s must be %s", d, p.name, p.domain())
		}
		params[i] = value
	}
	return k, params, nil
}

func (p param) domain() string {
	if p.whole {
		return fmt.Sprintf("a whole number from %.0f to %.0f", p.least, p.utmost)
	}
	return fmt.Sprintf("a number from %v to %v", p.least, p.utmost)
}

// usage returns the kind as it is written, with a name for each parameter.
func (k kind) usage() string {
	text, separator := string(k.name), "="
	for _, p := range k.params {
		text += separator + p.name
		separator = "/"
	}
	return text
}

// Describe returns a line for each kind: how it is written, its defaults, its
// usual type and what it is.
func Describe() string {
	var text strings.Builder
	for _, k := range kinds {
		_, params, _ := k.name.parse()
		_, defaults, _ := strings.Cut(string(k.name.With(params...)), "=")
		fmt.Fprintf(&text, "  %-26s %-10s %s  %s\n", k.usage(), defaults, k.name.Type(), k.about)
	}
	return text.String()
}

// Vary returns d's kind with parameters drawn from r, evenly on a log scale, that
// suit n keys.
func (d Distribution) Vary(r *rand.Rand, n int) Distribution {
	k, params, _ := d.Kind().parse()
	for i, p := range k.params {
		least, utmost := max(p.least, p.utmost/1000), p.utmost
		if p.whole {
			least, utmost = p.least, min(p.utmost, float64(max(n, 64)))+1
		}
		params[i] = least * math.Pow(utmost/least, r.Float64())
		if p.whole {
			params[i] = math.Floor(params[i])
		} else {
			params[i] = math.Round(params[i]*1e4) / 1e4
		}
	}
	return d.With(params...)
}

// Random returns any kind, with parameters drawn for n keys.
func Random(r *rand.Rand, n int) Distribution { return All[r.IntN(len(All))].Vary(r, n) }
