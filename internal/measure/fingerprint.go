package measure

import (
	"math"

	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/internal/workers"
)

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
			hash := sorttest.Mix(p.bits(k) + uint64(r.slice)*golden)
			multiset += hash
			one := sequence{hash, golden - 1}
			switch {
			case split:
				f.ties[p.bucket(k)].extend(one)
			case p.value == nil:
			case p.value(k) == 0:
				f.ties[0].extend(one)
			case math.IsNaN(p.value(k)):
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
