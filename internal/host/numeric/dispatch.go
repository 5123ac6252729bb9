package numeric

import (
	"math/bits"

	"github.com/lanesort/lanesort/internal/host/simd"
	"github.com/lanesort/lanesort/internal/keybits"
)

// sort leaves the rows of p at home and, unless the sort has been stopped, in order.
func (s *sorter[W]) sort(p *part[W]) {
	var right part[W]
	for p.n > s.leaf && p.lo != p.hi {
		if !s.spend(p.n) {
			s.bringHome(p)
			return
		}
		switch next := s.choose(p); next.method {
		case byPivot:
			s.partition(p, &right, s.view, next.pivot)
			s.sort(&right)
		case byDigit:
			s.sortByRadix(p)
			return
		case byProxy:
			s.sortByProxy(p)
			return
		case byNarrowing:
			s.sortByNarrowing(p)
			return
		case byCounting:
			s.sortByCounting(p)
			return
		case byPlacing:
			s.sortByPlacing(p)
			return
		case byHashing:
			if s.sortByHashing(p, next.slots, next.vacant) {
				return
			}
			p.distinct = true
		case notAtAll:
		}
	}
	s.sortLeaf(p)
}

// sortUnsigned sorts words that another sort has made, given as many spare ones, and what is known of them.
func sortUnsigned[W keybits.Word](words, spare []W, proxies []uint32, p part[W]) {
	s := sorter[W]{home: simd.KeysOnly(words), spare: simd.KeysOnly(spare), view: simd.View[W]{Mask: ^W(0)}, proxies: proxies}
	if s.tuning, p.n, p.src = tuningFor[W](true, false), len(words), atHome; !p.measured {
		s.measure(&p)
	}
	s.sort(&p)
}

// method is a way to go on with a part.
type method int

const (
	byPivot method = iota
	byDigit
	byProxy
	byNarrowing
	byCounting
	byPlacing
	byHashing
	notAtAll // its keys all tie
)

type choice[W keybits.Word] struct {
	method method
	pivot  W
	// slots and vacant are for a hash table.
	slots, vacant int
}

// byBounds returns the method that the bounds of p allow, or byPivot if they allow no short cut.
func (s *sorter[W]) byBounds(p *part[W]) method {
	switch span := p.hi - p.lo; {
	case span == 0:
		return notAtAll
	case s.fewPartitions(p, span):
		return byPivot
	case s.countable(p, span):
		return byCounting
	case s.placeable(p, span):
		return byPlacing
	case s.dense(p):
		return byDigit
	case s.suitsNarrowing(p, span):
		return byNarrowing
	case s.suitsProxies(p):
		return byProxy
	}
	return byPivot
}

// fewPartitions reports whether a few would leave each common value of p in a part of its own.
// Counting those is slow, as each count waits for the one before.
func (s *sorter[W]) fewPartitions(p *part[W], span W) bool {
	longParts, crowded := p.n/(SmallLimit/2), min(s.fewestCounters, crowdedValues)
	if uint64(span) < uint64(p.n) { // a counter for each row would take as long as eight more partitions
		crowded <<= 8 * uint64(span) / uint64(p.n)
	}
	return uint64(span>>s.lowestBit()) < uint64(min(s.fewestCounters, longParts)) || p.repeats > 0 && p.n/p.repeats < min(crowded, longParts)
}

// choose samples p, and may tighten its bounds. Keys are partitioned until a part has a
// short range or few values, or spreads over the buckets of a radix pass where that is worth
// several partitions. A key that repeats ends in a part of its own.
func (s *sorter[W]) choose(p *part[W]) choice[W] {
	if p.n >= s.sampled {
		return s.chooseBySample(p)
	}
	if how := s.byBounds(p); how != byPivot {
		return choice[W]{method: how}
	}
	median, tied := ninther(s.keys(p), s.view)
	radix := p.n >= s.radix && !tied
	if radix && !p.measured || tied {
		s.measure(p)
	}
	switch {
	case p.lo == p.hi:
		return choice[W]{method: notAtAll}
	case radix:
		return choice[W]{method: byDigit}
	}
	return choice[W]{pivot: p.pivotNear(median)}
}

func (s *sorter[W]) chooseBySample(p *part[W]) choice[W] {
	var sample []W
	switch {
	case p.n >= 1<<16:
		sample = make([]W, 256)
	case p.n >= 1<<13:
		sample = make([]W, 64)
	default:
		sample = make([]W, 32)
	}
	sortedSample(sample, s.keys(p), s.view)
	radix, common := p.n >= s.radix && p.n <= s.radixMax, commonValues(sample)
	p.repeats = p.n / common
	if how := s.byBounds(p); how != byPivot {
		return choice[W]{method: how}
	}

	// Measuring takes a pass, so only if the sample promises that it will gain something.
	promised := *p
	promised.lo, promised.hi = sample[0], sample[len(sample)-1]
	loose := !p.measured && promised.hi-promised.lo < (p.hi-p.lo)/2
	if promised.lo == promised.hi || loose && (radix || s.byBounds(&promised) != byPivot) {
		if s.measure(p); s.byBounds(p) != byPivot {
			return choice[W]{method: s.byBounds(p)}
		}
	}
	if p.n >= s.hashed && !p.distinct && common >= s.fewestHashed {
		if slots, vacant := s.tableFor(p, estimateValues(sample)); slots > 0 {
			return choice[W]{method: byHashing, slots: slots, vacant: vacant}
		}
	}
	if radix && s.spreads(sample, p) {
		return choice[W]{method: byDigit}
	}
	return choice[W]{pivot: p.pivotNear(middle(sample))}
}

func bitLen[W keybits.Word](x W) int { return bits.Len64(uint64(x)) }
