package vm

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/lanesort/lanesort/internal/device"
	"github.com/lanesort/lanesort/simt/internal/wgsl"
)

// A dispatch is one Step as it runs.
type dispatch struct {
	*kernel
	groups   int
	bindings [device.MaxBindings + 1]binding // by number
	random   *rand.Rand
	budget   int // loop iterations for each subgroup

	launched, ballots int
	calls             []int // by index into functions
}

type binding struct {
	buffer   *buffer
	offset   int
	words    []uint32
	written  []bool
	writable bool
}

// The default step budget lets one invocation go over all its data many times.
const (
	baseBudget    = 1 << 18
	budgetPerWord = 16
)

// prepare checks a step against WebGPU's rules.
func (d *Device) prepare(step *device.Step) (*dispatch, error) {
	k, ok := step.Kernel.(*kernel)
	if !ok || k.device != d {
		return nil, &Fault{Kind: InvalidDispatch, Detail: "the kernel is missing, released or another device's"}
	}
	run := &dispatch{kernel: k, groups: step.Groups, budget: baseBudget, calls: make([]int, len(k.functions))}
	for i, access := range k.shader.Bindings {
		if access == device.Unbound {
			continue
		}
		if err := run.bind(i+1, step.Bindings[i], access == device.ReadWrite); err != nil {
			return nil, err
		}
	}
	for _, b := range k.Bindings {
		if words := len(run.bindings[b.Number].words); words < b.MinWords {
			return nil, run.invalid("@binding(%d) has %d words and needs %d", b.Number, words, b.MinWords)
		}
	}
	if step.Indirect.Buffer != nil {
		if err := run.readIndirect(step.Indirect); err != nil {
			return nil, err
		}
	}
	if limit := d.config.Info.Limits.DispatchGroups; run.groups < 0 || run.groups > limit {
		return nil, newFault(k.shader, LimitExceeded, nil, "%d workgroups, where the limit is %d", run.groups, limit)
	}
	if d.config.StepBudget > 0 {
		run.budget = d.config.StepBudget
	}

	// The step alone seeds its schedule, so a job replays without those before it.
	name := fnv.New64a()
	_, _ = name.Write([]byte(k.shader.Name))
	stream := name.Sum64()
	for i, word := range step.Params {
		k.share(i, word)
		stream = stream*hashMultiplier + uint64(word)
	}
	run.random = rand.New(rand.NewPCG(d.config.Seed, stream)) //nolint:gosec // a schedule must be repeatable
	return run, nil
}

const hashMultiplier = 0x9E3779B97F4A7C15

func (run *dispatch) invalid(format string, args ...any) error {
	return newFault(run.shader, InvalidDispatch, nil, format, args...)
}

func (run *dispatch) bind(number int, span device.Span, writable bool) error {
	b, err := run.device.resolve(span)
	if err != nil {
		return run.invalid("@binding(%d): %v", number, err)
	}
	if align := run.device.config.Info.Limits.BindingAlign; span.Words == 0 || span.Offset*wordBytes%align != 0 {
		return run.invalid("@binding(%d) must not be empty, and must start at a multiple of %d bytes", number, align)
	}
	for i, other := range run.bindings[:number] {
		if other.buffer != b || !writable && !other.writable {
			continue
		}
		overlap := span.Offset < other.offset+len(other.words) && other.offset < span.Offset+span.Words
		if overlap || writable != other.writable {
			return run.invalid("@binding(%d) and @binding(%d) share a buffer that one of them writes", i, number)
		}
	}
	end := span.Offset + span.Words
	run.bindings[number] = binding{b, span.Offset, b.words[span.Offset:end], b.written[span.Offset:end], writable}
	run.share(wgsl.BindingWords+number, uint32(span.Words))
	run.budget += min(budgetPerWord*span.Words, 1<<27)
	return nil
}

func (run *dispatch) readIndirect(span device.Span) error {
	span.Words = 3
	b, err := run.device.resolve(span)
	if err != nil {
		return run.invalid("indirect dispatch: %v", err)
	}
	for number, other := range run.bindings {
		if other.buffer == b && other.writable {
			return run.invalid("@binding(%d) writes the buffer of an indirect dispatch", number)
		}
	}
	for _, written := range b.written[span.Offset:][:span.Words] {
		if !written {
			return newFault(run.shader, Uninitialized, nil, "nothing wrote the size of an indirect dispatch")
		}
	}
	switch x, y, z := b.words[span.Offset], b.words[span.Offset+1], b.words[span.Offset+2]; {
	case y > 1 || z > 1:
		return run.invalid("an indirect dispatch of %d x %d x %d is not a single row", x, y, z)
	default:
		run.groups = int(x * y * z)
		return nil
	}
}
