package measure

import (
	"context"
	"fmt"

	"github.com/lanesort/lanesort/job"
)

// maxStandardKeys is as far as slices.Sort is run unasked; there it takes a second.
const maxStandardKeys = 10_000_000

// peers returns the rows of which the fastest is r's peer, where no Harness is.
func (r Row) peers() []Row {
	at := func(place Place, work Work) Row {
		peer := r
		if peer.Place, peer.Work = place, work; work != TopK {
			peer.K = 0
		}
		return peer
	}
	switch {
	case r.Work == TopK || r.Work == LowPerm:
		return []Row{at(r.Place, Perm)}
	case r.Place == Auto:
		return []Row{at(CPU, r.Work), at(GPU, r.Work)}
	case r.Type.half():
		r.Type = "f32"
		return []Row{r}
	case (r.Place == CPU || r.Place == OneCore) && r.hasStandard() && r.Slices == 1 && r.N() <= maxStandardKeys:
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
			best.Peer, best.PeerSeconds = peer.nameBeside(row), seconds
		}
	}
	return best, nil
}

// nameBeside names r by what sets it apart from the row whose peer it is.
func (r Row) nameBeside(row Row) string {
	switch {
	case r.Work != row.Work:
		return string(r.Work)
	case r.Type != row.Type:
		return string(r.Type)
	case r.Place == Standard && r.Type == UUID:
		return "slices.SortFunc"
	case r.Place == Standard:
		return "slices.Sort"
	}
	return string(r.Place)
}
