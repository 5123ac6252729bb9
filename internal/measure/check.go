package measure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

// ErrWrong reports a result that is not the stable sort of its input.
var ErrWrong = errors.New("wrong result")

// check proves the result right in linear time, with none of the library's code.
func (p *problem[K]) check() error {
	var err error
	switch p.Work {
	case Copy:
		if !slices.Equal(bytesOf(p.keys), bytesOf(p.input)) {
			err = errors.New("the copy differs")
		}
	case Keys, Merge:
		err = p.checkKeys()
	case Split:
		err = cmp.Or(p.checkKeys(), p.checkOffsets())
	case Pairs, WidePairs:
		err = p.checkPairs()
	case TopK:
		err = p.eachRun(p.checkTop)
	default:
		err = p.eachRun(p.checkIndices)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrWrong, err)
	}
	return nil
}

// A run is positions lo to hi of a slice, whose first key is at index first.
type run struct {
	slice, first, length, stride int
	lo, hi                       int
	piece                        int // runs of one piece are visited in order, on one goroutine
}

func (r run) index(position int) int { return r.first + position*r.stride }

// eachRun visits all keys, slice by slice, and returns the earliest error.
func (p *problem[K]) eachRun(visit func(run) error) error {
	errs := make([]error, workers.Pieces(p.N(), grain))
	inParallel(p.N(), func(lo, hi int) {
		piece := lo / grain
		for s := sort.SearchInts(p.starts, lo+1) - 1; p.starts[s] < hi && errs[piece] == nil; s++ {
			start, end := p.starts[s], p.starts[s+1]
			r := run{s, start, end - start, p.stride(), max(lo, start) - start, min(hi, end) - start, piece}
			if p.Layout == Columns {
				r.first = s
			}
			errs[piece] = visit(r)
		}
	})
	return cmp.Or(errs...)
}

func (p *problem[K]) checkKeys() error {
	split := p.Work == Split
	err := p.eachRun(func(r run) error {
		for j := max(r.lo, 1); j < r.hi; j++ {
			before, after := p.keys[r.index(j-1)], p.keys[r.index(j)]
			if split && bucket(after) < bucket(before) || !split && cmp.Less(after, before) {
				return fmt.Errorf("key %d is %v, after %v", r.index(j), after, before)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if p.inputPrint == nil {
		p.inputPrint = p.fingerprint(p.input)
	}
	switch got := p.fingerprint(p.keys); {
	case got.multiset != p.inputPrint.multiset:
		return errors.New("the keys are in order, but are not those of the input")
	case got.ties != p.inputPrint.ties && p.Place != Standard: // slices.Sort is not stable
		return errors.New("keys that tie have changed places")
	}
	return nil
}

func bucket[K key](k K) int { return int(sorttest.Bits(k) % (1 << splitBits)) }

// A fingerprint hashes what a stable sort keeps: each slice's multiset, and the
// order within each class of keys that tie but differ in their bits.
type fingerprint struct {
	multiset uint64
	ties     [1 << splitBits]sequence
}

const golden = 0x9e3779b97f4a7c15

// A sequence is a polynomial hash, which can be computed in pieces.
type sequence struct{ hash, scaleLessOne uint64 }

func (s *sequence) extend(tail sequence) {
	scale := tail.scaleLessOne + 1
	*s = sequence{s.hash*scale + tail.hash, (s.scaleLessOne+1)*scale - 1}
}

func (p *problem[K]) fingerprint(keys []K) *fingerprint {
	pieces := make([]fingerprint, workers.Pieces(p.N(), grain))
	split := p.Work == Split
	_ = p.eachRun(func(r run) error {
		f, multiset := &pieces[r.piece], uint64(0)
		for j := r.lo; j < r.hi; j++ {
			k := keys[r.index(j)]
			hash := sorttest.Mix(sorttest.Bits(k) + uint64(r.slice)*golden)
			multiset += hash
			one := sequence{hash, golden - 1}
			switch {
			case split:
				f.ties[bucket(k)].extend(one)
			case k == 0:
				f.ties[0].extend(one)
			case k != k: //nolint:gocritic // the test for NaN in generic code
				f.ties[1].extend(one)
			}
		}
		f.multiset += multiset
		return nil
	})
	whole := new(fingerprint)
	for i := range pieces {
		whole.multiset += pieces[i].multiset
		for class, tail := range &pieces[i].ties {
			whole.ties[class].extend(tail)
		}
	}
	return whole
}

func (p *problem[K]) checkOffsets() error {
	want := make([]int, 1<<splitBits+1)
	for b := range want {
		want[b] = sort.Search(p.N(), func(i int) bool { return bucket(p.keys[i]) >= b })
	}
	if !slices.Equal(p.offsets, want) {
		return errors.New("the offsets are not where the buckets start")
	}
	return nil
}

// origin returns the index in the input that result number i of r's slice claims
// to come from, or -1 if that is not in the slice.
func (p *problem[K]) origin(r run, i int) int {
	var claim int
	switch {
	case p.Work != WidePairs:
		claim = int(p.values[i])
	case p.wideValues[i] == widen(uint32(p.wideValues[i])):
		claim = int(uint32(p.wideValues[i]))
	default:
		return -1
	}
	if p.writesIndices() && !p.segmented() {
		claim = r.index(claim)
	}
	if claim < r.first || claim > r.index(r.length-1) || r.stride > 1 && claim%r.stride != r.first {
		return -1
	}
	return claim
}

// precedes is the order of a stable sort, on indices of the input.
func (p *problem[K]) precedes(a, b int) bool {
	order := cmp.Compare(p.input[a], p.input[b])
	if order == 0 && p.second != nil {
		order = cmp.Compare(p.second[a], p.second[b])
	}
	if p.Work == TopK {
		order = -order
	}
	return order < 0 || order == 0 && a < b
}

// checkPairs compares hashes of the pairs with those of the input, which takes no
// random access.
func (p *problem[K]) checkPairs() error {
	hash := func(k K, index int) uint64 { return sorttest.Mix(sorttest.Bits(k) + sorttest.Mix(uint64(index))) }
	var difference atomic.Uint64
	err := p.eachRun(func(r run) error {
		previous, sum := -1, uint64(0)
		for j := max(r.lo-1, 0); j < r.hi; j++ {
			i := r.index(j)
			origin := p.origin(r, i)
			switch {
			case origin < 0:
				return fmt.Errorf("value %d is not from its slice", i)
			case previous >= 0 && cmp.Or(cmp.Compare(p.keys[i-r.stride], p.keys[i]), previous-origin) >= 0:
				return fmt.Errorf("element %d is key %d (%v), after key %d (%v)", i, origin, p.keys[i], previous, p.keys[i-r.stride])
			case j >= r.lo:
				sum += hash(p.keys[i], origin) - hash(p.input[i], i)
			}
			previous = origin
		}
		difference.Add(sum)
		return nil
	})
	if err == nil && difference.Load() != 0 {
		return errors.New("the pairs are in order, but are not those of the input")
	}
	return err
}

// checkIndices needs no count: origins that strictly ascend are all different.
func (p *problem[K]) checkIndices(r run) error {
	previous := -1
	for j := max(r.lo-1, 0); j < r.hi; j++ {
		i := r.index(j)
		origin := p.origin(r, i)
		switch {
		case origin < 0:
			return fmt.Errorf("value %d is not from its slice", i)
		case previous >= 0 && !p.precedes(previous, origin):
			return fmt.Errorf("element %d is key %d (%v), after key %d (%v)", i, origin, p.input[origin], previous, p.input[previous])
		}
		previous = origin
	}
	return nil
}

// checkTop checks a whole slice when it is given the slice's first run.
func (p *problem[K]) checkTop(r run) error {
	if r.lo > 0 {
		return nil
	}
	top := r
	if p.Layout != Columns {
		top.first = r.slice * topCount
	}
	last := -1
	for j := range topCount {
		origin := p.origin(r, top.index(j))
		if origin < 0 || last >= 0 && !p.precedes(last, origin) {
			return fmt.Errorf("index %d of slice %d is out of range or of order", j, r.slice)
		}
		last = origin
	}
	ahead := 0
	for j := range r.length {
		if p.precedes(r.index(j), last) {
			ahead++
		}
	}
	if ahead != topCount-1 {
		return fmt.Errorf("the last index of slice %d has %d keys ahead of it", r.slice, ahead)
	}
	return nil
}
