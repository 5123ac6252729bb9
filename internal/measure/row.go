// Package measure times sorts beside their peers, and proves each result right.
package measure

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lanesort/lanesort/internal/sorttest"
)

// A Row is one thing to time.
type Row struct {
	Place        Place                 `json:"place"`
	Work         Work                  `json:"work"`
	Type         Type                  `json:"type"`
	Distribution sorttest.Distribution `json:"distribution"`
	Layout       Layout                `json:"layout"`
	// The keys are Slices runs of Length, each sorted on its own.
	Slices int `json:"slices"`
	Length int `json:"length"`
	K      int `json:"k,omitzero"` // of TopK, if it is not topCount
}

// Place says where the data starts and ends, and who sorts it.
type Place string

// The places. On all but OnDevice, the data is a Go slice.
const (
	OnDevice Place = "device"
	GPU      Place = "gpu"
	CPU      Place = "cpu"
	OneCore  Place = "cpu1"
	Auto     Place = "auto"
	Standard Place = "std" // slices.Sort or index/suffixarray
)

// Work says what is done to the keys.
type Work string

// The kinds of work.
const (
	Keys       Work = "keys"
	Pairs      Work = "pairs"   // with 32-bit values
	WidePairs  Work = "pairs64" // with 64-bit values
	Perm       Work = "perm"
	TwoColumns Work = "perm2"   // PermBy; a uniform second column breaks ties
	LowPerm    Work = "lowperm" // Perm with LowMemory
	TopK       Work = "topk"    // the k greatest
	Split      Work = "split"   // by the low splitBits
	Merge      Work = "merge"   // Keys by merge sort
	Copy       Work = "copy"    // no sort: the device's copy kernel
)

const (
	topCount  = 50
	splitBits = 8
)

// Layout says how several slices lie in memory.
type Layout string

// The layouts.
const (
	Rows     Layout = "rows"     // along the last axis
	Columns  Layout = "columns"  // along the first axis
	Segments Layout = "segments" // as Rows, but given by offsets
	Ragged   Layout = "ragged"   // segments cut at random places
)

var (
	places  = []Place{OnDevice, GPU, CPU, OneCore, Auto, Standard}
	works   = []Work{Keys, Pairs, WidePairs, Perm, TwoColumns, LowPerm, TopK, Split, Merge, Copy}
	layouts = []Layout{Rows, Columns, Segments, Ragged}
)

// realKinds is the word that stands for every real kind of keys.
const realKinds = "real"

// Vocabulary lists the words of a row for a usage message.
func Vocabulary() string {
	return fmt.Sprintf("  place         %v\n  work          %v, or topk=K\n  type          %v\n  distribution  [uniform real, and the kinds in \"lanesort help bench\"]\n"+
		"  layout        %v\n  size          [2^24 1e7 1000 2^28-64 SLICESxLENGTH]", places, works, allTypes, layouts)
}

func (r Row) k() int { return cmp.Or(r.K, topCount) }

// N returns the number of keys.
func (r Row) N() int { return r.Slices * r.Length }

// Bytes returns the size of the keys and their payloads.
func (r Row) Bytes() int64 {
	return int64(r.N()) * int64(r.Type.bytes()+map[Work]int{Pairs: 4, WidePairs: 8}[r.Work])
}

// String returns a form that ParseRows reads.
func (r Row) String() string {
	size := FormatCount(r.Length)
	if r.Slices > 1 {
		size = fmt.Sprintf("%s:%dx%d", r.Layout, r.Slices, r.Length)
	}
	work := string(r.Work)
	if r.K != 0 {
		work += "=" + strconv.Itoa(r.K)
	}
	return fmt.Sprintf("%s:%s:%s:%s:%s", r.Place, work, r.Type, r.Distribution, size)
}

// ParseRows reads fields joined by colons, in any order. A field lists
// alternatives joined by commas, and every combination is a row. What is left
// out is as in device:keys:u32:uniform:rows:2^24, but a real kind has its own type.
func ParseRows(spec string) ([]Row, error) {
	rows := []Row{{Place: OnDevice, Work: Keys, Distribution: sorttest.Uniform, Layout: Rows, Slices: 1, Length: 1 << 24}}
	for field := range strings.SplitSeq(spec, ":") {
		var product []Row
		for _, row := range rows {
			for _, word := range alternatives(field) {
				varied := row
				if err := varied.set(word); err != nil {
					return nil, fmt.Errorf("row %s: %w", spec, err)
				}
				product = append(product, varied)
			}
		}
		rows = product
	}
	for i := range rows {
		row := &rows[i]
		row.Type = cmp.Or(row.Type, Type(row.Distribution.Type()))
		if conflict := row.conflict(); conflict != "" {
			return nil, fmt.Errorf("row %s: %s", row, conflict)
		}
	}
	return rows, nil
}

func alternatives(field string) (words []string) {
	for word := range strings.SplitSeq(field, ",") {
		if word != realKinds {
			words = append(words, word)
			continue
		}
		for _, kind := range sorttest.Real {
			words = append(words, string(kind))
		}
	}
	return words
}

func (r *Row) set(word string) (err error) {
	if choose(&r.Place, places, word) || choose(&r.Work, works, word) || choose(&r.Type, allTypes, word) || choose(&r.Layout, layouts, word) {
		return nil
	}
	if k, found := strings.CutPrefix(word, string(TopK)+"="); found {
		r.Work = TopK
		if r.K, err = ParseCount(k); err == nil && r.K == 0 {
			return errors.New("topk takes a k of at least 1")
		}
		return err
	}
	if d := sorttest.Distribution(word); slices.Contains(sorttest.All, d.Kind()) {
		r.Distribution = d
		return d.Validate()
	}
	count, length, sliced := strings.Cut(word, "x")
	if !sliced {
		count, length = "1", word
	}
	if r.Slices, err = ParseCount(count); err == nil {
		r.Length, err = ParseCount(length)
	}
	if err != nil || r.Slices == 0 || r.Length == 0 {
		return fmt.Errorf("%q is none of\n%s", word, Vocabulary())
	}
	if int64(r.Length) > min(math.MaxUint32, math.MaxInt/2)/int64(r.Slices) {
		return fmt.Errorf("%s is too many keys for 32-bit indices", word)
	}
	return nil
}

func choose[W ~string](field *W, words []W, word string) bool {
	found := slices.Contains(words, W(word))
	if found {
		*field = W(word)
	}
	return found
}

// conflict says why the row makes no sense, if it makes none.
func (r Row) conflict() string {
	switch {
	case r.Work == Copy && r.Place != OnDevice:
		return "copy runs only on the device"
	case r.Place == Standard && (!r.hasStandard() || r.Slices > 1):
		return "std sorts only one slice of keys that are Go numbers or UUIDs"
	case r.Work == Split && (!r.Type.unsigned() || r.Slices > 1):
		return "split takes one slice of u32 or u64 keys"
	case r.Work == TwoColumns && !r.Type.unsigned():
		return "perm2 takes u32 or u64 keys"
	case r.Type == Struct && r.Work != Keys:
		return "struct takes only the work keys"
	case r.Type == UUID && (r.Work != Keys && r.Work != Perm || r.Slices > 1):
		return "uuid takes only the works keys and perm, on one slice"
	case r.K != 0 && r.Work != TopK:
		return "only topk takes a k"
	case r.Work == TopK && r.Length < r.k() && !r.segmented():
		return fmt.Sprintf("topk takes rows or columns of at least %d keys", r.k())
	}
	return ""
}

func (r Row) hasStandard() bool { return r.Work == Keys && !r.Type.half() && r.Type != Struct }

// ParseCount reads a count written as 1000, 1e3, 2^10 or 2^10-24.
func ParseCount(text string) (int, error) {
	bad := fmt.Errorf("%q is not a count such as 1000, 1e6 or 2^20", text)
	value, err := strconv.ParseFloat(text, 64)
	if power, ok := strings.CutPrefix(text, "2^"); ok {
		var exponent, offset int
		end := strings.IndexAny(power+"+", "+-")
		if exponent, err = strconv.Atoi(power[:end]); err == nil && end < len(power) {
			offset, err = strconv.Atoi(power[end:])
		}
		value = math.Ldexp(1, exponent) + float64(offset)
	}
	if err != nil || value < 0 || value > min(1<<53, math.MaxInt) || value != math.Trunc(value) {
		return 0, bad
	}
	return int(value), nil
}

// FormatCount writes n as ParseCount reads it.
func FormatCount(n int) string {
	digits := strconv.Itoa(n)
	switch {
	case n < 1000:
	case n&(n-1) == 0:
		return fmt.Sprintf("2^%d", math.Ilogb(float64(n)))
	case strings.TrimRight(digits, "0") == "1":
		return fmt.Sprintf("1e%d", len(digits)-1)
	}
	return digits
}
