package plan

import (
	"cmp"
	"math"

	"github.com/lanesort/lanesort/internal/device/kernels"
)

const (
	// With smaller groups, the two sorts of a selection cost more than one of all the keys.
	smallestGroup = 4
	// One thread reads a whole group, so larger ones would leave a device idle.
	largestGroup = 256
	// Up to this size of group, to sort the candidates costs more than to read every key again.
	// It is worked out from the speeds of the two, and not measured.
	largestGroupForBar = 32
)

// A selection is what the steps of one top-k share.
type selection struct {
	*builder
	data   arrays
	params kernels.TopParams
	idle   BufferID // the spare of both sorts
	deals  BufferID // for slices of uneven length; see deal_row.wgsl
}

// topK deals each slice out to groups, sorts the groups' minima, and then sorts the
// members of the first k groups. With groups of √(length/k) keys, each sort has
// √(length·k) indices, whatever the data.
func (b *builder) topK(data arrays) error {
	results := b.words(data.values)
	if results == 0 {
		return nil
	}
	keys := b.slicing()
	s := &selection{builder: b, data: data, idle: data.values}
	s.params = kernels.TopParams{Length: keys.longest, Stride: keys.stride, Slices: keys.count, K: min(b.shape.K, b.shape.N), Hand: 1}
	if !b.shape.KeysExpendable {
		s.idle = b.buffer(Scratch, 1)
	}
	list := s.listEven
	switch keys.kind {
	case kernels.Ragged:
		list = s.listRagged
	case kernels.Counted:
		list = s.listCounted
	}
	candidates, err := list(keys)
	if err == nil {
		err = b.sortSlices(candidates)
	}
	if err == nil {
		s.writeResults(candidates, results)
	}
	return err
}

// groupSize returns how many keys of such a slice share a group: 1 if it is too short to deal.
func (s *selection) groupSize(length int) int {
	if size := min(int(math.Sqrt(float64(length/s.params.K))), largestGroup); size >= smallestGroup {
		return size
	}
	return 1
}

// indices returns a sorting of a new list of indices.
func (s *selection) indices(slices slicing) sorting {
	words := slices.count * slices.longest
	if slices.kind == kernels.Ragged {
		words = slices.segments[slices.count]
	}
	list := sorting{slices: slices, elements: s.elements(), idle: s.idle, data: arrays{s.data.keys, s.buffer(Scratch, words)}}
	list.elements.Indirect = true
	return list
}

// listEven lists the candidates of slices of one length.
func (s *selection) listEven(keys slicing) (sorting, error) {
	size := s.groupSize(keys.longest)
	if size == 1 {
		all := s.indices(keys)
		all.elements.Indirect, all.elements.Numbered = s.elements().Indirect, true
		return all, nil
	}
	if s.startOnWords() {
		s.params.Hand = 2
	}
	s.params.GroupSize = s.wholeHands(size)
	s.params.Groups = keys.longest / s.params.GroupSize
	members := denseSlices(keys.count, s.memberCount())
	block, err := s.chooseBlock(s.comparisonAlgorithm(s.elements()), sorting{slices: members, elements: s.elements()})
	switch {
	case keys.kind != kernels.Dense || err != nil || 2*members.longest <= block.Tile(): // survivors cannot share a tile
		return s.listMembers(denseSlices(keys.count, s.params.Groups), members)
	case size > largestGroupForBar || members.longest <= block.Tile():
		return s.listSurvivors(kernels.TopSurvivors{Members: true}, members.longest)
	}
	s.dealFewGroups()
	if s.startOnWords() {
		return s.listSurvivors(kernels.TopSurvivors{WholeWords: true}, ceilDiv(keys.longest, 2))
	}
	return s.listSurvivors(kernels.TopSurvivors{}, keys.longest)
}

// memberCount returns how many keys of a slice are in its first k groups, or in none.
func (s *selection) memberCount() int {
	return s.params.Length - (s.params.Groups-s.params.K)*s.params.GroupSize
}

// dealFewGroups deals 2k groups, which leave about 1.4k survivors. Their number is a prime, so
// that keys which repeat a short pattern still spread over all of them.
func (s *selection) dealFewGroups() {
	s.params.Groups = nextPrime(max(2*s.params.K, ceilDiv(s.params.Length, largestGroup)))
	s.params.GroupSize = s.params.Length / s.params.Groups / s.params.Hand * s.params.Hand
}

// wholeHands rounds a group's size to whole hands, and a large one to whole batches of them,
// since a thread reads a batch either way.
func (s *selection) wholeHands(size int) int {
	unit := s.params.Hand
	if size >= 2*kernels.Batch*unit {
		unit *= kernels.Batch
	}
	return (size + unit/2) / unit * unit
}

// startOnWords reports whether the keys are halves, in slices of one length that share no word.
func (s *selection) startOnWords() bool {
	return s.shape.HalfWords && s.deals == None && s.params.Stride == 1 && (s.params.Slices == 1 || s.params.Length%2 == 0)
}

// listRagged deals each segment by its own length.
func (s *selection) listRagged(keys slicing) (sorting, error) {
	var table []uint32
	var row kernels.DealRow
	minima, candidates := []int{0}, []int{0}
	for i, end := range keys.segments[1:] {
		length := end - keys.segments[i]
		if length == 0 {
			continue
		}
		row.Start, row.Groups, row.GroupSize = keys.segments[i], 0, s.groupSize(length)
		if row.GroupSize > 1 {
			row.Groups = length / row.GroupSize
		}
		table = row.Append(table)
		row.FirstMinimum += row.Groups
		row.FirstCandidate += length - max(row.Groups-s.params.K, 0)*row.GroupSize
		row.FirstResult += min(s.params.K, length)
		minima, candidates = append(minima, row.FirstMinimum), append(candidates, row.FirstCandidate)
	}
	s.deals, s.params.Slices = s.table(row.Append(table)), len(minima)-1
	return s.listMembers(raggedSlices(minima), raggedSlices(candidates))
}

// listCounted deals as suits the capacity, and leaves the number of groups to the device.
func (s *selection) listCounted(keys slicing) (sorting, error) {
	size := s.groupSize(keys.longest)
	minima, candidates := keys, keys
	if minima.longest = 0; size > 1 {
		minima.longest, candidates.longest = keys.longest/size, (s.params.K+1)*size-1
	}
	minima.lengths, candidates.lengths = s.buffer(Scratch, 1), s.buffer(Scratch, 1)
	s.deals = s.buffer(Scratch, 2*kernels.DealWords)
	s.dispatch(kernels.TopDeal{}.With(kernels.TopDealArgs{
		CountParams: s.countParams(), K: s.params.K, GroupSize: size,
		CountBuffer: s.count, Deals: s.deals, MinimaCount: minima.lengths, CandidatesCount: candidates.lengths,
	}), 1)
	return s.listMembers(minima, candidates)
}

// sortMinima returns the sorted minima of the groups, or None if there are no groups.
func (s *selection) sortMinima(groups slicing) (BufferID, error) {
	minima := s.indices(groups)
	if minima.data.values == None {
		return None, nil
	}
	if s.startOnWords() {
		s.eachThread(kernels.TopHalfMinima{PlainSize: s.loneSize(), Key: s.inputFormat()}.With(kernels.TopHalfMinimaArgs{
			TopParams: s.params, KeysIn: s.data.keys, Minima: minima.data.values,
		}), s.words(minima.data.values))
	} else {
		s.eachThread(kernels.TopMinima{PlainSize: s.loneSize(), Elements: s.elements(), Uneven: s.deals != None}.With(kernels.TopMinimaArgs{
			TopParams: s.params, KeyWords: s.shape.KeyWords, KeysIn: s.data.keys, Minima: minima.data.values, Deals: s.deals,
		}), s.words(minima.data.values))
	}
	return minima.data.values, s.sortSlices(minima)
}

// listMembers lists those of the first k groups.
func (s *selection) listMembers(groups, members slicing) (sorting, error) {
	minima, err := s.sortMinima(groups)
	candidates := s.indices(members)
	s.eachThread(kernels.TopCandidates{PlainSize: s.loneSize(), Uneven: s.deals != None}.With(kernels.TopCandidatesArgs{
		TopParams: s.params, Minima: cmp.Or(minima, s.deals), Candidates: candidates.data.values, Deals: s.deals,
	}), s.words(candidates.data.values))
	return candidates, err
}

// listSurvivors lists the keys that meet the bar of the k-th minimum, with room for all members
// of k groups. The kernel makes that many reads of each slice.
func (s *selection) listSurvivors(kernel kernels.TopSurvivors, reads int) (sorting, error) {
	count := s.params.Slices
	minima, err := s.sortMinima(denseSlices(count, s.params.Groups))

	room := denseSlices(count, s.memberCount())
	room.kind, room.lengths = kernels.Tallied, s.buffer(Scratch, count+1)
	survivors, workgroups := s.indices(room), s.batchGroups(reads)
	s.fill(Place{Buffer: room.lengths}, count+1, 0, 0)
	kernel.PlainSize, kernel.Elements = s.plainSize(), s.elements()
	s.dispatch(kernel.With(kernels.TopSurvivorsArgs{
		TopParams: s.params, Room: room.longest, Workgroups: workgroups, KeyWords: s.shape.KeyWords,
		KeysIn: s.data.keys, Minima: minima, Survivors: survivors.data.values, Tallies: room.lengths,
	}), count*workgroups)
	return survivors, err
}

// nextPrime returns the least prime from n, which is at least 2.
func nextPrime(n int) int {
	for divisor := 2; divisor*divisor <= n; divisor++ {
		if n%divisor == 0 {
			n, divisor = n+1, 1
		}
	}
	return n
}

func (s *selection) writeResults(candidates sorting, results int) {
	kernel := kernels.TopResults{PlainSize: s.loneSize(), Uneven: s.deals != None}
	args := kernels.TopResultsArgs{
		TopParams: s.params, SortedLength: candidates.slices.longest, SortedStride: candidates.slices.stride, KeyWords: s.shape.KeyWords,
		Sorted: candidates.data.values, Results: s.data.values, Deals: s.deals,
	}
	if s.shape.TopKeys {
		kernel.WritesKeys, kernel.HalfKeys = true, s.shape.HalfWords
		args.KeysIn, args.KeysOut = s.data.keys, s.buffer(TopKeys, s.shape.keyWords(results))
	}
	s.eachThread(kernel.With(args), results)
}
