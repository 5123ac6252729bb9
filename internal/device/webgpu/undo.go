package webgpu

import "github.com/lanesort/lanesort/internal/workers"

// Half of a sorted result and half of the input are not a permutation, so a
// download that fails part-way must put back the host words that it overwrote.

// prepareUndo gives room for those words to each piece that needs it, and returns
// the memory. Nothing can fail after the last chunk has begun to be written.
func (t *transfer) prepareUndo() workers.Buffer[uint32] {
	pieces := t.pieces[:t.chunks[len(t.chunks)-1].firstPiece]
	words := 0
	for i := range pieces {
		if !pieces[i].expendable {
			words += len(pieces[i].host)
		}
	}
	log := workers.Borrow[uint32](workers.Default(), words)
	free := log.Words
	for i := range pieces {
		if p := &pieces[i]; !p.expendable {
			p.old, free = free[:len(p.host)], free[len(p.host):]
		}
	}
	return log
}

// undo restores the pieces that were written, once the copiers have stopped.
func (t *transfer) undo() {
	for i := range t.pieces[:t.chunks[t.copying].firstPiece] {
		copy(t.pieces[i].host, t.pieces[i].old)
	}
}
