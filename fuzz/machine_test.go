package fuzz

import (
	"cmp"
	"errors"
	"fmt"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/cpu"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
	"github.com/lanesort/lanesort/proptest"
	"github.com/lanesort/lanesort/simt"
)

// A machine is a simulated device and its tuning.
type machine simt.Config

func (m machine) GoString() string {
	return fmt.Sprintf("%+v", simt.Config(m))
}

var machines = rapid.Custom(func(t *rapid.T) machine {
	m := machine{
		SubgroupWidth: draw.From(t, "width", 32, 4, 8, 16, 64, 128),
		Schedule:      draw.Below(t, "schedule", simt.Starving+1),
		Seed:          uint64(draw.Below(t, "seed", 256)),
		Limits:        draw.From(t, "preset", simt.Presets()...),
		Tuning:        drawTuning(t),
	}
	if draw.Below(t, "quirky", 4) == 3 {
		m.Quirk = 1 + draw.Below(t, "quirk", simt.InterleavedLanes)
	}
	if m.Quirk == simt.MisreportedWidth {
		m.SubgroupWidth = min(m.SubgroupWidth, 64)
	}
	// Most devices report the width that runs, or a range around it.
	l := &m.Limits
	switch draw.Below(t, "reported widths", 4) {
	case 0, 1:
		l.SubgroupMin, l.SubgroupMax = 0, 0
	case 2:
		l.SubgroupMin, l.SubgroupMax = max(m.SubgroupWidth/2, 4), min(m.SubgroupWidth*2, 128)
	}
	l.DispatchGroups = draw.From(t, "dispatch limit", l.DispatchGroups, 1, 2, 7)
	l.BindingAlign = draw.From(t, "alignment", l.BindingAlign, 4)
	switch draw.Below(t, "scarcity", 16) {
	case 12, 13:
		l.BindingBytes = draw.From[int64](t, "binding limit", 64<<10, 16<<10)
	case 14:
		m.MaxDeviceBytes = draw.From[int64](t, "memory budget", 256<<10, 64<<10)
	case 15:
		l.WorkgroupBytes, l.WorkgroupSize = draw.From(t, "workgroup memory", 12<<10, 8<<10), draw.From(t, "workgroup limit", 128, 64)
	}
	return m
})

// drawTuning favours small tiles, so that a few thousand keys span many. Some
// values are ones that must be refused.
func drawTuning(t *rapid.T) lanesort.Tuning {
	if draw.Below(t, "tuned", 4) == 0 {
		return lanesort.Tuning{}
	}
	return lanesort.Tuning{
		Algorithm:     draw.Below(t, "algorithm", lanesort.Hybrid+1),
		Ranking:       draw.Below(t, "ranking", lanesort.Atomic+1),
		WorkgroupSize: draw.From(t, "workgroup size", 0, 0, 0, 0, 256, 256, 256, 256, 128, 128, 64, 32, 512, 384, 1024, 100),
		KeysPerThread: draw.From(t, "keys per thread", 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 4, 4, 7, 8, 15),
		BlockSize:     draw.From(t, "block size", 0, 0, 0, 0, 0, 0, 32, 32, 64, 64, 128, 256, 16, 4, 1, 96),
	}
}

// cases crowd around the edges of the machine's tiles.
func (m machine) cases() *rapid.Generator[proptest.Case] {
	perThread := max(m.Tuning.KeysPerThread, 1)
	longest := 4000
	if m.Tuning.BlockSize > 0 {
		longest = min(longest, 200*m.Tuning.BlockSize) // go test -fuzz gives an input ten seconds
	}
	return proptest.Config{
		MaxLen: longest,
		Edges:  []int{cmp.Or(m.Tuning.WorkgroupSize, 256) * perThread, cmp.Or(m.Tuning.BlockSize, 256) * perThread},
	}.Cases()
}

// mayRefuse reports whether the machine has an excuse for err.
func (m machine) mayRefuse(job *lanesort.Job, err error) bool {
	base := simt.Baseline()
	switch {
	case errors.Is(err, lanesort.ErrTuning):
		return m.Tuning != lanesort.Tuning{} || m.Limits.WorkgroupBytes < base.WorkgroupBytes
	case errors.Is(err, lanesort.ErrTooLarge):
		// Keys are sorted in portions, but the table of buckets must fit whole.
		scarce := m.MaxDeviceBytes != 0 || m.Limits.BindingBytes < base.BindingBytes
		return scarce && job != nil && len(job.Offsets) > 1000
	}
	return false
}

// differential returns the CPU with the machine as a peer, unless it refuses its tuning.
func (m machine) differential(t *rapid.T) *differential {
	p := &differential{Sorter: cpu.New(cpu.Config{Workers: 1})}
	t.Cleanup(func() {
		if err := p.Close(); err != nil {
			t.Error(err)
		}
	})
	s, err := simt.New(simt.Config(m))
	switch {
	case err == nil:
		p.peers = append(p.peers, peer{s, m.mayRefuse})
	case !m.mayRefuse(nil, err):
		t.Fatal(err)
	}
	return p
}
