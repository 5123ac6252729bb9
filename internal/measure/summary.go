package measure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/lanesort/lanesort/internal/sorttest"
	"github.com/lanesort/lanesort/job"
)

// The classes of keys that a Summary keeps apart, since even and presorted keys
// would flatter the mean.
const (
	Skewed    = "skewed"
	Even      = "even"
	Presorted = "presorted"
)

// Class says whether the row's keys are Even, Presorted or else Skewed. Random
// bits are skewed when they are read as floats.
func (r Row) Class() string {
	switch kind := r.Distribution.Kind(); {
	case kind == sorttest.Unit || kind == sorttest.Normal || kind == sorttest.Uniform && !r.Type.float():
		return Even
	case slices.Contains(sorttest.Patterns, kind):
		return Presorted
	}
	return Skewed
}

// A Group is the rows that one Summary covers.
type Group struct {
	Class  string
	Place  Place
	Shape  string // such as "32-bit pairs"
	Tuning job.Tuning
}

// Group returns the group of a result. Only flat keys and pairs of Go numbers that
// were timed beside a peer have one.
func (r Result) Group() (group Group, ok bool) {
	row := r.Row
	shape := fmt.Sprint("32-bit ", row.Work)
	if row.Type.bytes() == 8 {
		shape = "64-bit keys and pairs"
	}
	ok = (row.Work == Keys || row.Work == Pairs) && row.Slices == 1 && slices.Contains(Types, row.Type) && r.Seconds > 0 && r.PeerSeconds > 0
	return Group{row.Class(), row.Place, shape, r.Asked}, ok
}

// A Summary has the speeds of a Group: the peer's time over ours.
type Summary struct {
	Group
	Rows  int
	Mean  float64 // geometric
	Worst Result
	// AloneMean compares latencies, and is zero without them.
	AloneMean float64
}

// Summarize returns a Summary for each group, skewed keys first.
func Summarize(results []Result) (summaries []Summary) {
	for _, r := range results {
		group, ok := r.Group()
		if !ok {
			continue
		}
		at := slices.IndexFunc(summaries, func(s Summary) bool { return s.Group == group })
		if at < 0 {
			at, summaries = len(summaries), append(summaries, Summary{Group: group, Mean: 1, AloneMean: 1, Worst: r})
		}
		s := &summaries[at]
		s.Rows++
		include := func(mean *float64, speed float64) {
			*mean = math.Pow(*mean, 1-1/float64(s.Rows)) * math.Pow(speed, 1/float64(s.Rows))
		}
		include(&s.Mean, r.Speed())
		include(&s.AloneMean, r.PeerLatency/cmp.Or(r.Latency, 1))
		if r.Speed() < s.Worst.Speed() {
			s.Worst = r
		}
	}
	classes := []string{Skewed, Even, Presorted}
	slices.SortStableFunc(summaries, func(a, b Summary) int {
		return cmp.Or(slices.Index(classes, a.Class)-slices.Index(classes, b.Class), cmp.Compare(a.Shape, b.Shape))
	})
	return summaries
}
