package proptest

import (
	"cmp"
	"sort"
)

// Oracle returns the indices 0 to n-1 in the one order that a stable sort may
// give them: by compare, and then by index.
func Oracle(n int, compare func(i, j int) int) []int {
	perm := count(n)
	sort.Slice(perm, func(a, b int) bool {
		if order := compare(perm[a], perm[b]); order != 0 {
			return order < 0
		}
		return perm[a] < perm[b]
	})
	return perm
}

// compare orders two rows as the call must.
func (t *instance) compare(i, j int) int {
	for c := range t.columns {
		if order := t.compareColumn(&t.columns[c], i, j); order != 0 {
			return order
		}
	}
	return 0
}

func (t *instance) compareColumn(col *column, i, j int) int {
	if col.valid != nil && (!col.valid[i] || !col.valid[j]) {
		return falseFirst(col.valid[i] != col.nullsLast, col.valid[j] != col.nullsLast)
	}
	first, last := t.nanFirst, t.nanLast
	if col.nanFirst || col.nanLast {
		first, last = col.nanFirst, col.nanLast
	}
	if (first || last) && (col.keys.isNaN(i) || col.keys.isNaN(j)) {
		return falseFirst(col.keys.isNaN(i) == last, col.keys.isNaN(j) == last)
	}
	if t.descending != col.descending {
		i, j = j, i
	}
	if bits := cmp.Or(col.bits, t.bits); bits != nil {
		a, b := bits.of(col.keys.word(i)), bits.of(col.keys.word(j))
		return falseFirst(a > b, b > a)
	}
	return col.keys.compare(i, j)
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// sortedSlices returns each slice's members, and their positions in it in sorted order.
func (t *instance) sortedSlices() (members, positions [][]int) {
	members = t.members()
	return members, mapped(members, func(slice []int) []int {
		return Oracle(len(slice), func(i, j int) int { return t.compare(slice[i], slice[j]) })
	})
}

// wantSources returns the flat index of the element that a sort leaves at each place.
func (t *instance) wantSources() []int {
	sources := count(t.n)
	members, positions := t.sortedSlices()
	for s, slice := range members {
		for i, place := range slice {
			sources[place] = slice[positions[s][i]]
		}
	}
	return sources
}

// wantIndices returns what Perm, TopK or their like for tables must write.
func (t *instance) wantIndices() []int {
	if t.offsets != nil {
		sources := t.wantSources()
		if t.op&selects == 0 {
			return sources
		}
		var top []int
		for _, slice := range t.members() {
			top = append(top, picked(sources, slice[:min(t.k, len(slice))])...)
		}
		return top
	}
	result := t.division
	if t.op&selects != 0 {
		result = result.cut(t.k)
	}
	indices := make([]int, result.n)
	_, positions := t.sortedSlices()
	for s, places := range result.members() {
		for i, place := range places {
			indices[place] = positions[s][i]
		}
	}
	return indices
}
