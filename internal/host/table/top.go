package table

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/lanesort/lanesort/internal/host/permute"
	"github.com/lanesort/lanesort/internal/host/words"
	"github.com/lanesort/lanesort/internal/layout"
	"github.com/lanesort/lanesort/job"
)

// top finds the first K rows of each slice. The K-th by the first part is a bar: the rows before
// it are candidates, and those that tie with it go on to the next part. Only the candidates are sorted.
func top[V permute.Index](s *step, parts []Column, j job.Job) error {
	all, err := slicesOf[V](s, j.Layout)
	if err != nil {
		return err
	}
	x := selection[V]{groups: all, k: min(j.K, s.rows()), parts: len(parts)}
	for i := 0; i < len(parts) && x.crowded(); i++ {
		if err := x.narrow(s, parts[i:i+1]); err != nil {
			return err
		}
	}
	candidates, err := x.candidates(s)
	if err != nil {
		return err
	}
	order, err := sortGroups(s, parts, candidates, false)
	if err != nil {
		return err
	}
	n := 0
	err = s.inOrder(len(all.offsets)-1, func(lo, hi int) {
		for g := lo; g < hi; g++ {
			n += copy(order[n:], order[candidates.offsets[g]:][:min(j.K, all.offsets[g+1]-all.offsets[g])])
		}
	})
	if err != nil {
		return err
	}
	return report(s, &j, order[:n])
}

// A selection holds, for each slice, the rows that tie with its bar on the parts so far.
type selection[V permute.Index] struct {
	groups[V]
	k, parts int
	// ahead holds, for each of those parts, the rows that came before the bar.
	ahead []groups[V]
}

// fixedCost is that of a selection, in rows that it would keep.
const fixedCost = 16

// crowded reports whether the rows that tie are too many to sort.
func (x *selection[V]) crowded() bool {
	kept := job.OpTopK.Results(job.Layout{Segments: x.offsets}, 0, x.k+fixedCost)
	return x.offsets[len(x.offsets)-1]-x.offsets[0] > 2*kept
}

// narrow compares the rows that tie by one more part. What outlasts it comes from outer.
func (x *selection[V]) narrow(outer *step, part []Column) error {
	s := &step{Table: outer.Table}
	defer s.arena.Release()
	keys, err := keysOf(s, part, x.rows, false)
	if err != nil {
		return err
	}
	n, segments := len(x.rows), job.Layout{Segments: x.offsets}
	if x.rows == nil {
		n = s.rows()
	}
	// A few more than k often hold all that tie with the bar, which spares a second pass.
	more := x.k + x.k/8 + fixedCost
	best := lend[V](s, job.OpTopK.Results(segments, n, more))
	if err := keys.run(s, job.Job{Op: job.OpTopK, Values: words.Of(best), Layout: x.layout(n), K: more}); err != nil {
		return err
	}

	count := len(x.offsets) - 1
	ahead := groups[V]{lend[V](outer, len(best))[:0], append(lend[int](outer, count+1)[:0], 0)}
	tied := groups[V]{[]V{}, append(lend[int](outer, count+1)[:0], 0)}
	for g, unpolled := 0, 0; g < count; g++ {
		start, end := x.offsets[g], x.offsets[g+1]
		if unpolled += 1 + end - start; unpolled > layout.BatchKeys {
			if unpolled = 0; s.Context.Err() != nil {
				return s.Context.Err()
			}
		}
		if first := best[:min(more, end-start)]; len(first) > 0 {
			bar := first[min(x.k, len(first))-1]
			before := sort.Search(len(first), func(i int) bool { return compareRows(keys, first[i], bar) >= 0 })
			after := sort.Search(len(first), func(i int) bool { return compareRows(keys, first[i], bar) > 0 })
			ahead.rows, best = append(ahead.rows, first[:before]...), best[len(first):]
			if tied.rows = append(tied.rows, first[before:after]...); after == more {
				if tied.rows, err = appendTies(s, tied.rows, keys, int(first[after-1]), end); err != nil {
					return err
				}
			}
		}
		ahead.offsets, tied.offsets = append(ahead.offsets, len(ahead.rows)), append(tied.offsets, len(tied.rows))
	}
	if x.rows != nil {
		for _, rows := range [][]V{ahead.rows, tied.rows} {
			if err := permute.Gather(s.Context, s.Pool, rows, x.rows, rows); err != nil {
				return err
			}
		}
	}
	x.groups, x.ahead = tied, append(x.ahead, ahead)
	return nil
}

// appendTies appends the rows after last and before end whose one key ties with its.
func appendTies[V permute.Index](s *step, ties []V, k keys, last, end int) ([]V, error) {
	var ordered [512]uint64
	var bar [1]uint64
	if len(k.numbers) > 0 {
		words.OrderedBits(bar[:], &k.numbers[0], last)
	}
	for at := last + 1; at < end; at += len(ordered) {
		if (at-last-1)%layout.BatchKeys == layout.BatchKeys-len(ordered) && s.Context.Err() != nil {
			return nil, s.Context.Err()
		}
		n := min(len(ordered), end-at)
		if cap(ties)-len(ties) < n {
			ties = slices.Grow(ties, max(n, len(ties)))
		}
		if len(k.numbers) == 0 {
			for i, text := range k.texts[at:][:n] {
				if text == k.texts[last] {
					ties = append(ties, V(at+i))
				}
			}
			continue
		}
		words.OrderedBits(ordered[:n], &k.numbers[0], at)
		ties = ties[:len(ties)+findEqual(ties[len(ties):][:n], ordered[:n], bar[0], at)]
	}
	return ties, nil
}

// findEqual lists the places of the words that equal bar, counting from first, with no branch on any.
func findEqual[V permute.Index](places []V, ordered []uint64, bar uint64, first int) (n int) {
	for i, word := range ordered {
		places[n] = V(first + i)
		if word == bar {
			n++
		}
	}
	return n
}

// compareRows orders two rows by their one key.
func compareRows[V permute.Index](k keys, a, b V) int {
	switch {
	case len(k.numbers) > 0:
		var ordered [2]uint64
		words.OrderedBitsAt(ordered[:], &k.numbers[0], []V{a, b}, 0, 1)
		return cmp.Compare(ordered[0], ordered[1])
	case k.descending:
		a, b = b, a
	}
	return strings.Compare(k.texts[a], k.texts[b])
}

// candidates returns rows among which are the first k of each slice. Those that tie keep their order.
func (x *selection[V]) candidates(s *step) (groups[V], error) {
	if len(x.ahead) == 0 {
		return x.groups, nil
	}
	most, n := len(x.rows), len(x.rows)
	if len(x.ahead) == x.parts { // they tie on everything
		most = x.k
	}
	for _, g := range x.ahead {
		n += len(g.rows)
	}
	all := groups[V]{lend[V](s, n)[:0], append(lend[int](s, len(x.offsets))[:0], 0)}
	err := s.inOrder(len(x.offsets)-1, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for _, g := range x.ahead {
				all.rows = append(all.rows, g.rows[g.offsets[i]:g.offsets[i+1]]...)
			}
			all.rows = append(all.rows, x.rows[x.offsets[i]:][:min(most, x.offsets[i+1]-x.offsets[i])]...)
			all.offsets = append(all.offsets, len(all.rows))
		}
	})
	return all, err
}
