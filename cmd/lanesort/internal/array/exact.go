package array

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/lanesort/lanesort"
)

// exactLimit is where float64 starts to skip integers.
const exactLimit = 1 << 53

// A decimal is a number from text that no one machine type holds all of: floats
// mixed with integers past exactLimit, or integers past 64 bits.
type decimal struct {
	nearest float64
	integer *big.Int // the value, if it was written as an integer past exactLimit
}

// value is the number that d prints as. Past exactLimit that is an integer.
func (d decimal) value() *big.Int {
	if d.integer != nil {
		return d.integer
	}
	printed, _ := new(big.Rat).SetString(string(appendFloat(nil, d.nearest, 64)))
	return printed.Num()
}

func (d decimal) large() bool { return math.Abs(d.nearest) >= exactLimit && !math.IsInf(d.nearest, 0) }

// decimals sort by the nearest float, and then by their rank among the large ones.
type decimals []rankedDecimal

type rankedDecimal struct {
	decimal
	rank int64
}

func rankDecimals(all []decimal) decimals {
	ranked := make(decimals, len(all))
	var large []decimal
	var places []int
	for i, d := range all {
		if ranked[i].decimal = d; d.large() {
			large, places = append(large, decimal{d.nearest, d.value()}), append(places, i)
		}
	}
	byValue := func(a, b decimal) int { return a.integer.Cmp(b.integer) }
	sorted := slices.SortedFunc(slices.Values(large), byValue)
	for i, d := range large {
		rank, _ := slices.BinarySearchFunc(sorted, d, byValue)
		ranked[places[i]].rank = int64(rank)
	}
	return ranked
}

// exactType has no binary form.
var exactType = &Type{name: "exact"}

func (v decimals) elementType() *Type          { return exactType }
func (v decimals) size() int                   { return len(v) }
func (v decimals) clone() vector               { return slices.Clone(v) }
func (v decimals) take(indices []int64) vector { return gather(v, indices) }

// bytes is a copy, and is only for comparing.
func (v decimals) bytes() []byte {
	return bytesOf(convert(v, func(d rankedDecimal) [2]uint64 { return [2]uint64{math.Float64bits(d.nearest), uint64(d.rank)} }))
}

func (v decimals) compare(i, j int) int {
	if order := cmp.Compare(v[i].nearest, v[j].nearest); order != 0 || !v[i].large() {
		return order
	}
	return v[i].value().Cmp(v[j].value())
}

func (v decimals) columns() []lanesort.Column {
	return []lanesort.Column{
		lanesort.Col(convert(v, func(d rankedDecimal) float64 { return d.nearest })),
		lanesort.Col(convert(v, func(d rankedDecimal) int64 { return d.rank })),
	}
}

func (v decimals) appendText(dst []byte, i int) []byte {
	if v[i].integer != nil {
		return v[i].integer.Append(dst, 10)
	}
	return appendFloat(dst, v[i].nearest, 64)
}
