package webgpu

import "github.com/lanesort/lanesort/internal/workers"

// An undoLog keeps the host words that a download overwrites. Half of a sorted
// result and half of the input are not a permutation, so a download that fails
// part-way must put them back.
type undoLog struct {
	kept workers.Buffer[uint32]
	used int
}

func newUndoLog(words int) undoLog {
	return undoLog{kept: workers.Borrow[uint32](workers.Default(), words)}
}

// next returns room for the old words of the next part, or nil past the end of the log.
func (u *undoLog) next(words int) []uint32 {
	if u.used == len(u.kept.Words) {
		return nil
	}
	u.used += words
	return u.kept.Words[u.used-words : u.used]
}

// restore takes the parts in the order that next was called for them.
func (u *undoLog) restore(parts []part) {
	kept := u.kept.Words[:u.used]
	for _, p := range parts {
		kept = kept[copy(p.host, kept):]
	}
}

func (u *undoLog) release() {
	u.kept.Release()
	*u = undoLog{}
}
