package simt

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/lanesort/lanesort/internal/wgsl"
	"github.com/lanesort/lanesort/simt/internal/vm"
)

var schedules = []Schedule{InOrder, Reversed, Random, Starving}

// Check runs the dispatches at every width that config's Limits allow, which for
// the zero Limits is 4 to 128, and under every schedule, each time from the data
// as it was given. Config's own SubgroupWidth and Schedule play no part. An entry
// point with @subgroup_size runs only at that width.
//
// After each run it calls verify, on the caller's goroutine, with that run's
// results in the bound slices. A nil verify demands the same bits from every run.
// The data is left as it was given.
//
// Check stops at the first [*Fault]. If runs differ, or verify fails, the error
// says at which widths and under which schedules. It wraps verify's first error.
func (m *Module) Check(ctx context.Context, config Config, verify func() error, dispatches ...Dispatch) error {
	configs := config.matrix()
	s, err := m.prepare(configs[0], config.Limits, dispatches)
	if err != nil {
		return err
	}
	if width := wgsl.DemandedWidth(s.programs()); slices.ContainsFunc(configs, func(c Config) bool { return c.SubgroupWidth == width }) {
		configs = slices.DeleteFunc(configs, func(c Config) bool { return c.SubgroupWidth != width })
	}
	var reference memory
	judge := func(run Config, result memory) error {
		if reference == nil {
			reference = result
		}
		return s.compare(run, result, configs[0], reference)
	}
	if verify != nil {
		judge = func(_ Config, result memory) error {
			s.publish(result)
			defer s.publish(s.given)
			return verify()
		}
	}

	var (
		failed []Config
		first  error
	)
	for batch := range slices.Chunk(configs, s.runsAtOnce()) {
		for i, o := range s.runAll(ctx, batch) {
			if o.err != nil {
				return o.err
			}
			if err := judge(batch[i], o.memory); err != nil {
				if failed = append(failed, batch[i]); first == nil {
					first = err
				}
			}
		}
	}
	if first == nil {
		return nil
	}
	if fault, ok := first.(*Fault); ok && verify == nil { //nolint:errorlint // compare made it
		fault.Detail += "; the runs that differ from the latter are those " + describe(failed, configs)
		return fault
	}
	return fmt.Errorf("simt: verify fails %s: %w\n\t%s", describe(failed, configs), first, replay(failed[0].SubgroupWidth, failed[0].Schedule, config.Seed))
}

// matrix returns the filled Config of each run of a check. The first, which the
// others are compared with, is in order at the width nearest to 32.
func (c Config) matrix() []Config {
	c.SubgroupWidth, c.Schedule = 0, InOrder
	usual := c.filled()
	widths := []int{usual.SubgroupWidth}
	for width := minWidth; width <= vm.MaxWidth; width *= 2 {
		reported := width * c.Quirk.exaggeration()
		inRange := c.Limits.SubgroupMax == 0 || c.Limits.SubgroupMin <= reported && reported <= c.Limits.SubgroupMax
		if inRange && reported <= vm.MaxWidth && width != usual.SubgroupWidth {
			widths = append(widths, width)
		}
	}
	var configs []Config
	for _, c.SubgroupWidth = range widths {
		for _, c.Schedule = range schedules {
			configs = append(configs, c.filled())
		}
	}
	return configs
}

func (s *submission) programs() (programs []*wgsl.Program) {
	for _, l := range s.launches {
		programs = append(programs, l.code.Program)
	}
	return programs
}

// runsAtOnce uses every core, unless the data is large.
func (s *submission) runsAtOnce() int {
	const bytesAtOnce = 64 << 20
	return int(max(1, min(int64(runtime.GOMAXPROCS(0)), bytesAtOnce/(s.bytes+1))))
}

func (s *submission) runAll(ctx context.Context, configs []Config) []outcome {
	outcomes := make([]outcome, len(configs))
	var running sync.WaitGroup
	for i, config := range configs {
		running.Go(func() { outcomes[i].memory, outcomes[i].err = s.run(ctx, config) })
	}
	running.Wait()
	return outcomes
}

// compare returns a [*Fault] for the first scalar that two runs differ on.
func (s *submission) compare(run Config, result memory, usual Config, reference memory) error {
	for l, b := range s.outputs {
		if name, got, want, differs := b.FirstDifference(result.of(b.data), reference.of(b.data), 0); differs {
			return run.fault(&vm.Fault{
				Kind: vm.Disagreement, Kernel: l.code.Name, Variable: b.Name,
				Detail: fmt.Sprintf("%s, in @group(%d) @binding(%d), is %s at width %d under %v, and %s at width %d under %v",
					name, b.Group, b.Binding, got, run.SubgroupWidth, run.Schedule, want, usual.SubgroupWidth, usual.Schedule),
				Sites: []vm.Site{l.code.SourceSite(b.Line)},
			})
		}
	}
	return nil
}

// describe names some of the runs of a check, taking together the widths that have the same schedules.
func describe(some, all []Config) string {
	var (
		schedulesAt = map[int][]Schedule{}
		widthsUnder = map[string][]int{}
		phrases     []string
	)
	for _, c := range some {
		schedulesAt[c.SubgroupWidth] = append(schedulesAt[c.SubgroupWidth], c.Schedule)
	}
	for width := minWidth; width <= vm.MaxWidth; width *= 2 {
		if schedulesAt[width] == nil {
			continue
		}
		under := "under " + enumerate(schedulesAt[width])
		if len(schedulesAt[width]) == len(schedules) {
			under = "under every schedule"
		}
		if widthsUnder[under] = append(widthsUnder[under], width); len(widthsUnder[under]) == 1 {
			phrases = append(phrases, under)
		}
	}
	for i, under := range phrases {
		switch widths := widthsUnder[under]; len(widths) {
		case 1:
			phrases[i] = fmt.Sprintf("at width %d %s", widths[0], under)
		case len(all) / len(schedules):
			phrases[i] = "at every width " + under
		default:
			phrases[i] = "at widths " + enumerate(widths) + " " + under
		}
	}
	return strings.Join(phrases, "; ")
}

func enumerate[T any](items []T) string {
	var text strings.Builder
	for i, item := range items {
		if i > 0 && i == len(items)-1 {
			text.WriteString(" and ")
		} else if i > 0 {
			text.WriteString(", ")
		}
		fmt.Fprint(&text, item)
	}
	return text.String()
}
