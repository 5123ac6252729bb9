package measure

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/lanesort/lanesort/internal/device/driver"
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
		if !slices.Equal(driver.BytesOf(p.keys), driver.BytesOf(p.input)) {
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
		err = p.eachRun(func(r run) error {
			_, err := p.checkIndices(r, r)
			return err
		})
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
			if split && p.bucket(after) < p.bucket(before) || !split && p.compare(after, before) < 0 {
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

func (p *problem[K]) bucket(k K) int { return int(p.bits(k) % (1 << splitBits)) }

func (p *problem[K]) checkOffsets() error {
	for b, offset := range p.offsets {
		if want := sort.Search(p.N(), func(i int) bool { return p.bucket(p.keys[i]) >= b }); int(offset) != want {
			return fmt.Errorf("bucket %d starts at %d, but its offset is %d", b, want, offset)
		}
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
	order := p.compare(p.input[a], p.input[b])
	if order == 0 && p.second != nil {
		order = p.compare(p.second[a], p.second[b])
	}
	if p.Work == TopK {
		order = -order
	}
	return order < 0 || order == 0 && a < b
}

// checkPairs compares hashes of the pairs with those of the input, which takes no
// random access.
func (p *problem[K]) checkPairs() error {
	hash := func(k K, index int) uint64 { return sorttest.Mix(p.bits(k) + sorttest.Mix(uint64(index))) }
	var difference atomic.Uint64
	err := p.eachRun(func(r run) error {
		previous, sum := -1, uint64(0)
		for j := max(r.lo-1, 0); j < r.hi; j++ {
			i := r.index(j)
			origin := p.origin(r, i)
			switch {
			case origin < 0:
				return fmt.Errorf("value %d is not from its slice", i)
			case previous >= 0 && cmp.Or(p.compare(p.keys[i-r.stride], p.keys[i]), previous-origin) >= 0:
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

// checkIndices checks that a run of results, for the slice of r, names keys in their
// order, and returns the last. It needs no count: origins that strictly ascend all differ.
func (p *problem[K]) checkIndices(r, results run) (last int, err error) {
	last = -1
	for j := max(results.lo-1, 0); j < results.hi; j++ {
		i := results.index(j)
		origin := p.origin(r, i)
		switch {
		case origin < 0:
			return 0, fmt.Errorf("index %d is not from its slice", i)
		case last >= 0 && !p.precedes(last, origin):
			return 0, fmt.Errorf("index %d names key %d (%v), after key %d (%v)", i, origin, p.input[origin], last, p.input[last])
		case p.topKeys != nil && p.bits(p.topKeys[i]) != p.bits(p.input[origin]):
			return 0, fmt.Errorf("top key %d is %v, but its index names %v", i, p.topKeys[i], p.input[origin])
		}
		last = origin
	}
	return last, nil
}

// checkTop checks a whole slice when it is given the slice's first run.
func (p *problem[K]) checkTop(r run) error {
	if r.lo > 0 || r.length == 0 {
		return nil
	}
	top := r
	if top.hi = min(p.k(), r.length); p.Layout != Columns {
		top.first = p.topStarts[r.slice]
	}
	last, err := p.checkIndices(r, top)
	if err != nil {
		return err
	}
	ahead := 0
	for j := range r.length {
		if p.precedes(r.index(j), last) {
			ahead++
		}
	}
	if ahead != top.hi-1 {
		return fmt.Errorf("the last index of slice %d has %d keys ahead of it", r.slice, ahead)
	}
	return nil
}
