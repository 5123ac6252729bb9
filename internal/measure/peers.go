package measure

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort/job"
)

// maxStandardKeys is as far as slices.Sort is run unasked; there it takes a second.
const maxStandardKeys = 10_000_000

// peers returns the rows of which the fastest is r's peer, where CUB is not.
func (r Row) peers() []Row {
	at := func(place Place, work Work) Row {
		r.Place, r.Work = place, work
		return r
	}
	switch {
	case r.Work == TopK || r.Work == LowPerm:
		return []Row{at(r.Place, Perm)}
	case r.Place == Auto:
		return []Row{at(CPU, r.Work), at(GPU, r.Work)}
	case (r.Place == CPU || r.Place == OneCore) && r.Work == Keys && r.Slices == 1 && r.N() <= maxStandardKeys:
		return []Row{at(Standard, Keys)}
	}
	return nil
}

func (b *Bench) peer(ctx context.Context, row Row) (best Result, err error) {
	for _, peer := range row.peers() {
		if _, known := b.untuned[peer]; !known {
			if err := b.run(ctx, peer, []job.Tuning{{}}, func(r Result) { best.Wrong += r.Wrong }); err != nil {
				return best, err
			}
			if best.Wrong != "" {
				return best, fmt.Errorf("%s: %s", peer, best.Wrong)
			}
		}
		if seconds := b.untuned[peer]; seconds != 0 && (best.Peer == "" || seconds < best.PeerSeconds) {
			best.Peer, best.PeerSeconds = string(peer.Place), seconds
			if peer.Work != row.Work {
				best.Peer = string(peer.Work)
			} else if peer.Place == Standard {
				best.Peer = "slices.Sort"
			}
		}
	}
	return best, nil
}
