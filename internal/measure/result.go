package measure

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/lanesort/lanesort/job"
)

// A Result is a Row measured under one Tuning. Times are in seconds.
type Result struct {
	Row    Row        `json:"row"`
	Device string     `json:"device,omitempty"`
	Tuning job.Tuning `json:"tuning,omitzero"` // on a device, what was chosen; else what was asked for
	Asked  job.Tuning `json:"asked,omitzero"`

	// Seconds is the time of one sort. OnDevice it is one of many in a row, so
	// it is the greater of the device's time and HostSeconds.
	Seconds     float64    `json:"seconds,omitempty"`
	HostSeconds float64    `json:"hostSeconds,omitempty"` // encoding and submitting
	Latency     float64    `json:"latency,omitempty"`     // one sort on an idle device, until the wait ends
	DeviceBytes int64      `json:"deviceBytes,omitempty"` // data and scratch
	Steps       []StepTime `json:"steps,omitempty"`
	// PassSeconds is the time of OneSweep's passes, divided by the digits of a key.
	PassSeconds float64 `json:"passSeconds,omitempty"`

	Peer        string  `json:"peer,omitempty"`
	PeerSeconds float64 `json:"peerSeconds,omitempty"`
	PeerLatency float64 `json:"peerLatency,omitempty"`
	// PageableSeconds is the time of a round trip's peer from ordinary memory.
	PageableSeconds float64 `json:"pageableSeconds,omitempty"`

	Refused string `json:"refused,omitempty"` // why it did not run
	Wrong   string `json:"wrong,omitempty"`   // how the check failed
}

// KeysPerSecond returns the rate of a Result that has a time.
func (r Result) KeysPerSecond() float64 { return float64(r.Row.N()) / r.Seconds }

// Speed returns the peer's time over ours.
func (r Result) Speed() float64 { return r.PeerSeconds / r.Seconds }

// A StepTime is one dispatch of a plan.
type StepTime struct {
	Kernel   string  `json:"kernel"`
	Groups   int     `json:"groups"`
	Indirect bool    `json:"indirect,omitempty"` // the device chose Groups
	Seconds  float64 `json:"seconds"`
}

// FormatSeconds writes a time in a unit that suits it, and zero as nothing.
func FormatSeconds(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case math.Abs(seconds) < 1e-5:
		return fmt.Sprintf("%.2f µs", seconds*1e6)
	case seconds < 1e-3:
		return fmt.Sprintf("%.1f µs", seconds*1e6)
	case seconds < 0.1:
		return fmt.Sprintf("%.2f ms", seconds*1e3)
	case seconds < 1:
		return fmt.Sprintf("%.0f ms", seconds*1e3)
	}
	return fmt.Sprintf("%.2f s", seconds)
}

// FormatTuning is a short form for tables, such as "OneSweep Ballot 512x22".
func FormatTuning(t job.Tuning) string {
	var parts []string
	if t.Algorithm != 0 {
		parts = append(parts, t.Algorithm.String())
	}
	if t.Ranking != 0 {
		parts = append(parts, t.Ranking.String())
	}
	if threads := cmp.Or(t.BlockSize, t.WorkgroupSize); threads != 0 || t.KeysPerThread != 0 {
		parts = append(parts, fmt.Sprintf("%dx%d", threads, t.KeysPerThread))
	}
	return strings.Join(parts, " ")
}
