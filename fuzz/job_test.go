package fuzz

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lanesort/lanesort"
	"github.com/lanesort/lanesort/internal/sorttest/draw"
	"github.com/lanesort/lanesort/internal/sorttest/drivertest"
	jobs "github.com/lanesort/lanesort/job"
)

// FuzzJob hands Sorters a Job as an outsider might build it, from the fuzzer's
// own bytes and not always valid. They must agree, and leave a bad job alone.
func FuzzJob(f *testing.F) {
	f.Fuzz(func(t *testing.T, recipe, data []byte) {
		follow(t, recipe, func(t *rapid.T) {
			const longest = 4096
			job := rapid.Custom(func(t *rapid.T) rawJob { return drawJob(t, data[:min(len(data), longest)]) }).Draw(t, "job").Job
			p := machines.Draw(t, "machine").differential(t)
			input, want := drivertest.Clone(job), job.ValidateExtended()
			if err := p.Do(t.Context(), job); fmt.Sprint(err) != fmt.Sprint(want) {
				t.Fatalf("got %v, want %v", err, want)
			}
			if err := drivertest.Equal(job, input); want != nil && err != nil {
				t.Fatalf("a bad job was touched: %v", err)
			}
		})
	})
}

type rawJob struct{ *lanesort.Job }

func (j rawJob) GoString() string { return fmt.Sprintf("%+v", *j.Job) }

func drawJob(t *rapid.T, data []byte) rawJob {
	job := &lanesort.Job{Op: 1 + draw.Below(t, "op", lanesort.OpSplit)}
	job.Keys = []lanesort.Key{drawKey(t, data)}
	key, values := &job.Keys[0], len(data)
	switch job.Op {
	case lanesort.OpSort:
		job.Layout, values = drawLayout(t, data), draw.From(t, "values", 0, values)
	case lanesort.OpPerm:
		job.Layout, job.LowMemory = drawLayout(t, data), draw.From(t, "low memory", false, true)
		for column := range draw.Below(t, "more columns", 4) {
			turn := len(data) * (column + 1) / 5
			job.Keys = append(job.Keys, drawKey(t, slices.Concat(data[turn:], data[:turn])))
		}
	case lanesort.OpTopK:
		job.Layout, job.K = drawLayout(t, data), draw.Below(t, "k", 64)
		if values = job.K; job.Layout.Validate(len(data)) == nil {
			values = job.Op.Results(job.Layout, len(data), job.K)
		}
	case lanesort.OpSplit:
		key.Descending, key.NaNLast, values = false, false, draw.From(t, "values", 0, values)
		job.Splitters = wordsFrom(data[:min(draw.Below(t, "splitters", 8), len(data))], key.Words.Bits())
		buckets := job.Splitters.Len() + 1
		if buckets == 1 {
			buckets <<= min(max(key.Words.Bits()-key.SkipLow-key.SkipHigh, 0), 17)
		}
		job.Offsets = make([]int, buckets+1)
	}
	job.Values = wordsFrom(slices.Repeat([]byte{1, 2, 3, 5, 7, 11, 13}, values/7+1)[:values], draw.From(t, "value width", 32, 64))
	if job.NeedsExtended() && draw.Below(t, "marked", 8) < 7 {
		job.Op |= jobs.Extended
	}
	return rawJob{job}
}

func drawKey(t *rapid.T, data []byte) lanesort.Key {
	width := draw.From(t, "key width", 32, 64, 8, 16)
	key := lanesort.Key{
		Words:      wordsFrom(data, width),
		Kind:       draw.Below(t, "kind", lanesort.Float+1),
		Descending: draw.From(t, "descending", false, true),
		NaNLast:    draw.From(t, "NaN last", false, true),
	}
	if width == 16 && key.Kind == lanesort.Float {
		key.Kind = draw.From(t, "format", jobs.Float16, jobs.BFloat16, jobs.Float)
	}
	if key.Kind.IsFloat() {
		key.Kind |= draw.From(t, "NaN first", 0, 0, jobs.NaNFirst)
	}
	if draw.From(t, "skips", false, true) {
		key.SkipLow, key.SkipHigh = draw.Below(t, "low bits", 64)%width, draw.Below(t, "high bits", 64)%width
	}
	return key
}

func drawLayout(t *rapid.T, data []byte) (l lanesort.Layout) {
	switch draw.Below(t, "layout", 4) {
	case 2:
		l.Length, l.Stride = draw.Below(t, "length", 64), draw.Below(t, "stride", 8)
	case 3:
		offset := 0
		for _, step := range data[:min(draw.Below(t, "offsets", 16), len(data))] {
			offset += int(step%32) - 1
			l.Segments = append(l.Segments, offset)
		}
	}
	return l
}

// wordsFrom makes a word of each byte of data and those that follow it.
func wordsFrom(data []byte, width int) lanesort.Words {
	return drivertest.WordsFrom(width, len(data), func(i int) (word uint64) {
		for j := range width / 8 {
			word = word<<8 | uint64(data[(i+j)%len(data)])
		}
		return word
	})
}
