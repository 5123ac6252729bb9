package plan

// arrays are the buffers of keys and their values. Either may be None.
type arrays struct{ keys, values BufferID }

// scratchLike returns scratch buffers of the same sizes as a.
func (b *builder) scratchLike(a arrays) arrays {
	return arrays{b.buffer(Scratch, b.words(a.keys)), b.buffer(Scratch, b.words(a.values))}
}

func (b *builder) words(id BufferID) int { return b.Buffers[id].Words }

// alternation returns the arrays that hold the data after that many passes,
// when each pass moves it between home and spare.
func alternation(home, spare arrays, passes int) arrays {
	if passes%2 == 0 {
		return home
	}
	return spare
}
