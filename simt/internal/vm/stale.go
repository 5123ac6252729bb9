package vm

// WGSL's atomics are relaxed, and no barrier reaches beyond a workgroup. So a load
// may miss what another workgroup has stored, even after it has seen a later store
// to another word. It may only not go back on what its own workgroup has seen.

// A revision is the last change of an atomic in storage, within one dispatch.
type revision struct {
	number int
	before uint32
}

// noteWrite follows an atomic write, which always finds the latest value.
func (g *workgroup) noteWrite(word *uint32, old uint32) {
	latest := g.revisions[word]
	if *word != old {
		latest = revision{latest.number + 1, old}
		g.revisions[word] = latest
	}
	g.seen[word] = latest.number
}

// loadStale returns, half of the time that it may, the value before the last change.
func (g *workgroup) loadStale(word *uint32) uint32 {
	latest, changed := g.revisions[word]
	if changed && g.seen[word] < latest.number {
		if g.random.IntN(2) == 0 {
			return latest.before
		}
		g.seen[word] = latest.number
	}
	return *word
}
